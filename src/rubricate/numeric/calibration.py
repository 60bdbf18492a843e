"""From a model's raw estimate to a score on the scale, and the chance that the teacher would agree with it."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rubricate.numeric import Floats
from rubricate.scale import TOLERANCE, Scale

MOST_STRETCH = 3
SHIFT = 0.6  # how much of a gap between the estimates' mean and the teacher's is closed
SHIFTS_TRIED = 1000
MOST_LEVELS = 101
CONTINUOUS_STEP = 0.1  # of the scale's width: what counts as one step where there are none
PSEUDO_ESSAYS = 6
LEAST_TRUST, HALF_TRUSTED_AT = 0.35, 8  # how much of an estimate is believed: with no scores, and as they come
TILTS = np.sinh(np.linspace(-6.5, 6.5, 261))
BENDS = np.sinh(np.linspace(0, 6, 25))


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
    def fit(cls, scale: Scale, held_out: Floats, scores: Floats, prior: float = 0) -> Self:
        """`held_out` are estimates of essays not learned from. `prior` counts as essays that need no stretch."""
        stretch = np.clip(scores.std() / max(held_out.std(), 1e-9), 1, MOST_STRETCH)
        trust = len(scores) / (len(scores) + prior)
        shift = SHIFT * trust * (scores.mean() - held_out.mean())
        return cls(scale, float(scores.mean()), float(1 + trust * (stretch - 1)), float(shift))

    def score(self, expected: Floats) -> Floats:
        stretched = self.mean + self.stretch * (expected + self.shift - self.mean)
        return np.array([self.scale.nearest(value) for value in stretched.tolist()])

    def held(self, expected: Floats, least: float, most: float) -> Self:
        """With the shift that brings the mean score nearest to this range, and is the smallest that does."""
        mean = self.score(expected).mean()
        if not (lack := np.clip(mean, least, most) - mean):
            return self
        shifts = self.shift + np.sign(lack) * np.linspace(0, self.scale.width / 2, SHIFTS_TRIED)

        def gain(shift: float) -> float:
            return float(abs(replace(self, shift=shift).score(expected).mean() - mean))

        past = min(bisect_left(shifts, abs(lack), key=gain), len(shifts) - 1)
        short = bisect_left(shifts, gain(shifts[past - 1]), key=gain)
        return replace(self, shift=float(min(shifts[[short, past]], key=lambda shift: abs(gain(shift) - abs(lack)))))


@dataclass(frozen=True)
class ConfidenceModel:
    """The teacher's score is taken to have the most even distribution whose mean is the model's estimate.

    That is `habits` tilted by exp(tilt * level), with `habits` such that a class comes out as the teacher's did.
    """

    scale: Scale
    habits: Floats  # a weight for each level
    mean: float  # as a share of the scale
    trust: float

    @classmethod
    def fit(cls, scale: Scale, held_out: Floats, scores: Floats) -> Self:
        """`held_out` are expected scores of essays that were not learned from. Pairs with a NaN are left out."""
        known = ~np.isnan(held_out + scores)
        levels, count = _levels(scale), int(known.sum())
        nearest = np.abs(_share(scale, scores[known])[:, None] - levels).argmin(axis=1)
        usual = (np.bincount(nearest, minlength=len(levels)) + PSEUDO_ESSAYS / len(levels)) / (count + PSEUDO_ESSAYS)
        trust = LEAST_TRUST + (1 - LEAST_TRUST) * count / (count + HALF_TRUSTED_AT)
        plain, estimates = cls(scale, usual, float(usual @ levels), trust), held_out[known]

        def implied(model: "ConfidenceModel") -> Floats:
            shares: Floats = (count * model.chances(estimates).mean(axis=0) + PSEUDO_ESSAYS * usual) / (
                count + PSEUDO_ESSAYS
            )
            return shares

        if not count:
            return plain
        # The spread is matched first, because iterative scaling finds it only slowly on a long scale.
        narrowed = (replace(plain, habits=usual * np.exp(-bend * (levels - 0.5) ** 2)) for bend in BENDS)
        model = min(narrowed, key=lambda own: abs((implied(own) - usual) @ (levels - plain.mean) ** 2))
        for _ in range(10):
            model = replace(model, habits=model.habits * usual / implied(model))
        return model

    def chances(self, expected: Floats) -> Floats:
        """Essays x levels."""
        levels = _levels(self.scale)
        believed = self.mean + self.trust * (_share(self.scale, expected) - self.mean)
        return self._tilted(np.interp(believed, self._tilted(TILTS) @ levels, TILTS))

    def confidence(self, scores: Floats, expected: Floats) -> Floats:
        """The chance of the same score or, on a scale of more than three levels, of one within a step."""
        levels, own = _levels(self.scale), _share(self.scale, scores)[:, None]
        if self.scale.points:
            apart = np.abs(np.arange(len(levels)) - np.abs(own - levels).argmin(axis=1)[:, None])
            agrees = apart <= (len(levels) > 3)
        else:
            step = self.scale.step / self.scale.width if self.scale.step else CONTINUOUS_STEP
            agrees = np.abs(own - levels) <= step * (len(levels) > 3) + TOLERANCE
        confidence: Floats = (self.chances(expected) * agrees).sum(axis=1)
        return confidence

    def _tilted(self, tilts: Floats) -> Floats:
        weights = self.habits * np.exp(tilts[:, None] * (_levels(self.scale) - 0.5))
        chances: Floats = weights / weights.sum(axis=1, keepdims=True)
        return chances


def _levels(scale: Scale) -> Floats:
    listed = scale.points or 0 < len(scale.levels) <= MOST_LEVELS
    return _share(scale, np.array(scale.levels)) if listed else np.linspace(0, 1, MOST_LEVELS)


def _share(scale: Scale, scores: Floats) -> Floats:
    return (scores - scale.min) / scale.width
