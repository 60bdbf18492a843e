"""Pearson's r, quadratic weighted kappa and AUC. NaN is "not given" going in, and "undefined" coming out."""

from typing import NamedTuple, Self

import numpy as np

from rubricate.numeric import Floats, Ints

ZERO = 1e-12
TIE_DECIMALS = 9


class Moments(NamedTuple):
    """Of two sets of scores, divided by N. Each is one number, or one for each resample or pair of topics."""

    gap: Floats  # between the means
    first: Floats  # its variance
    second: Floats
    covariance: Floats

    @classmethod
    def of(cls, first: Floats, second: Floats) -> Self:
        if not (both := ~np.isnan(first + second)).any():
            return cls(*np.full(4, np.nan))
        first, second = first[both], second[both]
        covariance = np.mean((first - first.mean()) * (second - second.mean()))
        return cls(*np.array([second.mean() - first.mean(), first.var(), second.var(), covariance], dtype=float))

    @property
    def pearson(self) -> Floats:
        spreads = root(np.where(np.minimum(self.first, self.second) > ZERO, self.first * self.second, np.nan))
        return np.clip(self.covariance / spreads, -1, 1)

    @property
    def qwk(self) -> Floats:
        """Distances stay on the real scale, whichever levels occur."""
        return ratio(2 * self.covariance, self.first + self.second + self.gap**2)


def auc(marks: Floats, strengths: Floats) -> float:
    known = ~np.isnan(marks + strengths)
    return auc_of_ranks(marks[known], rank(strengths[known]))


def rank(values: Floats) -> Ints:
    return np.unique(values.round(TIE_DECIMALS), return_inverse=True)[1]


def auc_of_ranks(marks: Floats, ranks: Ints, counts: Ints | int = 1) -> float:
    """The chance that a 1 outranks a 0, with each item taken `counts` times. A tie counts half."""
    marked, unmarked = np.bincount(ranks, counts * marks), np.bincount(ranks, counts * (1 - marks))
    pairs = marked.sum() * unmarked.sum()
    return float(marked @ (unmarked.cumsum() - unmarked / 2) / pairs) if pairs else np.nan


def ratio(above: Floats, below: Floats) -> Floats:
    """Undefined unless the divisor is positive."""
    return above / np.where(below > ZERO, below, np.nan)


def root(values: Floats) -> Floats:
    return np.sqrt(np.where(values >= 0, values, np.nan))
