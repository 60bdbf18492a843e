"""Measures as distances from what is usual: in this class, as far as there is one, and in schools at large."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats
from rubricate.skills.measures import MEASURES

PRIOR_ESSAYS = 8  # what the typical values are worth beside a class
LIKENESS = 0.25  # the usual correlation of two measures


@dataclass(frozen=True)
class Norms:
    """`standing` is how far the class itself lies from the typical, and `covariance` how its measures go together."""

    names: tuple[str, ...]
    mean: Floats
    spread: Floats
    standing: Floats
    covariance: Floats
    lowest: float = -4  # a page full of slips must be able to reach the lowest score
    highest: float = 2  # no one measure can carry an essay

    @classmethod
    def fit(cls, measured: Sequence[Mapping[str, float]]) -> Self:
        typical, spread, absolute = np.array([own[1:] for own in MEASURES.values()]).T
        prior = LIKENESS + (1 - LIKENESS) * np.eye(len(typical))
        rows = cls(tuple(MEASURES), typical, spread, typical, prior, -np.inf, np.inf).standardize(measured)
        count = len(rows) + PRIOR_ESSAYS
        # The typical values hold back only what a task cannot decide.
        shift = rows.sum(axis=0) / (len(rows) + PRIOR_ESSAYS * np.maximum(absolute, 0.25))
        centred = np.clip(rows - shift, cls.lowest, -cls.lowest)
        covariance = (centred.T @ centred + PRIOR_ESSAYS * prior) / count
        # A measure on which a class hardly differs must not be magnified.
        own = np.sqrt((np.diag(covariance) + 1) / 2)
        return cls(
            tuple(MEASURES), typical + spread * shift, spread * own, absolute * shift, covariance / np.outer(own, own)
        )

    def standardize(self, measured: Sequence[Mapping[str, float]]) -> Floats:
        """Essays x measures. One that could not be taken is 0."""
        rows = np.array([[own.get(name, np.nan) for name in self.names] for own in measured])
        distances = (rows.reshape(len(measured), len(self.names)) - self.mean) / self.spread
        return np.asarray(np.clip(np.nan_to_num(distances), self.lowest, self.highest))

    def to_unit_spread(self, weights: Floats) -> Floats:
        """The weights of the measures, scaled so that their sum has a standard deviation of 1."""
        return np.asarray(weights / np.sqrt(weights @ self.covariance @ weights))
