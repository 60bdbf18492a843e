"""The stage that has the network read only the sentences of a long essay that lie nearest to its topics."""

from dataclasses import dataclass, replace
from itertools import compress
from statistics import median
from typing import Self

import numpy as np

from rubricate.claims.wording import TopicClaim
from rubricate.content.pooled.bags import BaggedEssays
from rubricate.content.pooled.wording import Wording
from rubricate.encoders.encoder import NeuralEncoder
from rubricate.numeric import Bools, Floats, unit
from rubricate.rubric import Rubric
from rubricate.scoring import Config, Corpus
from rubricate.text.document import consecutive, with_vectors
from rubricate.text.estimates import VectorEstimator, WordSums

LONG_ESSAY, LARGE_CLASS = 300, 50_000  # words; a smaller class is soon read whole, and has too few to learn from


@dataclass(frozen=True)
class SentenceChoice:
    """Each topic's nearest sentence, then each one's next, until an essay's share is used up."""

    queries: Floats  # topics x dimensions
    share: float = 0.15  # of the words
    least: int = 60  # words, so that a short essay is read whole

    def choose(self, corpus: Corpus, sums: WordSums) -> Bools:
        """What earns nothing has no say, or pasting it in would change which of the other sentences are read."""
        chosen = np.zeros(sum(map(len, corpus.documents)), dtype=bool)
        for document, void, place in zip(corpus.documents, corpus.void, consecutive(corpus.documents), strict=True):
            rows = np.flatnonzero(~(void | document.repeats))
            closeness = unit(sums.take(place.start + rows).vectors) @ self.queries.T
            ranks = np.argsort(np.argsort(-closeness, axis=0, kind="stable"), axis=0)
            rows = rows[np.lexsort((-closeness.max(axis=1), ranks.min(axis=1)))]
            lengths = np.array([len(document.words[row]) for row in rows])
            chosen[place.start + rows] = np.cumsum(lengths) - lengths / 2 <= max(self.least, self.share * lengths.sum())
        return chosen


@dataclass(frozen=True)
class Skimming:
    """The other sentences get estimates, which are learned from the training essays' chosen ones."""

    choice: SentenceChoice
    estimator: VectorEstimator

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        if not is_worth_skimming(corpus, config):
            return None, corpus
        topics, encoder = corpus.rubric.content_topics, corpus.encoder
        choice = SentenceChoice(Wording.fit(topics, BaggedEssays.of([], encoder, np.float32, 0, 0), encoder).queries)
        sums, chosen, read = _skim(corpus, choice)
        stage = cls(choice, VectorEstimator.fit(sums.take(chosen), read))
        return stage, stage._completed(corpus, sums, chosen, read)

    def apply(self, corpus: Corpus) -> Corpus:
        return self._completed(corpus, *_skim(corpus, self.choice))

    def _completed(self, corpus: Corpus, sums: WordSums, chosen: Bools, read: Floats) -> Corpus:
        vectors = self.estimator.estimate(sums)
        vectors[chosen] = read
        return replace(corpus, documents=with_vectors(corpus.documents, vectors))


def is_worth_skimming(corpus: Corpus, config: Config) -> bool:
    """For many long essays, and a rubric that asks only where its topics are met."""
    lengths = [sum(map(len, document.words)) for document in corpus.documents]
    return (
        isinstance(corpus.encoder, NeuralEncoder)
        and sum(lengths) >= LARGE_CLASS
        and median(lengths) >= LONG_ESSAY
        and all(method.skims for method in config.used_by(corpus.rubric))
        and _is_content_alone(corpus.rubric)
    )


def _is_content_alone(rubric: Rubric) -> bool:
    """With no claim to check either, since that turns on more than which words a sentence has."""
    topics = rubric.content_topics
    checked = any(topic.misconceptions or TopicClaim.of(topic, rubric.language) for topic in topics)
    return 0 < len(topics) == len(rubric.scored_topics) and not checked and rubric.organization is None


def _skim(corpus: Corpus, choice: SentenceChoice) -> tuple[WordSums, Bools, Floats]:
    sums = WordSums.of([words for document in corpus.documents for words in document.words], corpus.encoder)
    chosen = choice.choose(corpus, sums)
    if corpus.documents[0].vectors.size:  # an evaluation encodes every sentence, once for all its methods and splits
        return sums, chosen, np.concatenate([document.vectors for document in corpus.documents])[chosen]
    sentences = (sentence for document in corpus.documents for sentence in document.sentences)
    return sums, chosen, corpus.encoder.encode(list(compress(sentences, chosen)), corpus.progress)
