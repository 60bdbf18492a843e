"""The bootstrap. Every statistic is built from sums, so one pass gives it for the sample and for all resamples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rubricate.numeric import Bools, Floats
from rubricate.numeric.metrics import ZERO, Moments, ratio

SEED = 0
MOST_RESAMPLES, FEWEST_RESAMPLES = 1000, 200
MOST_DRAWS = 20_000_000
FEWEST_FOR_INTERVAL = 5
LEAST_DEFINED = 0.8  # the share of resamples in which a statistic must exist for its interval to mean anything


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval. None is undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


class Resamples:
    """How often each essay is drawn. Each method gives one figure per row: the sample itself, then each resample."""

    def __init__(self, counts: NDArray[np.uint8]) -> None:
        self._counts = counts
        self.n = int(counts.shape[1])
        self.sizes: Floats = counts.sum(axis=1, dtype=float)

    @classmethod
    def draw(cls, n: int) -> Self:
        random = np.random.default_rng(SEED)
        resamples = min(max(MOST_DRAWS // max(n, 1), FEWEST_RESAMPLES), MOST_RESAMPLES)
        counts = np.ones((1 + resamples, n), np.uint8)
        for row in counts[1:]:
            row[:] = np.bincount(random.integers(n, size=n), minlength=n)
        return cls(counts)

    def where(self, chosen: Bools) -> "Resamples":
        """The same draws, of some essays only, so that a difference between two figures has a paired interval."""
        return Resamples(self._counts.compress(chosen, axis=1))

    def sum(self, values: Floats | Bools) -> Floats:
        sums: Floats = np.einsum("rn,n->r", self._counts, values.astype(float))
        return sums

    def mean(self, values: Floats | Bools) -> Floats:
        return ratio(self.sum(values), self.sizes)

    def covariance(self, first: Floats, second: Floats) -> Floats:
        """Divided by N."""
        first, second = first - first[:1], second - second[:1]  # so that a constant gives exactly 0
        return self.mean(first * second) - self.mean(first) * self.mean(second)

    def variance(self, values: Floats) -> Floats:
        """Divided by N."""
        variance = self.covariance(values, values)
        return np.where(variance > ZERO * max(1, np.abs(values).max(initial=0)) ** 2, variance, 0)

    def moments(self, first: Floats, second: Floats) -> Moments:
        gap = self.mean(second) - self.mean(first)
        return Moments(gap, self.variance(first), self.variance(second), self.covariance(first, second))

    def estimate(self, figures: Floats) -> Estimate:
        if np.isnan(figures[0]):
            return Estimate()
        defined = figures[1:][~np.isnan(figures[1:])]
        if self.n < FEWEST_FOR_INTERVAL or len(defined) < LEAST_DEFINED * len(figures):
            return Estimate(float(figures[0]))
        return Estimate(float(figures[0]), *np.percentile(defined, [2.5, 97.5]).tolist())
