"""From a model's raw estimate to an expected score, and on to a score on the scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats
from rubricate.scale import Scale

MOST_STRETCH = 3
SHIFT = 0.6  # how much of a gap between the estimates' mean and the teacher's is closed


@dataclass(frozen=True)
class Rounding:
    """Best estimates huddle around the mean, so plain rounding would seldom give the highest or the lowest score.

    Stretching them to the teacher's own spread before rounding is what maximizes quadratic weighted kappa.
    """

    scale: Scale
    mean: float = 0
    stretch: float = 1
    shift: float = 0

    @classmethod
    def fit(cls, scale: Scale, held_out: Floats, scores: Floats, doubt: float = 0) -> Self:
        """`held_out` are estimates of essays not learned from. `doubt` counts as essays that need no stretch."""
        stretch = np.clip(scores.std() / max(held_out.std(), 1e-9), 1, MOST_STRETCH)
        trust = len(scores) / (len(scores) + doubt)
        shift = SHIFT * trust * (scores.mean() - held_out.mean())
        return cls(scale, float(scores.mean()), float(1 + trust * (stretch - 1)), float(shift))

    def score(self, expected: Floats) -> Floats:
        stretched = self.mean + self.stretch * (expected + self.shift - self.mean)
        return np.array([self.scale.nearest(value) for value in stretched.tolist()])
