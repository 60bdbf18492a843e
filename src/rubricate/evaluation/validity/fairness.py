"""Whether the machine treats groups of students as the raters do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.evaluation.validity.agreement import Figures, compare
from rubricate.evaluation.validity.regression import Analysis, analyse
from rubricate.evaluation.validity.resampling import Estimate, Resamples
from rubricate.numeric import Floats, Ints
from rubricate.numeric.metrics import ratio
from rubricate.scale import Scale

MOST_GROUPS = 200
BANDS = 10


@dataclass(frozen=True, slots=True)
class Group:
    """`dsm` is the group's mean of z(machine) - z(human), with z-scores taken over all essays."""

    name: str
    n: int
    dsm: Estimate
    qwk: Estimate
    r: Estimate
    human_mean: Estimate
    mean: Estimate


@dataclass(frozen=True, slots=True)
class Fairness:
    """Groups come largest first. The analyses: overall score accuracy, overall and conditional score difference."""

    groups: tuple[Group, ...]
    ungrouped: int
    osa: Analysis | None = None
    osd: Analysis | None = None
    csd: Analysis | None = None
    note: str | None = None


def fairness(
    labels: Sequence[str | None], human: Floats, machine: Floats, overall: Figures, sample: Resamples, scale: Scale
) -> Fairness:
    sizes = Counter(label for label in labels if label)
    ungrouped = len(labels) - sizes.total()
    if len(sizes) < 2:
        return Fairness((), ungrouped, note="There are not two groups to compare.")
    if len(sizes) > MOST_GROUPS:
        return Fairness((), ungrouped, note=f"There are {len(sizes):,} groups. Merge them to {MOST_GROUPS} or fewer.")
    names = sorted(sizes, key=lambda name: (-sizes[name], name))
    places = {name: place for place, name in enumerate(names)}
    codes = np.array([places[label] if label else -1 for label in labels])

    def group(name: str) -> Group:
        chosen = codes == places[name]
        part = sample.where(chosen)
        own = compare(human[chosen], machine[chosen], part)
        machine_z = ratio(own["mean"] - overall["mean"], overall["sd"])
        human_z = ratio(own["human_mean"] - overall["human_mean"], overall["human_sd"])
        figures = (machine_z - human_z, own["qwk"], own["r"], own["human_mean"], own["mean"])
        return Group(name, part.n, *map(part.estimate, figures))

    known = codes >= 0
    error = (machine - human)[known]
    osa, osd = analyse(error**2, codes[known], names), analyse(error, codes[known], names)
    csd = analyse(error, codes[known], names, _strata(human[known], scale))
    note = None if osa and osd and csd else "An analysis is undefined: too few essays, or errors that do not vary."
    return Fairness(tuple(map(group, names)), ungrouped, osa, osd, csd, note)


def _strata(human: Floats, scale: Scale) -> Ints:
    if not scale.levels and len(np.unique(human)) > BANDS:  # else nearly every essay would be its own category
        human = np.ceil(np.searchsorted(np.sort(human), human, "right") * BANDS / len(human))
    return np.unique(human, return_inverse=True)[1]
