"""From an essay's pooled logit to its expected score and its score."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats, sigmoid
from rubricate.numeric.calibration import Rounding
from rubricate.scale import Scale

STIFFNESS = (25.0, 5.0)  # how firmly the slope stays at 1 and the shift at 0: few scores must not bend them far
LEAST_SLOPE = 0.25  # stronger evidence always means a higher score
PRIOR_ESSAYS = 2


@dataclass(frozen=True)
class LogisticLink:
    """Platt scaling: the expected share of the scale is sigmoid(slope * pooled + shift)."""

    rounding: Rounding
    slope: float = 1
    shift: float = 0

    @classmethod
    def fit(cls, scale: Scale, held_out: Floats, scores: Floats) -> Self:
        """`held_out` are pooled logits of essays that were not learned from. A NaN in `scores` is "not scored".

        Unscored essays still show how far the estimates spread.
        """
        known = ~np.isnan(scores)
        if not known.any():
            return cls(Rounding(scale))
        inputs = np.column_stack([held_out, np.ones(len(held_out))])[known]
        wanted = (scores[known] - scale.min) / scale.width
        # A score between the ends of a scale says more than a yes or no does.
        worth = np.clip((wanted.mean() * (1 - wanted.mean()) + 0.01) / (wanted.var() + 0.01), 1, 4)
        line = neutral = np.array([1.0, 0.0])
        bound = np.linalg.inv(worth * inputs.T @ inputs / 4 + np.diag(STIFFNESS))  # Böhning's: no step overshoots
        for _ in range(100):
            line = line - bound @ (worth * inputs.T @ (sigmoid(inputs @ line) - wanted) + STIFFNESS * (line - neutral))
        slope = max(line[0], LEAST_SLOPE)
        link = cls(Rounding(scale), float(slope), float(line[1] + (line[0] - slope) * inputs[:, 0].mean()))
        return cls(Rounding.fit(scale, link.expected(held_out), scores[known], PRIOR_ESSAYS), link.slope, link.shift)

    def expected(self, pooled: Floats) -> Floats:
        scale = self.rounding.scale
        return scale.min + scale.width * sigmoid(self.slope * pooled + self.shift)

    def score(self, pooled: Floats) -> Floats:
        return self.rounding.score(self.expected(pooled))
