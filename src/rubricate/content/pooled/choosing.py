"""Which essays to score next: those whose scores would most reduce the model's uncertainty about all the others."""

import numpy as np
from scipy.sparse import csr_array

from rubricate.content.pooled.features import DesignMatrix
from rubricate.content.pooled.prior import PENALTY, SIZE_OF_RELEVANCE
from rubricate.numeric import Bools, Floats, sigmoid

TEMPERATURE = 1.5  # the model is surer than it should be of essays unlike those it has seen


def choose(design: DesignMatrix, weights: Floats, softness: Floats, scored: Bools, count: int) -> list[int]:
    """Greedy variance reduction, with the model taken as linear near its present weights.

    `scored` is essays x topics. Each choice counts as scored for the next, so a batch is varied.
    """
    pooled, shares = design.bags.pool(design.logits(weights), softness)
    features, places = design.features, (design.bags.owner, np.arange(len(shares)))
    covariances = []
    for share, relevance in zip(shares.T, design.relevance.T, strict=True):
        pool = csr_array((share, places))
        dense = np.column_stack([pool @ features.dense, SIZE_OF_RELEVANCE * (pool @ relevance)])
        # An essay has a fifth of all the traits, which is too many for a sparse product to pay.
        traits = (pool @ features.words @ features.traits).astype(np.float32).toarray()
        covariances.append((dense @ dense.T + traits @ traits.T) / (2 * PENALTY))
    covariance = np.array(covariances)  # topics x essays x essays
    chance = sigmoid(pooled.T / TEMPERATURE)
    information = np.maximum(chance * (1 - chance), 1e-6)

    def observe(essay: int, topics: Bools) -> None:
        shared = covariance[:, essay] * topics[:, None]
        covariance[:] -= shared[:, :, None] * (shared / (shared[:, [essay]] + 1 / information[:, [essay]]))[:, None, :]

    for essay in np.flatnonzero(scored.any(axis=1)):
        observe(int(essay), scored[essay])
    lacking, chosen = ~scored, list[int]()
    while len(chosen) < count and lacking.any():
        gains = (_gains(covariance, information) * lacking.T).sum(axis=0)
        chosen.append(int(np.where(lacking.any(axis=1), gains, -1).argmax()))
        observe(chosen[-1], lacking[chosen[-1]])
        lacking[chosen[-1]] = False
    return chosen


def _gains(covariance: Floats, information: Floats) -> Floats:
    """Topics x essays: the fall in the other essays' squared error."""
    own = np.einsum("tii->ti", covariance)
    others = np.einsum("tij,tij,tj->ti", covariance, covariance, information**2) - (own * information) ** 2
    gains: Floats = others / (own + 1 / information)
    return gains
