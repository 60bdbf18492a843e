"""L-BFGS for many problems at once.

SciPy's solves one problem, in double precision. Side by side in single precision, the problems share each pass over
the data, and each still takes its own steps.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from rubricate.numeric import Floats

MEMORY = 5
ABREAST = 64  # rows
LONGEST_STEP = 10  # where the loss is not convex, a step can leap far enough to overflow


def minimize_columns(objective: Callable[[Floats], tuple[Floats, Floats]], start: Floats, steps: int) -> Floats:
    """`objective` gives a loss for each column, and the gradient. A step that fails is tried again, shorter."""
    point = start
    loss, gradient = objective(point)
    scale = 1 / np.maximum(np.sqrt(_dot(gradient, gradient)), 1)
    stride = np.ones_like(scale)
    history: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=MEMORY)
    for _ in range(steps):
        step, amounts = -gradient, []
        for moved, changed, inverse in reversed(history):
            amounts.append(inverse * _dot(moved, step))
            step -= _scaled(changed, amounts[-1])
        _scaled(step, scale, step)
        for moved, changed, inverse in history:
            step += _scaled(moved, amounts.pop() - inverse * _dot(changed, step))
        _scaled(step, stride * np.minimum(1, LONGEST_STEP / np.sqrt(_dot(step, step) + 1e-12)), step)

        new_loss, new_gradient = objective(tried := point + step)
        change = new_gradient - gradient
        curvature = _dot(step, change)
        better = new_loss <= loss + 1e-4 * _dot(gradient, step)
        convex = better & (curvature > 1e-9)
        history.append((step, change, convex / np.maximum(curvature, 1e-9)))
        scale = np.where(convex, curvature / np.maximum(_dot(change, change), 1e-12), scale)
        stride = np.where(better, 1, 0.3 * stride)
        point = tried if better.all() else point + step * better
        gradient, loss = gradient + (change if better.all() else change * better), np.where(better, new_loss, loss)
    return point


def _scaled(columns: Floats, factors: Floats, out: Floats | None = None) -> Floats:
    """columns * factors. NumPy is three times as quick with long rows, so several are laid end to end."""
    cut = len(columns) // ABREAST * ABREAST
    if cut < ABREAST**2 or not columns.flags.c_contiguous:
        return np.asarray(np.multiply(columns, factors, out=out))
    out = np.empty(columns.shape, np.result_type(columns, factors)) if out is None else out
    wide = np.tile(factors, ABREAST)
    np.multiply(columns[:cut].reshape(-1, len(wide)), wide, out=out[:cut].reshape(-1, len(wide)))
    np.multiply(columns[cut:], factors, out=out[cut:])
    return out


def _dot(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->j", left, right)
    return products
