"""From the paper's raw figures to scores and evidence, which the paper leaves open."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Bools, Floats
from rubricate.numeric.calibration import Rounding
from rubricate.scale import Scale

EVIDENCE = 0.6  # a sentence is shown when it gets this far from an ordinary sentence toward the strongest
PRIOR_ESSAYS = 5  # essays' worth of belief in the uncalibrated line
LEAST_SLOPE = 0.1  # stronger evidence always means a higher score


@dataclass(frozen=True)
class LinearLink:
    """The expected share of the scale is slope * theta + shift. A large k shrinks theta, and this undoes that."""

    rounding: Rounding
    slope: float = 1
    shift: float = 0

    @classmethod
    def fit(cls, scale: Scale, held_out: Floats, scores: Floats, plain_slope: float) -> Self:
        """`held_out` are the thetas of essays that were not learned from. A NaN in `scores` is "not scored"."""
        known = ~np.isnan(scores)
        if not known.any():
            return cls(Rounding(scale), plain_slope)
        theta, wanted = held_out[known], (scores[known] - scale.min) / scale.width
        fitted = np.mean((theta - theta.mean()) * wanted) / max(theta.var(), 1e-9)
        slope = float(
            max((len(theta) * fitted + PRIOR_ESSAYS * plain_slope) / (len(theta) + PRIOR_ESSAYS), LEAST_SLOPE)
        )
        line = cls(Rounding(scale), slope, float(wanted.mean() - slope * theta.mean()))
        return cls(Rounding.fit(scale, line.expected(theta), scores[known], PRIOR_ESSAYS), line.slope, line.shift)

    def expected(self, theta: Floats) -> Floats:
        scale = self.rounding.scale
        expected: Floats = scale.min + scale.width * np.clip(self.slope * theta + self.shift, 0, 1)
        return expected

    def score(self, theta: Floats) -> Floats:
        """With no strength in any sentence, there is nothing that could have earned a point."""
        return np.where(theta > 0, self.rounding.score(self.expected(theta)), self.rounding.scale.min)


def evidence(strength: Floats, ordinary: Floats | float, earned: Bools, share: float) -> Bools:
    """Sentences x topics. Where a score was `earned`, the strongest sentence is always among them."""
    best = strength.max(axis=0)
    shown = (strength > ordinary) & (strength - ordinary >= share * (best - ordinary))
    shown[strength.argmax(axis=0), np.arange(len(best))] = True
    return np.asarray(shown & earned)
