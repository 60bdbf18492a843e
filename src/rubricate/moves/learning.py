"""Essay-level scores correct the sentences' logits: multiple-instance learning, held near the prior."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rubricate.numeric import Floats, sigmoid
from rubricate.numeric.lbfgs import minimize_columns

STEPS = 30
SHARPNESS = 2.0  # of the soft maximum
SPREAD_OF_BIAS, SPREAD_OF_SIGNS, SPREAD_OF_CONTENT = 0.3, 0.2, 1.2  # how far each weight is expected to move
HALF_FREE_AT = 100  # scored essays
NOISE = 0.4  # in a teacher's score, as development


class MoveBag(NamedTuple):
    """An essay's sentences. `design` has a constant, the other signs and then the content."""

    design: Floats
    logits: Floats
    substance: Floats  # as a share of the move's usual substance


def learn(bags: Sequence[MoveBag], signs: int, there: Floats, developed: Floats) -> Floats:
    """Features x columns, from targets that are essays x columns, with NaN for "not known".

    The strongest sentence should tell whether the move is `there`, and all together which essays have it `developed`.
    """
    spread = np.full(bags[0].design.shape[1], SPREAD_OF_CONTENT, dtype=np.float32)
    spread[0], spread[1:signs] = SPREAD_OF_BIAS, SPREAD_OF_SIGNS
    # People disagree on whether a move is there, so the few essays that go against the prior may well be doubtful ones.
    scored = np.count_nonzero(~np.isnan(there).all(axis=1))
    spread *= (scored / (scored + HALF_FREE_AT)) ** 0.5
    design, prior, substance = (np.concatenate(part, dtype=np.float32) for part in zip(*bags, strict=True))
    design *= spread
    sizes = [len(bag.logits) for bag in bags]
    starts, essay = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    known, graded = ~np.isnan(there), ~np.isnan(developed)
    counts = np.maximum(graded.sum(axis=0, dtype=np.float32), 1)
    there, developed = np.nan_to_num([there, developed]).astype(np.float32)

    def presence(logits: Floats) -> tuple[Floats, Floats]:
        shares = np.exp(SHARPNESS * (logits - np.maximum.reduceat(logits, starts)[essay]))
        shares /= np.add.reduceat(shares, starts)[essay]
        pooled = np.add.reduceat(shares * logits, starts)
        slopes = (known * (sigmoid(pooled) - there))[essay] * shares * (1 + SHARPNESS * (logits - pooled[essay]))
        return (known * (np.logaddexp(0, pooled) - there * pooled)).sum(axis=0), slopes

    def development(logits: Floats) -> tuple[Floats, Floats]:
        strength = sigmoid(logits)
        amount = np.add.reduceat(strength * substance[:, None], starts)
        errors = graded * ((amount - 1) / (amount + 1) - developed) / NOISE
        errors -= graded * errors.sum(axis=0) / counts  # the teacher's level is set later
        slopes = (2 * errors / NOISE / (amount + 1) ** 2)[essay] * strength * (1 - strength) * substance[:, None]
        return (errors**2).sum(axis=0) / 2, slopes

    def objective(weights: Floats) -> tuple[Floats, Floats]:
        logits = prior[:, None] + design @ weights
        losses, slopes = zip(presence(logits), development(logits), strict=True)
        return sum(losses, (weights**2).sum(axis=0) / 2), design.T @ np.sum(slopes, axis=0) + weights

    zero = np.zeros((len(spread), there.shape[1]), dtype=np.float32)
    return spread[:, None] * minimize_columns(objective, zero, STEPS)
