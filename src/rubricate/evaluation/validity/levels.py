"""From a machine's estimate to the scale's own levels."""

import numpy as np

from rubricate.numeric import Floats, Ints
from rubricate.scale import Scale

TRIM = 0.4998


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
