"""From a topic's measures to its score: absent is the minimum, and present is a sum of points above that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from rubricate.moves.measures import MEASURES
from rubricate.numeric import Floats
from rubricate.numeric.calibration import CONTINUOUS_STEP, Rounding
from rubricate.scale import Scale

Measured = Mapping[str, float]  # presence, and each of MEASURES

TYPICAL = 0.68  # of the scale, for a move that is there and done well enough
FEW_LEVELS, LONG_SCALE_REACH = 6, 0.6  # teachers use every level of a grid, but only the top of a long scale
TRUST_IN_LEVEL, TRUST_IN_WEIGHTS = 0.5, 0.3  # as penalties: one scored essay outweighs the first
FINDING_ESSAYS, ROUNDING_ESSAYS = 30, 2  # the priors of the two roundings
FEWEST_WEAK = 2  # essays
YES_OR_NO = Scale(min=0, max=1, step=1)


@dataclass(frozen=True)
class Levels:
    """`typical` is the score of a move that is there and has the `usual` measures. `points` are for a unit of each."""

    finding: Rounding
    rounding: Rounding
    lowest: float  # for a move that is there
    typical: float
    usual: Mapping[str, float]
    points: Mapping[str, float]
    firmness: float = 3

    @classmethod
    def fit(cls, scale: Scale, measured: Sequence[Measured], scores: Floats) -> Self:
        """Ridge regression toward the prior. The essays were not learned from, and a NaN is "not scored"."""
        lowest = scale.levels[1] if scale.levels else scale.min + CONTINUOUS_STEP * scale.width
        presence = np.array([own["presence"] for own in measured])
        table = np.array([[1, *(own[name] for name in MEASURES)] for own in measured]).reshape(-1, 1 + len(MEASURES))
        known, there = ~np.isnan(scores), scores > scale.min
        # A strict teacher gives the minimum to a move that is there, but weak.
        weak = (scores == scale.min) & (presence > 0.5) & (lowest < scale.max)
        lowest, graded = (scale.min, there | weak) if weak.sum() >= FEWEST_WEAK else (lowest, there)
        usual = table[graded].mean(axis=0) if graded.any() else np.eye(table.shape[1])[0]
        reach = 1 if 0 < len(scale.levels) <= FEW_LEVELS else LONG_SCALE_REACH
        usual[0], prior = 0, scale.width * np.array([TYPICAL, *(reach * share for share in MEASURES.values())])
        prior[0] += scale.min + prior @ usual
        inputs, penalty = table[graded] - usual, np.diag([TRUST_IN_LEVEL] + [TRUST_IN_WEIGHTS] * len(MEASURES))
        typical, *points = prior + np.linalg.solve(
            inputs.T @ inputs + penalty, inputs.T @ (scores[graded] - inputs @ prior)
        )
        levels = cls(
            Rounding.fit(YES_OR_NO, presence[known], 1.0 * there[known], FINDING_ESSAYS)
            if known.any()
            else Rounding(YES_OR_NO),
            Rounding(scale),
            lowest,
            float(np.clip(typical, lowest, scale.max)),
            {"presence": float(presence[known].mean()) if known.any() else 1.0}
            | dict(zip(MEASURES, usual[1:].tolist(), strict=True)),
            dict(zip(MEASURES, np.maximum(points, 0).tolist(), strict=True)),  # more of a good thing never costs
        )
        estimates = np.array([levels.typical + sum(levels._gains(own).values()) for own in compress(measured, graded)])
        # Differences that go against the teacher's are not to be magnified.
        if not graded.any() or (estimates - estimates.mean()) @ scores[graded] <= 0:
            return levels
        return replace(levels, rounding=Rounding.fit(scale, estimates, scores[graded], ROUNDING_ESSAYS))

    @property
    def graded(self) -> bool:
        """Whether the scale says more than yes or no."""
        return self.lowest < self.rounding.scale.max

    def judge(self, measured: Measured) -> tuple[float, float, dict[str, float]]:
        """The score, the expected score, and the points by which each measure moved that from a typical essay's."""
        least, presence, gains = self.rounding.scale.min, measured["presence"], self._gains(measured)
        there = self.finding.score(np.array([presence]))[0]
        presence = self._chance(presence)
        if_there = self.typical + sum(gains.values())
        reasons = {"presence": (presence - self._chance(self.usual["presence"])) * (self.typical - least)}
        reasons |= {name: presence * gain for name, gain in gains.items()}
        score = max(float(self.rounding.score(np.array([if_there]))[0]), self.lowest) if there else least
        return score, least + presence * (if_there - least), reasons

    def _chance(self, presence: float) -> float:
        """Where there are levels to give, doubt about a move lowers its development, and should not cost twice."""
        if not self.graded:
            return presence
        return float(presence**self.firmness / (presence**self.firmness + (1 - presence) ** self.firmness))

    def _gains(self, measured: Measured) -> dict[str, float]:
        """They shrink together where their sum would leave the levels that a move can have."""
        gains = {name: points * (measured[name] - self.usual[name]) for name, points in self.points.items()}
        total = sum(gains.values())
        room = min(max(total, self.lowest - self.typical), self.rounding.scale.max - self.typical)
        return {name: gain * room / total if total else gain for name, gain in gains.items()}
