"""The scores that a topic, or organization, can be given."""

import math
from bisect import bisect
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationInfo, model_validator

MOST_STEPS = 1000
TOLERANCE = 1e-6
LARGEST, NARROWEST = 1e6, 1e-3
STORED = "stored"  # the context of validation for what was accepted once: it opens whatever today's limits are


class Scale(BaseModel):
    """From `min` to `max`: in steps, at the listed `points` only, or, with neither, continuous."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    min: float = 0
    max: float
    step: float | None = None
    points: tuple[float, ...] = ()

    @classmethod
    def through(cls, scores: Iterable[float]) -> Self:
        """The scale that has exactly these scores."""
        points = sorted(set(scores))
        if len(points) < 2:
            raise ValueError("the levels need at least two different scores")
        gaps = {Fraction(str(high)) - Fraction(str(low)) for low, high in pairwise(points)}
        if len(gaps) == 1:
            return cls(min=points[0], max=points[-1], step=float(gaps.pop()))
        return cls(min=points[0], max=points[-1], points=tuple(points))

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        if self.max <= self.min:
            raise ValueError(f"the highest score, max ({self.max:g}), must be above min ({self.min:g})")
        if info.context != STORED and (max(-self.min, self.max) > LARGEST or self.width < NARROWEST):
            raise ValueError(f"min and max must lie within {LARGEST:,.0f} of zero, and at least {NARROWEST:g} apart")
        if self.points and (self.step or (min(self.points), max(self.points)) != (self.min, self.max)):
            raise ValueError("points must run from min to max, and take the place of step")
        if self.step is not None:
            steps = min(self.width / self.step, MOST_STEPS + 1) if self.step > 0 else 0
            if not 1 <= round(steps) <= MOST_STEPS or abs(steps - round(steps)) > TOLERANCE:
                raise ValueError(f"step ({self.step:g}) must lead from min to max in 1 to {MOST_STEPS} equal steps")
        return self

    @property
    def width(self) -> float:
        return self.max - self.min

    @cached_property
    def levels(self) -> tuple[float, ...]:
        """Every allowed score, rising. Empty on a continuous scale."""
        if self.step is None:
            return tuple(sorted(set(self.points)))
        return tuple(round(self.min + n * self.step, 9) for n in range(round(self.width / self.step) + 1))

    def nearest(self, value: float) -> float:
        if self.levels:
            above = bisect(self.levels, value)
            return min(self.levels[max(above - 1, 0) : above + 1], key=lambda level: abs(level - value))
        return min(max(round(value, 2 if self.width > 1 else 3), self.min), self.max)

    def __contains__(self, score: float) -> bool:
        if not math.isfinite(score):
            return False
        return abs(self.nearest(score) - score) < TOLERANCE if self.levels else self.min <= score <= self.max

    def __str__(self) -> str:
        if self.points:
            return ", ".join(f"{level:g}" for level in self.levels)
        return f"{self.min:g} to {self.max:g}" + (f" in steps of {self.step:g}" if self.step else "")


def level_of(score: float, ranges: Mapping[float, float], levels: Iterable[float]) -> float:
    """The score of the level that this one has reached, where levels cover ranges. Otherwise the score itself."""
    lows = {top: top for top in levels} | dict(ranges) if ranges else {}
    holding = [top for top, low in lows.items() if low <= score <= top]
    return min(holding) if holding else max((top for top in lows if top < score), default=score)
