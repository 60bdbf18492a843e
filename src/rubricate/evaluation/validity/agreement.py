"""How closely one set of scores follows another, on the scale's own levels too, and how far both follow mere length."""

from dataclasses import dataclass

import numpy as np

from rubricate.evaluation.validity.resampling import Estimate, Resamples
from rubricate.numeric import Floats, Ints
from rubricate.numeric.metrics import ratio, root
from rubricate.scale import Scale

Figures = dict[str, Floats]
TRIM = 0.4998


@dataclass(frozen=True, slots=True)
class AgreementFigures:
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
    def of(cls, figures: Figures, sample: Resamples) -> "AgreementFigures":
        return cls(sample.n, **{name: sample.estimate(values) for name, values in figures.items()})


@dataclass(frozen=True, slots=True)
class Confusion:
    """`counts[i][j]` essays got `levels[i]` from the first rater and `levels[j]` from the other scorer."""

    levels: tuple[float, ...]
    counts: tuple[tuple[int, ...], ...]


def compare(human: Floats, other: Floats, sample: Resamples, scale: Scale | None = None) -> Figures:
    """The figures of a AgreementFigures, for every resample. Give `scale` if `other` is on its levels."""
    human_mean, mean = sample.mean(human), sample.mean(other)
    moments, squared_error = sample.moments(human, other), sample.mean((human - other) ** 2)
    unbiased = ratio(sample.sizes, sample.sizes - 1)
    human_sd, sd, gap = root(moments.first * unbiased), root(moments.second * unbiased), moments.gap
    return {
        "human_mean": human_mean,
        "human_sd": human_sd,
        "mean": mean,
        "sd": sd,
        "qwk": moments.qwk,
        "r": moments.pearson,
        "smd": ratio(gap, human_sd),
        "smd_pooled": ratio(gap, root((human_sd**2 + sd**2) / 2)),
        "rmse": root(squared_error),
        "r2": 1 - ratio(squared_error, moments.first),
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


def trim(estimates: Floats, scale: Scale) -> Floats:
    return np.clip(estimates, scale.min - TRIM, scale.max + TRIM)


def level_index(values: Floats, scale: Scale) -> Ints:
    """The place of the nearest level. A half goes to the even number of steps from zero, as 2.5 goes to 2."""
    levels = np.array(scale.levels)
    below = np.clip(np.searchsorted(levels, values) - 1, 0, len(levels) - 2)
    gap = levels[below + 1] - levels[below]
    steps, middle = np.round(values / gap, 9), np.round(levels[below] / gap + 0.5, 9)
    index: Ints = below + np.where(steps == middle, np.round(middle) > middle, steps > middle)
    return index


def on_scale(values: Floats, scale: Scale) -> Floats:
    if not scale.levels:
        return np.clip(values, scale.min, scale.max)
    return np.array(scale.levels)[level_index(values, scale)]


@dataclass(frozen=True, slots=True)
class Length:
    """Correlations with length. `excess` is machine minus human; `partial` holds the human score constant."""

    n: int
    human: Estimate
    machine: Estimate
    excess: Estimate
    partial: Estimate


@dataclass(frozen=True, slots=True)
class LengthBaseline:
    """What word count alone reaches: r unrounded, and QWK rounded. Each lead is the machine's figure less that."""

    r: Estimate
    qwk: Estimate
    lead_r: Estimate
    lead_qwk: Estimate


def against_length(human: Floats, machine: Floats, by_length: Floats, sample: Resamples) -> LengthBaseline | None:
    """`machine` and `by_length` each have a row of unrounded scores, and a row of rounded ones."""
    if not (known := np.isfinite(by_length[0])).any():
        return None
    human, sample = human[known], sample.where(known)
    (r, qwk), (own_r, own_qwk) = (
        (sample.moments(human, unrounded[known]).pearson, sample.moments(human, rounded[known]).qwk)
        for unrounded, rounded in (by_length, machine)
    )
    return LengthBaseline(*map(sample.estimate, (r, qwk, own_r - r, own_qwk - qwk)))


def follow_length(lengths: Floats, human: Floats, machine: Floats, sample: Resamples) -> Length:
    known = np.isfinite(lengths)
    lengths, human, machine, sample = lengths[known], human[known], machine[known], sample.where(known)
    of_human, of_machine = sample.moments(human, lengths).pearson, sample.moments(machine, lengths).pearson
    between = sample.moments(human, machine).pearson
    partial = ratio(of_machine - of_human * between, root(np.round((1 - of_human**2) * (1 - between**2), 12)))
    return Length(sample.n, *map(sample.estimate, (of_human, of_machine, of_machine - of_human, partial)))
