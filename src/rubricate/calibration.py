"""From a model's raw estimate to an expected score, and on to a score on the scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats
from rubricate.scale import Scale

MOST_STRETCH = 2.2


@dataclass(frozen=True)
class Rounding:
    """Best estimates huddle around the mean, so plain rounding would seldom give the highest or the lowest score.

    Stretching them to the teacher's own spread before rounding is what maximizes quadratic weighted kappa.
    """

    scale: Scale
    mean: float = 0
    stretch: float = 1

    @classmethod
    def fit(cls, scale: Scale, held_out: Floats, scores: Floats, doubt: float = 0) -> Self:
        """`held_out` are estimates of essays not learned from. `doubt` counts as essays that need no stretch."""
        stretch = np.clip(scores.std() / max(held_out.std(), 1e-9), 1, MOST_STRETCH)
        return cls(scale, float(scores.mean()), float(1 + (stretch - 1) * len(scores) / (len(scores) + doubt)))

    def score(self, expected: Floats) -> Floats:
        stretched = self.mean + self.stretch * (expected - self.mean)
        return np.array([self.scale.nearest(value) for value in stretched.tolist()])
