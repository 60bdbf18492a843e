"""Array types, and the few formulas that several layers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def unit(rows: Floats) -> Floats:
    """Each row at length 1. A zero row stays zero."""
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def quadratic_weighted_kappa(human: Floats, machine: Floats) -> float | None:
    """2 cov / (var + var + squared gap between the means). Distances stay on the real scale, whichever levels occur."""
    spread = human.var() + machine.var() + (human.mean() - machine.mean()) ** 2
    covariance = np.mean((human - human.mean()) * (machine - machine.mean()))
    return float(2 * covariance / spread) if spread > 1e-12 else None
