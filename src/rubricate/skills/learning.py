"""How the teacher's scores move each skill away from its prior: first all skills together, then each by itself."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rubricate.numeric import Floats, Ints
from rubricate.numeric.ridge import ridge


class SkillFeatures(NamedTuple):
    """A row for each essay."""

    measures: Floats
    meanings: Floats
    terms: csr_array

    def dense(self, *more: Floats) -> Floats:
        """A constant, the measures, the measures again where above average so that each can level off, the meaning."""
        measures = self.measures
        return np.column_stack([np.ones(len(measures)), measures, np.maximum(measures, 0), self.meanings, *more])


@dataclass(frozen=True)
class Freedom:
    """How far the weights of each kind of feature may move."""

    level: float
    slope: float  # of the prior as a whole
    measures: float
    meanings: float
    terms: float


SHARED = Freedom(level=1.2, slope=0.15, measures=0.11, meanings=0.5, terms=0.7)
OWN = Freedom(level=0.6, slope=0.05, measures=0.05, meanings=0.4, terms=0.5)


def learn(features: SkillFeatures, prior: Floats, residuals: Floats, folds: Ints) -> tuple[Floats, Floats]:
    """SkillFeatures x skills, and each essay's estimate by weights that never saw its fold.

    `residuals` are essays x skills, with NaN for "not scored". `prior` weighs the measures for the skills on average.
    """
    known = ~np.isnan(residuals)
    shared = np.nansum(residuals, axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    scored = known.any(axis=1, keepdims=True)
    weights, held_out = _cross_fit(features, prior, SHARED, np.where(scored, shared, np.nan), folds)
    if known.any(axis=0).sum() > 1:
        own, more = _cross_fit(features, prior, OWN, residuals - shared, folds)
        return weights + own, held_out + more
    return np.tile(weights, known.shape[1]), np.tile(held_out, known.shape[1])


def _cross_fit(
    features: SkillFeatures, prior: Floats, freedom: Freedom, targets: Floats, folds: Ints
) -> tuple[Floats, Floats]:
    count, width = len(prior), features.meanings.shape[1]
    sizes = np.repeat([freedom.level, freedom.measures, freedom.meanings], [1, 2 * count, width])
    # With very many essays, each copy of the features would take hundreds of megabytes.
    dense, terms = features.dense(freedom.slope * features.measures @ prior), features.terms
    dense[:, :-1] *= sizes
    sparse = csr_array((freedom.terms * terms.data, terms.indices, terms.indptr), terms.shape)
    names, fold = np.unique(folds, return_inverse=True)
    # Essays x skills x folds. The last fold leaves nothing out.
    seen = ~np.isnan(targets)[..., None] & (fold[:, None, None] != np.arange(len(names) + 1))
    flat = np.broadcast_to(targets[..., None], seen.shape).reshape(len(seen), -1)
    found, estimates = ridge(dense, sparse, flat, seen.reshape(flat.shape))
    final = found[:, len(names) :: len(names) + 1]
    weights = np.vstack([final[: len(sizes)] * sizes[:, None], freedom.terms * final[len(sizes) + 1 :]])
    weights[1 : 1 + count] += freedom.slope * np.outer(prior, final[len(sizes)])
    return weights, estimates.reshape(seen.shape)[np.arange(len(fold)), :, fold]
