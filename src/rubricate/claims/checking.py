"""The sentences that would earn a topic, put to the entailment model."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rubricate.claims.assertions import is_own_view
from rubricate.claims.entailment import CONTRADICTION, ENTAILMENT, EntailmentModel
from rubricate.claims.frames import Frames
from rubricate.claims.wording import TopicClaim, plainly
from rubricate.numeric import Floats
from rubricate.scoring import Corpus
from rubricate.screening.misconceptions import is_converse, is_disowned, may_be_true
from rubricate.text.document import CHECKS, Document, tidy


@dataclass
class Inquiry:
    """One essay against one topic's claim. `answers` are the entailment model's, for the sentences asked about."""

    essay: int
    topic: str
    relevance: Floats  # of each sentence; -inf for one that cannot earn the topic
    cosines: Floats  # sentences x the claim's parts, then its references
    emptiness: Floats  # of each sentence
    answers: dict[int, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Verifier:
    """Asking is slow, so it goes down an essay's most relevant sentences only as far as the answer could matter.

    Relevance is in standard deviations, and answers are in log odds.
    """

    model: str
    frames: Frames
    least_relevance: float = -0.5
    margin: float = 0.3  # a sentence this near one that has passed is checked too
    echoing: float = 0.75  # so is any with this cosine, since it would be highlighted
    most_sentences: int = 6
    most_parts: int = 3
    neutral: tuple[float, float] = (-4, -3.25)  # the usual answer for a sentence that is merely on the subject
    short: int = 14  # words; the model learned from short sentences, and its answer on a longer one counts for less
    few: int = 4  # sentences; in a longer essay, one sentence seldom carries the whole of a claim
    fading: tuple[float, float] = (2, 1)  # with length; in an essay, most contradictions are only a change of subject
    near_subject: float = 0.5  # a cosine
    empty: float = 0.25  # the emptiness at which a sentence earns nothing
    proving: float = 2.0  # unless it has this entailment
    refuting: float = 3.0  # the contradiction, both ways round, at which a sentence earns nothing
    longest_refuted: int = 25  # words
    same_subject: float = 0.55  # and the cosine: the model also calls a change of subject a contradiction
    restating: float = 3.5  # the entailment at which a sentence states a misconception
    like_misconception: float = 0.5  # and the cosine
    most_suspects: int = 2  # for each misconception in an essay

    def inquire(
        self, corpus: Corpus, model: EntailmentModel, claims: Mapping[str, TopicClaim], inquiries: Sequence[Inquiry]
    ) -> None:
        for _ in range(self.most_sentences):
            asked = [(own, row) for own in inquiries if (row := self._next(own)) is not None]
            statements = [self._statements(claims[own.topic], own.cosines[row]) for own, row in asked]
            sentences = [corpus.documents[own.essay].sentences[row] for own, row in asked]
            pairs = [(sentence, each) for sentence, own in zip(sentences, statements, strict=True) for each in own]
            answers = iter(model.judge(pairs, progress=corpus.progress))
            inquiries = [own for own, _ in asked]
            for (inquiry, row), sentence, own in zip(asked, sentences, statements, strict=True):
                answer = np.mean([next(answers) for _ in own], axis=0)
                mistaken = answer[CONTRADICTION] > 0 and is_converse(sentence, own[0], corpus.rubric.language)
                inquiry.answers[row] = np.array(self.neutral) if mistaken else answer

    def checks(self, inquiry: Inquiry, document: Document) -> Floats:
        """Sentences x CHECKS. A sentence that was not asked about has 0, as a neutral one does."""
        found = np.zeros((len(inquiry.relevance), len(CHECKS)))
        share = min(1, self.few / max(np.isfinite(inquiry.relevance).sum(), 1))
        brevity = share ** np.array(self.fading)
        for row, answer in inquiry.answers.items():
            near = inquiry.cosines[row].max() > self.near_subject
            if share < 1 and not near and answer[ENTAILMENT] > 0:
                continue  # among an essay's many sentences, a stray one is entailed now and then by chance
            clash = max(answer[CONTRADICTION], 0) * near
            worth = self.short / max(self.short, len(document.words[row]))
            found[row] = *(brevity * worth * (answer - self.neutral)), worth**2 * clash
        return found

    def unasserted(self, inquiry: Inquiry) -> list[int]:
        doubted = (row for row, answer in inquiry.answers.items() if answer[ENTAILMENT] < self.proving)
        return [row for row in doubted if inquiry.emptiness[row] > self.empty]

    def is_unsure(self, inquiry: Inquiry, wrong: Collection[int]) -> bool:
        """The `wrong` ones apart, a sentence on the subject likely contradicts the claim, and none entails it."""
        answers = {row: answer for row, answer in inquiry.answers.items() if row not in wrong}
        near = [answer for row, answer in answers.items() if inquiry.cosines[row].max() > self.near_subject]
        return any(own[CONTRADICTION] > 0 for own in near) and all(own[ENTAILMENT] < 0 for own in answers.values())

    def refuted(
        self, corpus: Corpus, model: EntailmentModel, claims: Mapping[str, TopicClaim], inquiries: Sequence[Inquiry]
    ) -> list[tuple[Inquiry, int, bool]]:
        """The sentences that are surely at odds with their topic's claim, and whether each is plainly false."""
        suspects, pairs = [], []
        for inquiry in inquiries:
            document, claim = corpus.documents[inquiry.essay], claims[inquiry.topic]
            for row, answer in inquiry.answers.items():
                sure = answer[CONTRADICTION] > self.refuting and inquiry.cosines[row].max() > self.same_subject
                if (
                    sure
                    and len(document.words[row]) <= self.longest_refuted
                    and _is_held(document, row, corpus.rubric.language)
                ):
                    suspects.append((inquiry, row))
                    pairs.append((document.sentences[row], self._statements(claim, inquiry.cosines[row])[0]))
        converse = model.judge(pairs, converse=True)[:, CONTRADICTION]
        return [
            (*suspect, not may_be_true(*pair, corpus.rubric.language))
            for suspect, pair, odds in zip(suspects, pairs, converse, strict=True)
            if odds > self.refuting
        ]

    def misconceptions(self, corpus: Corpus, model: EntailmentModel) -> list[tuple[int, str, int, str, bool]]:
        """The essay, the topic, the sentence, a misconception that it entails, and whether it says just that."""
        listed = [(topic.id, text) for topic in corpus.rubric.content_topics for text in topic.misconceptions]
        statements = [plainly(tidy(text)) for _, text in listed]
        vectors, suspects, pairs = corpus.encoder.encode(statements), [], []
        for n, document in enumerate(corpus.documents):
            for (topic, text), statement, own in zip(listed, statements, cosines(document, vectors).T, strict=True):
                for row in np.argsort(-own, kind="stable")[: self.most_suspects].tolist():
                    if own[row] > self.like_misconception and _is_held(document, row, corpus.rubric.language):
                        suspects.append((n, topic, row, text))
                        pairs.append((document.sentences[row], statement))
        answers = model.judge(pairs, progress=corpus.progress)[:, ENTAILMENT]
        found = np.flatnonzero(answers > self.restating)
        converse = model.judge([pairs[n] for n in found], converse=True)
        return [
            (*suspects[n], bool(odds[ENTAILMENT] > 0))
            for n, odds in zip(found, converse, strict=True)
            if odds[CONTRADICTION] < 0
        ]

    def _next(self, inquiry: Inquiry) -> int | None:
        relevance, empty = inquiry.relevance, self.unasserted(inquiry)
        passed = [relevance[row] for row, own in inquiry.answers.items() if own[CONTRADICTION] < 0 and row not in empty]
        echoes = (inquiry.cosines.max(axis=1) > self.echoing) & (relevance > self.least_relevance)
        wanted = echoes | (relevance > max([self.least_relevance, *(own - self.margin for own in passed)]))
        wanted[list(inquiry.answers)] = False
        return int(np.where(wanted, relevance, -np.inf).argmax()) if wanted.any() else None

    def _statements(self, claim: TopicClaim, cosines: Floats) -> list[str]:
        """The description's parts, the nearest first; or a reference, if that is nearer than any."""
        order = np.argsort(-cosines, kind="stable").tolist()
        if order[0] >= len(claim.parts):
            return [claim.references[order[0] - len(claim.parts)]]
        return [claim.parts[n] for n in order if n < len(claim.parts)][: self.most_parts]


def cosines(document: Document, vectors: Floats) -> Floats:
    """Sentences x vectors."""
    found: Floats = document.vectors.astype(float) @ vectors.astype(float).T
    return found


def _is_held(document: Document, row: int, language: str) -> bool:
    return is_own_view(document.sentences[row], language) and not is_disowned(document, row, language)
