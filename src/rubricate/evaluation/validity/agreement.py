"""How closely one set of scores follows another."""

from dataclasses import dataclass

import numpy as np

from rubricate.evaluation.validity.levels import level_index
from rubricate.evaluation.validity.resampling import Estimate, Resamples, ratio, root
from rubricate.numeric import Floats
from rubricate.scale import Scale

Figures = dict[str, Floats]


@dataclass(frozen=True, slots=True)
class Comparison:
    """The last four need scores on levels. `exact`, `within_one` and `within_two` (steps) are percentages."""

    n: int
    human_mean: Estimate
    human_sd: Estimate
    mean: Estimate
    sd: Estimate
    qwk: Estimate
    r: Estimate
    smd: Estimate
    smd_pooled: Estimate
    rmse: Estimate
    r2: Estimate
    kappa: Estimate
    exact: Estimate
    within_one: Estimate
    within_two: Estimate

    @classmethod
    def of(cls, figures: Figures, sample: Resamples) -> "Comparison":
        return cls(sample.n, **{name: sample.estimate(values) for name, values in figures.items()})


@dataclass(frozen=True, slots=True)
class Confusion:
    """`counts[i][j]` essays got `levels[i]` from the first rater and `levels[j]` from the other scorer."""

    levels: tuple[float, ...]
    counts: tuple[tuple[int, ...], ...]


def compare(human: Floats, other: Floats, sample: Resamples, scale: Scale | None = None) -> Figures:
    """The figures of a Comparison, for every resample. Give `scale` if `other` is on its levels."""
    human_mean, mean = sample.mean(human), sample.mean(other)
    human_variance, variance = sample.variance(human), sample.variance(other)
    covariance, squared_error = sample.covariance(human, other), sample.mean((human - other) ** 2)
    unbiased = ratio(sample.sizes, sample.sizes - 1)
    human_sd, sd, gap = root(human_variance * unbiased), root(variance * unbiased), mean - human_mean
    return {
        "human_mean": human_mean,
        "human_sd": human_sd,
        "mean": mean,
        "sd": sd,
        "qwk": ratio(2 * covariance, human_variance + variance + gap**2),
        "r": np.clip(ratio(covariance, root(human_variance * variance)), -1, 1),
        "smd": ratio(gap, human_sd),
        "smd_pooled": ratio(gap, root((human_sd**2 + sd**2) / 2)),
        "rmse": root(squared_error),
        "r2": 1 - ratio(squared_error, human_variance),
        **_by_level(human, other, sample, scale),
    }


def _by_level(human: Floats, other: Floats, sample: Resamples, scale: Scale | None) -> Figures:
    names = ("exact", "within_one", "within_two")
    if scale is None or not scale.levels:
        return dict.fromkeys(("kappa", *names), sample.sizes * np.nan)
    first, second = level_index(human, scale), level_index(other, scale)
    shares = {name: sample.mean(np.abs(first - second) <= steps) for steps, name in enumerate(names)}
    both = np.zeros_like(sample.sizes)
    for level in np.intersect1d(first, second):
        both += sample.where(first == level).sizes * sample.where(second == level).sizes
    chance = ratio(both, sample.sizes**2)
    return {"kappa": ratio(shares["exact"] - chance, 1 - chance), **{name: 100 * shares[name] for name in names}}


def confusion(human: Floats, other: Floats, scale: Scale) -> Confusion | None:
    if not scale.levels:
        return None
    counts = np.zeros((len(scale.levels), len(scale.levels)), int)
    np.add.at(counts, (level_index(human, scale), level_index(other, scale)), 1)
    return Confusion(scale.levels, tuple(map(tuple, counts.tolist())))
