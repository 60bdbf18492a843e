"""How far scores follow mere length."""

from dataclasses import dataclass

import numpy as np

from rubricate.evaluation.validity.resampling import Estimate, Resamples, ratio, root
from rubricate.numeric import Floats


@dataclass(frozen=True, slots=True)
class Length:
    """Correlations with length. `excess` is machine minus human; `partial` holds the human score constant."""

    n: int
    human: Estimate
    machine: Estimate
    excess: Estimate
    partial: Estimate


def follow_length(lengths: Floats, human: Floats, machine: Floats, sample: Resamples) -> Length:
    known = np.isfinite(lengths)
    lengths, human, machine, sample = lengths[known], human[known], machine[known], sample.where(known)
    of_human, of_machine = sample.correlation(human, lengths), sample.correlation(machine, lengths)
    between = sample.correlation(human, machine)
    partial = ratio(of_machine - of_human * between, root(np.round((1 - of_human**2) * (1 - between**2), 12)))
    return Length(sample.n, *map(sample.estimate, (of_human, of_machine, of_machine - of_human, partial)))
