"""The reader's levels, moved to the teacher's standard and weighted by how well they foretell the teacher's scores.

    estimate = (1 - weight) x our own + weight x (slope x level + shift)

A reader is generous, or careless, on all topics alike. So the topics are fitted together, and ten essays go far.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from rubricate.grading.trust import teaches
from rubricate.numeric import Bools, Floats
from rubricate.scale import Scale

WEIGHTS = np.linspace(0, 0.8, 17)
USELESS = 0.6  # the chance, before any score, that a reader adds nothing
ALIKE = 0.12  # how far one topic's weight usually lies from the reader's overall one
LEAST_WEIGHT = 0.15  # with less, the reader is left out
FEWEST_ESSAYS = 3
OFFSET_ESSAYS, SPREAD_ESSAYS = 6, 20  # what the other topics are worth to each topic's offset and spread
USUAL_SPREAD, USUAL_ESSAYS = 0.2, 6  # of the scale, and what that is worth
MOST_STRETCH = 2.5


class TopicSample(NamedTuple):
    """`own` is our own model's held-out (score, expected) x essays. NaN is "not given"."""

    scale: Scale
    scores: Floats
    own: Floats
    levels: Floats

    @property
    def complete(self) -> Self:
        return self.take(~np.isnan(self.scores + self.own.sum(axis=0) + self.levels))

    def take(self, rows: Bools) -> Self:
        return self._replace(scores=self.scores[rows], own=self.own[:, rows], levels=self.levels[rows])


@dataclass(frozen=True)
class Weighting:
    """A joined estimate huddles around the `mean`, and is stretched to the teacher's spread before it is rounded.

    With too few scores to know those, our own score stands in for the estimate, since it is already stretched.
    """

    scale: Scale
    weight: float = 0
    slope: float = 1
    shift: float = 0
    mean: float | None = None
    stretch: float = 1

    def calibrated(self, levels: Floats) -> Floats:
        return self.slope * levels + self.shift

    def estimate(self, expected: Floats, levels: Floats) -> Floats:
        return expected + self.weight * (self.calibrated(levels) - expected)

    def alone(self, levels: Floats) -> Floats:
        """The reader's score, by the teacher's standard."""
        return self._rounded(self.calibrated(levels))

    def joined(self, own: Floats, levels: Floats) -> Floats:
        """(score, expected) x essays, as `own` is. That stands where there is no level, or no weight."""
        estimate = self.estimate(own[1], levels)
        mean = self.mean
        score = self._rounded(
            self.estimate(own[0], levels) if mean is None else mean + self.stretch * (estimate - mean)
        )
        score[np.maximum(own[0], levels) <= self.scale.min] = self.scale.min  # neither has evidence for more
        both = np.array([score, np.clip(estimate, self.scale.min, self.scale.max)])
        return np.where(np.isnan(estimate) | (not self.weight), own, both)

    def _rounded(self, values: Floats) -> Floats:
        return np.array([np.nan if np.isnan(value) else self.scale.nearest(value) for value in values.tolist()])


def fit_weightings(samples: Sequence[TopicSample]) -> list[Weighting]:
    """Where the teacher has given scores, a reader that gave few levels, or always the same, has earned nothing."""
    unearned = [teaches(own.scores) and not _is_telling(own.complete) for own in samples]
    samples = [own.complete for own in samples]
    lines = _lines(samples)
    weights = np.where(unearned, 0, _weights(np.array(list(map(_log_likelihoods, samples, lines))))).tolist()
    found = [
        Weighting(line.scale, weight * (weight >= LEAST_WEIGHT), line.slope, line.shift)
        for line, weight in zip(lines, weights, strict=True)
    ]
    estimates = [own.estimate(sample.own[1], sample.levels) for own, sample in zip(found, samples, strict=True)]
    stretches = np.clip(_spread_ratios(samples, estimates), 1, MOST_STRETCH).tolist()
    return [
        replace(own, mean=float(sample.scores.mean()), stretch=stretch) if len(sample.scores) >= FEWEST_ESSAYS else own
        for own, sample, stretch in zip(found, samples, stretches, strict=True)
    ]


def _is_telling(sample: TopicSample) -> bool:
    return len(sample.levels) >= FEWEST_ESSAYS and teaches(sample.levels)


def _lines(samples: Sequence[TopicSample]) -> list[Weighting]:
    """Linear equating: the levels get the teacher's mean and spread."""
    gaps = [(own.scores - own.levels) / own.scale.width for own in samples]
    usual, lines = sum(own.sum() for own in gaps) / (sum(map(len, gaps)) + 1), []
    for own, gap, slope in zip(samples, gaps, _spread_ratios(samples, [own.levels for own in samples]), strict=True):
        offset = own.scale.width * (gap.sum() + OFFSET_ESSAYS * usual) / (len(gap) + OFFSET_ESSAYS)
        centre = own.levels.mean() if len(gap) else own.scale.min + own.scale.width / 2
        lines.append(Weighting(own.scale, 0, float(slope), float(offset + (1 - slope) * centre)))
    return lines


def _spread_ratios(samples: Sequence[TopicSample], others: Sequence[Floats]) -> Floats:
    """For each topic, the teacher's spread over the other's."""
    pairs = [np.array([own.scores, other]) / own.scale.width for own, other in zip(samples, others, strict=True)]
    squares = np.array([pair.var(axis=1) * pair.shape[1] if pair.size else (0, 0) for pair in pairs])
    count = sum(max(len(own.scores) - 1, 0) for own in samples)
    usual = (squares.sum(axis=0) + USUAL_ESSAYS * USUAL_SPREAD**2) / (count + USUAL_ESSAYS)
    teacher, other = (squares + SPREAD_ESSAYS * usual).T
    return np.asarray(np.sqrt(teacher / other))


def _log_likelihoods(sample: TopicSample, line: Weighting) -> Floats:
    """Of each weight. What rescaling our own estimate would gain is no merit of the reader's, and is taken out."""
    if (count := len(sample.scores)) < FEWEST_ESSAYS:
        return np.zeros_like(WEIGHTS)
    scores, own, levels = (each - each.mean() for each in (sample.scores, sample.own[1], line.slope * sample.levels))
    errors = scores - WEIGHTS[:, None] * levels
    if own.any():
        errors -= np.outer(errors @ own, own) / (own @ own)
    return np.asarray(-(count - 2) / 2 * np.log((errors**2).sum(axis=1) + (USUAL_SPREAD * sample.scale.width) ** 2))


def _weights(log_likelihoods: Floats) -> Floats:
    """Each topic's posterior mean, where the topics' weights lie around an overall one, or are all nothing."""
    around = np.exp(-0.5 * ((WEIGHTS[:, None] - WEIGHTS) / ALIKE) ** 2)
    around[0] = WEIGHTS == 0
    around /= around.sum(axis=1, keepdims=True)
    likelihoods = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True)) + np.finfo(float).tiny
    fits = likelihoods @ around.T  # topics x overall weights
    logs = np.log(np.where(WEIGHTS, (1 - USELESS) / (len(WEIGHTS) - 1), USELESS)) + np.log(fits).sum(axis=0)
    overall = np.exp(logs - logs.max())
    return np.asarray(((likelihoods * WEIGHTS) @ around.T / fits) @ (overall / overall.sum()))
