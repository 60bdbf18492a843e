"""The paper's three vector spaces.

Vectors have length GRID and are rounded to whole numbers. Their dot products are then exact in single precision,
in whatever order the terms are added: a tie is a true tie, and no batch can change a neighbour.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rubricate.content.hellman.examples import Sample
from rubricate.content.methods import ContentSettings
from rubricate.encoders.encoder import NoEncoder
from rubricate.errors import InputError
from rubricate.numeric import Floats, unit
from rubricate.text.document import read_documents

GRID = 4000  # its square is just under 2**24, up to which a float32 holds every whole number
DIMENSIONS = 300
COMMON = 0.05  # a word in this share of the sentences is cheaper to multiply as a dense column


@dataclass(frozen=True)
class Points:
    """The matrix [dense, sparse], with a row per sentence."""

    dense: Floats
    sparse: csr_array

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        return cls(np.rint(GRID * unit(vectors)).astype(np.float32), csr_array((len(vectors), 0), dtype=np.float32))


@dataclass(frozen=True)
class Sbert:
    def place(self, sample: Sample) -> Points:
        return Points.of(sample.vectors)


@dataclass(frozen=True)
class Tfidf:
    """Counts times smoothed log idf, at unit length, as scikit-learn has it. The commonest words come first."""

    words: tuple[str, ...]
    idf: Floats
    common: int

    @classmethod
    def fit(cls, sentences: Sequence[Sequence[str]]) -> Self:
        seen = Counter(chain.from_iterable(map(set, sentences)))
        words = sorted((word for word in seen if len(word) > 1), key=lambda word: (-seen[word], word))
        counts = np.array([seen[word] for word in words])
        idf = 1 + np.log((1 + len(sentences)) / (1 + counts))
        return cls(tuple(words), idf, int((counts > COMMON * len(sentences)).sum()))

    def weigh(self, sentences: Sequence[Sequence[str]]) -> csr_array:
        rows = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
        columns = np.fromiter(map(self._columns.get, chain.from_iterable(sentences), repeat(-1)), dtype=np.int64)
        rows, columns = rows[columns >= 0].astype(np.int32), columns[columns >= 0].astype(np.int32)
        weights = csr_array((self.idf[columns], (rows, columns)), shape=(len(sentences), len(self.words)))
        weights.data /= np.repeat(np.sqrt(weights.power(2).sum(axis=1)), np.diff(weights.indptr))
        return weights

    def place(self, sample: Sample) -> Points:
        whole = (GRID * self.weigh(sample.words)).rint().astype(np.float32)
        return Points(whole[:, : self.common].toarray(), whole[:, self.common :])

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.words)}


@dataclass(frozen=True)
class Lsa:
    tfidf: Tfidf
    components: Floats  # words x dimensions

    @classmethod
    def fit(cls, sentences: Sequence[Sequence[str]]) -> Self:
        from sklearn.utils.extmath import randomized_svd

        tfidf = Tfidf.fit(sentences)
        if not tfidf.words:
            return cls(tfidf, np.empty((0, 0), dtype=np.float32))
        weights = tfidf.weigh(sentences).astype(np.float32)
        _, sizes, components = randomized_svd(weights, min(DIMENSIONS, *weights.shape), n_iter=2, random_state=0)
        return cls(tfidf, np.ascontiguousarray(components[sizes > 1e-4].T))  # beyond the rank lies only noise

    def place(self, sample: Sample) -> Points:
        return Points.of(self.tfidf.weigh(sample.words).astype(np.float32) @ self.components)


VectorSpace = Sbert | Tfidf | Lsa


def fit_space(settings: ContentSettings, sample: Sample, language: str) -> VectorSpace:
    if settings.space == "sbert":
        return Sbert()
    if settings.background:
        return _pretrained(tuple(settings.background), language)
    return Lsa.fit(sample.words) if settings.space == "lsa" else Tfidf.fit(sample.words)


@lru_cache(maxsize=1)  # every fold and split asks for the same one
def _pretrained(texts: tuple[str, ...], language: str) -> Lsa:
    space = Lsa.fit(Sample.of(read_documents(texts, language, NoEncoder())).words)
    if not space.tfidf.words:
        raise InputError("The background has no words. Give readings on the essays' subject, or leave it out.")
    return space
