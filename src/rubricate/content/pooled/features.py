"""What a sentence is to the learner (its vector, spelling and near-synonyms), and the logit that weights give it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack, vstack

from rubricate.content.pooled.bags import Bags
from rubricate.content.pooled.wording import log_length
from rubricate.numeric import Floats, Ints, unit
from rubricate.text.words import Sentences, locate

MOST_ANCHORS = 1500
SYNONYM_WEIGHT = 1.0
BLOCK = 2048  # rows of a large product that are held at a time
SIZE_OF_FOREIGN_VECTOR = 0.5


@dataclass(frozen=True)
class Features:
    """The matrix [dense, words @ traits], left in its factors: that is a tenth of the arithmetic."""

    dense: Floats
    words: csr_array
    traits: csr_array

    @property
    def width(self) -> int:
        return int(self.dense.shape[1] + self.traits.shape[1])

    def times(self, weights: Floats) -> Floats:
        cut = self.dense.shape[1]
        logits: Floats = self.dense @ weights[:cut] + self.words @ (self.traits @ weights[cut:])
        return logits

    def transposed_times(self, slopes: Floats) -> Floats:
        return np.vstack([(slopes.T @ self.dense).T, self.traits.T @ (self.words.T @ slopes)])


@dataclass(frozen=True)
class FeatureSpace:
    """Fitted on a class's sentences. N-grams are kept as numbers and words as vectors, so it holds no text."""

    size_of_vector: float
    centre: Floats
    grams: Ints
    gram_weights: Floats
    anchors: Ints  # the vectors of the class's commonest words, times `grid`
    anchor_weights: Floats
    grid: int = 2048
    synonymous: float = 0.35  # the least cosine at which a word counts toward an anchor
    size_of_words: float = 1.7  # a feature's size sets how freely its weight moves, since all pay the same penalty
    size_of_length: float = 0.3
    usual_length: int = 18

    @classmethod
    def fit(cls, sentences: Sentences, fluent: bool) -> Self:
        """`fluent` says that the encoder knows the language. If not, its synonyms mislead, and spelling leads."""

        def idf(counts: Floats | Ints) -> Floats:
            return np.asarray(np.log((1 + len(sentences)) / (1 + np.minimum(counts, len(sentences)))), np.float32)

        word_counts = sentences.has_word.sum(axis=0)
        grams, merged = np.unique(sentences.gram_codes, return_inverse=True)
        gram_counts = np.bincount(merged, word_counts @ sentences.has_gram, len(grams))
        repeated = gram_counts >= 2
        common = np.lexsort((np.array(sentences.words), -word_counts))[:MOST_ANCHORS]
        common = common[word_counts[common] >= 2] if fluent else common[:0]
        return cls(
            1 if fluent else SIZE_OF_FOREIGN_VECTOR,
            sentences.vectors.sum(axis=0) / max(len(sentences), 1),
            grams[repeated],
            1 + idf(gram_counts[repeated]),
            _on_grid(sentences.word_vectors[common], cls.grid).astype(np.int16),
            SYNONYM_WEIGHT * idf(word_counts[common]),
        )

    def features(self, sentences: Sentences) -> Features:
        precision = sentences.vectors.dtype
        damping = np.diff(sentences.has_gram.indptr) ** -0.25  # or long words would outweigh short ones
        spelling = diags_array(damping) @ sentences.has_gram @ locate(sentences.gram_codes, self.grams)
        anchors = self.anchors.astype(np.float32).T
        synonyms = [self._synonyms(sentences.word_vectors[block], anchors) for block in _blocks(len(sentences.words))]
        traits = hstack([spelling * self.gram_weights, vstack(synonyms)], format="csr", dtype=precision)
        norms = np.concatenate([_norms(sentences.has_word[block] @ traits) for block in _blocks(len(sentences))])
        words = diags_array(self.size_of_words / np.maximum(norms, 1e-9)) @ sentences.has_word
        vectors = self.size_of_vector * unit(sentences.vectors - self.centre)
        length = self.size_of_length * log_length(sentences, self.usual_length)
        return Features(np.hstack([vectors, length], dtype=precision), words, traits)

    def _synonyms(self, word_vectors: Floats, anchors: Floats) -> csr_array:
        products = _on_grid(word_vectors, self.grid) @ anchors
        rows, columns = np.divmod(np.flatnonzero(products > self.synonymous * self.grid**2), max(anchors.shape[1], 1))
        nearness = (products[rows, columns] / self.grid**2 - self.synonymous) * self.anchor_weights[columns]
        return csr_array((nearness, (rows, columns)), shape=products.shape)


def _on_grid(vectors: Floats, grid: int) -> Floats:
    """Small whole numbers multiply exactly in single precision, so the product is quick and the same in any batch."""
    return np.rint(vectors.astype(np.float32) * grid)


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + BLOCK) for start in range(0, count or 1, BLOCK)]


def _norms(rows: csr_array) -> Floats:
    rows.data **= 2
    norms: Floats = np.sqrt(rows.sum(axis=1))
    return norms


@dataclass(frozen=True)
class DesignMatrix:
    """Weights have a column for each thing learned. Their rows: a bias, relevance, the features, the checks."""

    features: Features
    relevance: Floats
    checks: csr_array
    bags: Bags

    @property
    def height(self) -> int:
        return 1 + int(self.relevance.shape[1]) + self.features.width + int(self.checks.shape[1])

    def logits(self, weights: Floats) -> Floats:
        cut, end = 1 + self.relevance.shape[1], self.height - self.checks.shape[1]
        alone = weights[0] + self.relevance @ weights[1:cut] + self.features.times(weights[cut:end])
        logits: Floats = self.bags.context @ alone + self.checks @ weights[end:]
        return logits

    def pooled(self, weights: Floats, softness: Floats) -> Floats:
        return self.bags.pool(self.logits(weights), softness)[0]

    def gradient(self, slopes: Floats) -> Floats:
        """From a loss's slope at each logit to its slope at each weight."""
        mixed = self.bags.context @ slopes
        parts = [mixed.sum(axis=0), self.relevance.T @ mixed, self.features.transposed_times(mixed)]
        return np.vstack([*parts, self.checks.T @ slopes])
