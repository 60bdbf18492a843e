"""What more raters tell: how well people agree, and how well the machine predicts the score behind their noise."""

from dataclasses import dataclass

import numpy as np

from rubricate.evaluation.validity.agreement import AgreementFigures, Confusion, Figures, compare, confusion
from rubricate.evaluation.validity.resampling import Estimate, Resamples
from rubricate.numeric import Floats
from rubricate.numeric.metrics import ratio, root
from rubricate.scale import Scale


@dataclass(frozen=True, slots=True)
class Degradation:
    """The machine's agreement with the first rater, minus the second rater's. Negative is worse."""

    qwk: Estimate
    r: Estimate


@dataclass(frozen=True, slots=True)
class SecondRater:
    """`humans` and `machine` (rounded) are each compared with the first rater, on the double-scored essays."""

    humans: AgreementFigures
    machine: AgreementFigures
    confusion: Confusion | None
    degradation: Degradation
    degradation_double_scored: Degradation
    disattenuated_r: Estimate


@dataclass(frozen=True, slots=True)
class TrueScore:
    prmse: Estimate
    error_variance: Estimate
    true_variance: Estimate
    mse: Estimate


def second_rater(
    ratings: Floats, trimmed: Floats, rounded: Floats, overall: Figures, sample: Resamples, scale: Scale
) -> SecondRater:
    """`ratings` has a row per rater. An essay's second score is the next that it has. `overall` is for `trimmed`."""
    given = ~np.isnan(ratings[1:])
    double = np.asarray(given.any(axis=0))
    first, second = ratings[0, double], ratings[1 + given.argmax(axis=0)[double], double]
    sample = sample.where(double)
    humans = compare(first, second, sample, scale)
    humans["smd"] = humans["smd_pooled"]  # neither rater is the standard

    def degradation(machine: Figures) -> Degradation:
        return Degradation(*(sample.estimate(machine[name] - humans[name]) for name in ("qwk", "r")))

    return SecondRater(
        AgreementFigures.of(humans, sample),
        AgreementFigures.of(compare(first, rounded[double], sample, scale), sample),
        confusion(first, second, scale),
        degradation(overall),
        degradation(compare(first, trimmed[double], sample)),
        sample.estimate(ratio(overall["r"], root(humans["r"]))),
    )


def true_score(ratings: Floats, machine: Floats, sample: Resamples) -> TrueScore:
    """PRMSE = 1 - MSE against the true score / its variance. Single-scored essays count too."""
    counts, means = (~np.isnan(ratings)).sum(axis=0).astype(float), np.nanmean(ratings, axis=0)
    total, centred = sample.sum(counts), means - means[0]
    error = ratio(sample.sum(np.nansum((ratings - means) ** 2, axis=0)), total - sample.sizes)
    between = sample.sum(counts * centred**2) - sample.sum(counts * centred) ** 2 / total
    variance = ratio(between - (sample.sizes - 1) * error, total - sample.sum(counts**2) / total)
    mse = (sample.sum(counts * (means - machine) ** 2) - sample.sizes * error) / total
    return TrueScore(*map(sample.where(counts > 1).estimate, (1 - ratio(mse, variance), error, variance, mse)))
