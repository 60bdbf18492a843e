"""What the network would make of a sentence, estimated from its words for a hundredth of the work."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rubricate.encoders.encoder import Encoder
from rubricate.numeric import Bools, Floats, Ints, unit
from rubricate.text.words import incidence, locate

COMMON_WORDS = 800
PENALTY = 0.5


@dataclass(frozen=True)
class WordSums:
    """Each sentence as the sum of its distinct words, over the root of their number.

    A sentence's words are added in its own order, so that no sum depends on the batch.
    """

    has_word: csr_array
    codes: Ints  # of the words
    word_vectors: Floats

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]], encoder: Encoder) -> Self:
        has_word, words = incidence(sentences)
        counts = np.diff(has_word.indptr)
        has_word.data /= np.sqrt(counts.repeat(counts))
        codes = np.array([zlib.crc32(word.encode()) for word in words], dtype=np.int64)
        return cls(has_word, codes, encoder.embed_words(words))

    @property
    def vectors(self) -> Floats:
        return np.asarray(self.has_word @ self.word_vectors, dtype=float)

    def take(self, rows: Bools | Ints) -> Self:
        return replace(self, has_word=self.has_word[rows])


@dataclass(frozen=True)
class VectorEstimator:
    """A ridge regression, which serves only for the subject that it learned from. It keeps words as numbers."""

    common: Ints  # the codes of the words that have weights of their own
    weights: Floats  # rows: a constant, the summed vector, the common words

    @classmethod
    def fit(cls, sums: WordSums, vectors: Floats) -> Self:
        counts = np.bincount(sums.has_word.indices, minlength=len(sums.codes))
        commonest = np.lexsort((sums.codes, -counts))[:COMMON_WORDS]
        common = np.unique(sums.codes[commonest[counts[commonest] > 1]])
        dense = np.column_stack([np.ones(len(vectors)), sums.vectors])
        sparse = sums.has_word @ locate(sums.codes, common)
        mixed = sparse.T @ dense
        gram = np.block([[dense.T @ dense, mixed.T], [mixed, (sparse.T @ sparse).toarray()]])
        moments = np.vstack([dense.T @ vectors, sparse.T @ vectors])
        return cls(common, np.linalg.solve(gram + PENALTY * np.eye(len(gram)), moments).astype(np.float16))

    def estimate(self, sums: WordSums) -> Floats:
        # In double precision, the last bits that a product owes to its batch are lost in the rounding.
        weights, cut = self.weights.astype(float), 1 + sums.word_vectors.shape[1]
        by_word = sums.word_vectors.astype(float) @ weights[1:cut] + locate(sums.codes, self.common) @ weights[cut:]
        return unit(sums.has_word @ by_word.astype(np.float32) + self.weights[0])
