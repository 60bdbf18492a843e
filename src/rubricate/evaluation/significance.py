"""Whether a method differs from another by more than chance. All tests are paired and two-sided."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from rubricate.evaluation.figures import LOSSES, MEASURES, Figure, Trial, known_mean
from rubricate.numeric import Floats, Ints

RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Difference:
    """A method's figure less the first method's, averaged over the topics where both are defined."""

    measure: str
    difference: float | None
    p: float | None
    test: str


def corrected_t_test(first: Floats, other: Floats, measures: Sequence[str], test_per_train: float) -> list[Difference]:
    """For figures from overlapping random splits: t = mean / sqrt((1/splits + n_test/n_train) var)."""
    gaps = known_mean(other - first, axis=1)
    return [_t_test(name, gaps[:, MEASURES.index(name)], "corrected resampled t", test_per_train) for name in measures]


def paired_t_test(first: Trial, other: Trial) -> list[Difference]:
    """On each essay's losses, for one score column."""
    gaps = other.losses[0] - first.losses[0]
    return [_t_test(name, own, "paired t") for name, own in zip(LOSSES, gaps.T, strict=True)]


def resample(trial: Trial, units: Ints, seed: int) -> Floats:
    """The figures, then those of each resample. Essays of one unit are drawn together, as they are not independent."""
    names, unit = np.unique(units[trial.predictions.essays], return_inverse=True)
    draws = np.random.default_rng(seed).multinomial(len(names), np.full(len(names), 1 / len(names)), RESAMPLES)
    return np.array([trial.measure(), *(trial.measure(counts[unit]) for counts in draws)])


def bootstrap_test(first: Floats, other: Floats, measures: Sequence[str]) -> list[Difference]:
    """For two results of `resample` with the same seed."""
    differences = []
    for name in measures:
        gaps = known_mean(other - first, axis=1)[:, MEASURES.index(name)]
        observed, drawn = Figure.of(gaps[:1]).value, gaps[1:][~np.isnan(gaps[1:])]
        tail = (min((drawn <= 0).sum(), (drawn >= 0).sum()) + 1) / (len(drawn) + 1)
        p = None if observed is None else min(1.0, 2 * float(tail))
        differences.append(Difference(name, observed, p, "paired bootstrap"))
    return differences


def _t_test(measure: str, gaps: Floats, test: str, overlap: float = 0) -> Difference:
    gap = Figure.of(gaps)
    if gap.value is None or not gap.sd:
        return Difference(measure, gap.value, 1.0 if gap.value == gap.sd == 0 else None, test)
    count = len(gaps) - gap.skipped
    t = gap.value / (gap.sd * np.sqrt(1 / count + overlap))
    return Difference(measure, gap.value, float(2 * stdtr(count - 1, -abs(t))), test)
