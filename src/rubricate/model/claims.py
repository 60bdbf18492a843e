"""The stage that asks whether an essay asserts its topics' claims, and gets them right."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from rubricate.claims.assertions import asserts, hedges, is_about_opinion, is_hearsay, takes_a_side
from rubricate.claims.checking import Inquiry, Verifier, cosines
from rubricate.claims.entailment import NAME, REVISION, EntailmentModel, open_entailment
from rubricate.claims.frames import Frames
from rubricate.claims.wording import TopicClaim
from rubricate.content.pooled.bags import BaggedEssays
from rubricate.content.pooled.wording import Wording
from rubricate.encoders.encoder import NeuralEncoder
from rubricate.kinds import CONTENT
from rubricate.languages import language_code
from rubricate.numeric import Bools, Floats
from rubricate.result import NOT_CHECKED, UNSURE
from rubricate.runtime import Progress, silent
from rubricate.scoring import ClaimFindings, Config, Corpus
from rubricate.screening.misconceptions import SYNONYMOUS, find_misconceptions
from rubricate.text.document import Document, consecutive
from rubricate.text.memo import remembered
from rubricate.text.words import Sentences


@dataclass(frozen=True)
class ClaimCheck:
    """Word lists find what asserts nothing, and the plainest errors. A `verifier` puts the rest to a network."""

    synonymous: float = SYNONYMOUS
    claims: Mapping[str, TopicClaim] = field(default_factory=dict)  # by topic
    verifier: Verifier | None = None
    wording: Wording | None = None  # of all the content topics; it picks the sentences to verify

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        rubric, encoder, topics = corpus.rubric, corpus.encoder, corpus.rubric.content_topics
        if not any(method.screened and method.kind == CONTENT for method in config.used_by(rubric)):
            return None, corpus
        claims = {topic.id: claim for topic in topics if (claim := TopicClaim.of(topic, rubric.language))}
        wanted = claims or any(topic.misconceptions for topic in topics)
        able = isinstance(encoder, NeuralEncoder) and language_code(rubric.language) == "en"
        if not (wanted and able and (model := open_entailment(corpus.progress))):
            return cls(claims=claims), corpus
        wording = Wording.fit(topics, BaggedEssays.of([], encoder, np.float32, 0, 0), encoder)
        verifier = Verifier(f"{NAME}@{REVISION}", Frames.of(rubric.language, encoder))
        stage = cls(claims=claims, verifier=verifier, wording=wording)
        return stage, stage._checked(corpus, model, stage._unasserted(corpus))[0]

    def prepare(self, progress: Progress) -> EntailmentModel | None:
        return open_entailment(progress) if self.verifier else None

    def apply(self, corpus: Corpus) -> Corpus:
        model = self.prepare(corpus.progress)
        with ThreadPoolExecutor(1) as beside:
            if model and corpus.documents:
                beside.submit(model.session)
            unasserted, wrong = self._unasserted(corpus), self._plain_errors(corpus)
        caveats = [{} if model else dict.fromkeys(self.claims, NOT_CHECKED) for _ in corpus.documents]
        if self.verifier and model:
            corpus, inquiries = self._checked(corpus, model, unasserted)
            for n, topic, row, text, sure in self.verifier.misconceptions(corpus, model):
                if corpus.void[n][row] or not asserts(corpus.documents[n].sentences[row], "", corpus.rubric.language):
                    continue
                if sure:
                    wrong[n].setdefault(topic, {})[row] = text
                else:
                    caveats[n][topic] = UNSURE
            for inquiry, row, plain in self.verifier.refuted(corpus, model, self.claims, inquiries):
                if plain:
                    wrong[inquiry.essay].setdefault(inquiry.topic, {}).setdefault(row, "")
                else:  # it may be true, of something else
                    unasserted[inquiry.essay][inquiry.topic][row] = True
            for inquiry in inquiries:
                unasserted[inquiry.essay][inquiry.topic][self.verifier.unasserted(inquiry)] = True
                if self.verifier.is_unsure(inquiry, wrong[inquiry.essay].get(inquiry.topic, {})):
                    caveats[inquiry.essay][inquiry.topic] = UNSURE
        findings = [
            {
                id: ClaimFindings(
                    dict(sorted(errors.get(id, {}).items())),
                    tuple(np.flatnonzero(empty.get(id, ())).tolist()),
                    notes.get(id),
                )
                for id in {*errors, *empty, *notes}
            }
            for errors, empty, notes in zip(wrong, unasserted, caveats, strict=True)
        ]
        return replace(corpus, findings=findings)

    def _unasserted(self, corpus: Corpus) -> list[dict[str, Bools]]:
        language, found = corpus.rubric.language, list[dict[str, Bools]]()
        stated = {id: " ".join(claim.parts) for id, claim in self.claims.items()}
        sided = {id: takes_a_side(claim, language) for id, claim in stated.items()}
        factual = {id: not is_about_opinion(claim, language) for id, claim in stated.items()}
        for document in corpus.documents:
            empty, hedged, hearsay = _stances(document, language).T if stated else np.empty((3, 0), dtype=bool)
            found.append({id: empty | (hedged & sided[id]) | (hearsay & factual[id]) for id in stated})
        return found

    def _plain_errors(self, corpus: Corpus) -> list[dict[str, dict[int, str]]]:
        topics = corpus.rubric.content_topics
        proper = [document.essay_proper() for document in corpus.documents]
        found = find_misconceptions(corpus.rubric, proper, corpus.encoder, self.synonymous)
        wrong: list[dict[str, dict[int, str]]] = [{} for _ in found]
        for own, claims, void, document in zip(wrong, found, corpus.void, corpus.documents, strict=True):
            rows = np.flatnonzero(~document.set_aside).tolist() if claims else []
            for claim in claims:
                if not void[row := rows[claim.sentence]]:
                    own.setdefault(topics[claim.topic].id, {})[row] = claim.misconception
        return wrong

    def _checked(
        self, corpus: Corpus, model: EntailmentModel, unasserted: Sequence[Mapping[str, Bools]]
    ) -> tuple[Corpus, list[Inquiry]]:
        assert self.verifier
        inquiries = list(self._inquiries(corpus, unasserted)) if self.claims and corpus.documents else []
        self.verifier.inquire(corpus, model, self.claims, inquiries)
        checks: list[dict[str, Floats]] = [{} for _ in corpus.documents]
        for inquiry in inquiries:
            checks[inquiry.essay][inquiry.topic] = self.verifier.checks(inquiry, corpus.documents[inquiry.essay])
        documents = [replace(own, checks=found) for own, found in zip(corpus.documents, checks, strict=True)]
        return replace(corpus, documents=documents), inquiries

    def _inquiries(self, corpus: Corpus, unasserted: Sequence[Mapping[str, Bools]]) -> Iterator[Inquiry]:
        assert self.verifier
        assert self.wording
        documents, encoder = corpus.documents, corpus.encoder
        vectors = np.concatenate([document.vectors for document in documents], dtype=float)
        sentences = Sentences.of([words for document in documents for words in document.words], vectors, encoder)
        relevance = self.wording.relevance(sentences, encoder).round(6)  # the last bits depend on the batch
        ids = [topic.id for topic in corpus.rubric.content_topics]
        stated = {id: encoder.encode([*claim.parts, *claim.references]) for id, claim in self.claims.items()}
        for n, (document, rows) in enumerate(zip(documents, consecutive(documents), strict=True)):
            barred = corpus.void[n] | document.repeats
            for id, claim in self.claims.items():
                own = np.where(barred | unasserted[n][id], -np.inf, relevance[rows, ids.index(id)])
                emptiness = self.verifier.frames.emptiness(vectors[rows], stated[id][: len(claim.parts)])
                yield Inquiry(n, id, own, cosines(document, stated[id]), emptiness.round(6))


@remembered
def _stances(document: Document, language: str) -> Bools:
    """For each sentence, whether it asserts nothing, is hedged, and is hearsay."""
    pairs = zip(document.sentences, [*document.sentences[1:], ""], strict=False)
    found = [
        (not asserts(own, following, language), hedges(own, language), is_hearsay(own, following, language))
        for own, following in pairs
    ]
    return np.array(found, dtype=bool).reshape(-1, 3)


def is_checking(stages: Sequence[object]) -> bool:
    """Whether these stages use the entailment model in this process, where the user may have turned it off."""
    return any(isinstance(stage, ClaimCheck) and stage.prepare(silent) for stage in stages)
