"""What the network would make of a sentence, estimated from its words for a hundredth of the work."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from rubricate.encoders.encoder import Encoder
from rubricate.numeric import Bools, Floats, Ints, unit
from rubricate.text.words import incidence, locate

COMMON_WORDS = 800
PENALTY = 0.5


@dataclass(frozen=True)
class WordSums:
    """Each sentence as the sum of its distinct words, over the root of their number."""

    has_word: csr_array
    codes: Ints  # of the words
    vectors: Floats  # in double precision, so that a product with them owes next to nothing to its batch

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], encoder: Encoder) -> Self:
        has_word, words = incidence(sentences)
        has_word = diags_array(np.maximum(np.diff(has_word.indptr), 1) ** -0.5) @ has_word
        codes = np.array([zlib.crc32(word.encode()) for word in words], dtype=np.int64)
        return cls(has_word, codes, has_word @ encoder.embed_words(words).astype(float))

    def take(self, rows: Bools) -> Self:
        return replace(self, has_word=self.has_word[rows], vectors=self.vectors[rows])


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
        dense, sparse = (
            np.column_stack([np.ones(len(vectors)), sums.vectors]),
            sums.has_word @ locate(sums.codes, common),
        )
        mixed = sparse.T @ dense
        gram = np.block([[dense.T @ dense, mixed.T], [mixed, (sparse.T @ sparse).toarray()]])
        moments = np.vstack([dense.T @ vectors, sparse.T @ vectors])
        return cls(common, np.linalg.solve(gram + PENALTY * np.eye(len(gram)), moments).astype(np.float16))

    def estimate(self, sums: WordSums) -> Floats:
        weights, cut = self.weights.astype(float), 1 + sums.vectors.shape[1]
        by_word = sums.has_word @ locate(sums.codes, self.common) @ weights[cut:]
        return unit(weights[0] + sums.vectors @ weights[1:cut] + by_word).astype(np.float32)
