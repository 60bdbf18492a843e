"""Exact nearest-neighbour search, for many k and all topics at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rubricate.content.hellman.examples import Examples, Sample
from rubricate.content.hellman.spaces import GRID, Points, VectorSpace
from rubricate.numeric import Bools, Floats, Ints

BLOCK = 1_000_000  # similarities held at a time
LABEL_GRID = 2**24  # labels are multiples of one over this, so that their running sums are exact too


@dataclass(frozen=True)
class Index:
    """Labelled points. The sparse part is kept as its three arrays, with a row per word."""

    space: VectorSpace
    dense: Ints
    sparse: tuple[Floats, Ints, Ints]
    labels: Floats
    rows: Ints  # each point's place among the examples

    @classmethod
    def of(cls, space: VectorSpace, examples: Examples) -> Self:
        points = space.place(examples.sample)
        rows = _known(points)  # a zero vector is at distance 1 from everything: nearer than most real sentences
        dense, by_word = points.dense[rows].astype(np.int16), points.sparse[rows].T.tocsr()
        labels = np.rint(examples.labels[rows] * LABEL_GRID) / LABEL_GRID
        return cls(space, dense, (by_word.data, by_word.indices, by_word.indptr), labels, rows)

    def strengths(self, sample: Sample, ks: Ints) -> Floats:
        """The mean label of the nearest points, as choices x sentences x topics. `ks` is choices x topics."""
        points = self.space.place(sample)
        strengths = np.zeros((len(ks), len(sample.words), self.labels.shape[1]))
        for rows, similarity in self._compare(points):
            for voters, topics, labels in self._electorates:
                own = similarity if voters.all() else similarity.compress(voters, axis=1)
                wanted = np.minimum(ks[:, topics[0]], len(labels))
                strengths[:, rows[:, None], topics] = vote(own, labels, wanted)
        return strengths

    def cosines(self, sentence: Sample) -> Floats | None:
        """One sentence's cosine with each point, or None if it has no known word."""
        rows = (similarity[0] / GRID**2 for _, similarity in self._compare(self.space.place(sentence)))
        return next(rows, None)

    def _compare(self, points: Points) -> Iterator[tuple[Ints, Floats]]:
        """Blocks of queries and their similarities. A zero query would tie with everything, and is passed over."""
        dense, sparse = self._matrices
        known, size = _known(points), max(BLOCK // max(len(self.labels), 1), 32)
        for start in range(0, len(known), size):
            rows = known[start : start + size]
            similarity = points.dense[rows] @ dense
            if sparse.nnz:
                rare = points.sparse[rows] @ sparse
                places = np.repeat(np.arange(len(rows)) * len(self.labels), np.diff(rare.indptr)) + rare.indices
                np.add.at(similarity.ravel(), places, rare.data)
            yield rows, similarity

    @cached_property
    def _matrices(self) -> tuple[Floats, csr_array]:
        shape = len(self.sparse[2]) - 1, len(self.labels)
        sparse = csr_array(self.sparse, shape=shape)
        sparse.check_format()  # the arrays may come from a damaged file
        return np.ascontiguousarray(self.dense.T, dtype=np.float32), sparse

    @cached_property
    def _electorates(self) -> list[tuple[Bools, Ints, Floats]]:
        """Topics share a search only when the same points have a label for them."""
        known = ~np.isnan(self.labels.T)
        groups: dict[bytes, list[int]] = {}
        for topic in np.flatnonzero(known.any(axis=1)).tolist():
            groups.setdefault(known[topic].tobytes(), []).append(topic)
        return [(known[own[0]], np.array(own), self.labels[known[own[0]]][:, own]) for own in groups.values()]


def vote(similarity: Floats, labels: Floats, ks: Ints) -> Floats:
    """ks x queries x topics. Points that tie with the kth share the places that the strictly nearer ones leave."""
    queries, width = similarity.shape
    found = np.flatnonzero(similarity >= _floor(similarity, int(ks.max()))[:, None])
    rows, columns = np.divmod(found, width)
    keys = rows * (4 * GRID**2) - similarity.ravel()[found].astype(np.int64)  # by query, then the nearest first
    order = np.argsort(keys)
    keys = keys[order]
    sums = np.zeros((len(found) + 1, labels.shape[1]))
    np.cumsum(labels.take(columns[order], axis=0), axis=0, out=sums[1:])

    start = np.searchsorted(rows, np.arange(queries))
    end = start + ks[:, None]
    first, last = np.searchsorted(keys, keys[end - 1]), np.searchsorted(keys, keys[end - 1], side="right")
    tied = (sums[last] - sums[first]) * ((end - first) / (last - first))[..., None]
    means: Floats = (sums[first] - sums[start] + tied) / ks[:, None, None]
    return means


def _floor(similarity: Floats, k: int) -> Floats:
    """A value that k points in each row reach, and few more: the kth highest of the maxima of small groups."""
    size = max(similarity.shape[1] // max(8 * k, 256), 1)
    groups = similarity.shape[1] // size
    maxima = similarity[:, : size * groups].reshape(-1, size, groups).max(axis=1)
    floor: Floats = np.partition(maxima, -k, axis=1)[:, -k]
    return floor


def _known(points: Points) -> Ints:
    return np.flatnonzero(points.dense.any(axis=1) | (np.diff(points.sparse.indptr) > 0))
