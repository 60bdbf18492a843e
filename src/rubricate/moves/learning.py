"""Essay-level scores correct the sentences' logits, as multiple-instance learning."""

from collections.abc import Sequence

import numpy as np

from rubricate.numeric import Floats, sigmoid
from rubricate.numeric.lbfgs import minimize_columns

STEPS = 40
SHARPNESS = 2.0  # of the soft maximum
SPREAD_OF_BIAS, SPREAD_OF_SIGNS, SPREAD_OF_MEANING = 0.5, 0.15, 1.0  # how far each weight is expected to move


def learn(designs: Sequence[Floats], priors: Sequence[Floats], targets: Floats, signs: int) -> Floats:
    """Features x columns. An essay has a move if its strongest sentence does.

    Each essay has a design (sentences x features: a constant, then signs up to `signs`, then its vector), prior logits
    (sentences x columns) and a row of `targets`: 1 for there, 0 for absent, and NaN for "not scored".
    """
    spread = np.full(designs[0].shape[1], SPREAD_OF_MEANING, dtype=np.float32)
    spread[0], spread[1:signs] = SPREAD_OF_BIAS, SPREAD_OF_SIGNS
    design, prior = np.vstack(designs, dtype=np.float32) * spread, np.vstack(priors, dtype=np.float32)
    sizes = list(map(len, designs))
    starts, essay = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    known, wanted = ~np.isnan(targets), np.nan_to_num(targets).astype(np.float32)

    def objective(weights: Floats) -> tuple[Floats, Floats]:
        logits = prior + design @ weights
        shares = np.exp(SHARPNESS * (logits - np.maximum.reduceat(logits, starts)[essay]))
        shares /= np.add.reduceat(shares, starts)[essay]
        pooled = np.add.reduceat(shares * logits, starts)
        loss = (known * (np.logaddexp(0, pooled) - wanted * pooled)).sum(axis=0)
        slopes = (known * (sigmoid(pooled) - wanted))[essay] * shares * (1 + SHARPNESS * (logits - pooled[essay]))
        return loss + (weights**2).sum(axis=0) / 2, design.T @ slopes + weights

    zero = np.zeros((len(spread), targets.shape[1]), dtype=np.float32)
    return spread[:, None] * minimize_columns(objective, zero, STEPS)
