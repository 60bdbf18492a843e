"""All-threshold ordinal logistic regression (Rennie and Srebro 2005)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from rubricate.numeric import Floats, sigmoid

USUAL_CURVATURE = 0.02  # of the loss at one essay; it only sets the solver's units
COMMON = 0.04  # the share of essays above which a feature is multiplied faster as a dense column


@dataclass(frozen=True)
class Ordinal:
    """P(score <= levels[j]) = sigmoid(thresholds[j] - features @ weights), over the levels seen in training."""

    levels: Floats
    thresholds: Floats
    weights: Floats

    def chances(self, logits: Floats) -> Floats:
        return np.diff(sigmoid(self.thresholds - logits[:, None]), prepend=0, append=1)

    def expected(self, features: csr_array) -> Floats:
        expected: Floats = (self.chances(features @ self.weights) * self.levels).sum(axis=1)
        return expected

    def score(self, features: csr_array) -> Floats:
        scores: Floats = self.levels[np.searchsorted(self.thresholds, features @ self.weights)]
        return scores


def fit_ordinals(features: csr_array, scores: Floats) -> list[Ordinal]:
    """One for each column of `scores`, where NaN is "not scored". A feature counts if two scored essays have it."""
    bases: dict[bytes, _Basis] = {}
    ordinals = []
    for column in scores.T:
        known = ~np.isnan(column)
        if len(levels := np.unique(column[known])) < 2:
            ordinals.append(Ordinal(levels if len(levels) else np.zeros(1), np.empty(0), np.zeros(features.shape[1])))
            continue
        if known.tobytes() not in bases:
            bases[known.tobytes()] = _Basis(features[known])
        ordinals.append(bases[known.tobytes()].fit(column[known], levels))
    return ordinals


class _Basis:
    """The best weights lie in the span of the centred essays, which has far fewer dimensions than the n-grams."""

    def __init__(self, features: csr_array) -> None:
        self.features = features.multiply(features.sum(axis=0) >= 2).tocsr()
        gram = _gram(self.features)
        sizes, axes = np.linalg.eigh(gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean())
        self.sizes, self.axes = sizes[sizes > 1e-6], axes[:, sizes > 1e-6]

    def fit(self, scores: Floats, levels: Floats) -> Ordinal:
        from scipy.optimize import minimize

        signs = np.where(scores[:, None] <= levels[:-1], 1, -1)
        cut = len(self.sizes)
        units = (1 + USUAL_CURVATURE * np.r_[self.sizes, np.full(len(levels) - 1, len(scores))]) ** -0.5
        coordinates = self.axes * np.sqrt(self.sizes)

        def objective(point: Floats) -> tuple[float, Floats]:
            weights, thresholds = np.split(point * units, [cut])
            margins = signs * (thresholds - (coordinates @ weights)[:, None])
            slopes = signs * sigmoid(-margins)
            gradient = np.r_[weights + slopes.sum(axis=1) @ coordinates, -slopes.sum(axis=0)]
            return np.logaddexp(0, -margins).sum() + weights @ weights / 2, gradient * units

        best = minimize(objective, np.zeros(len(units)), jac=True, method="L-BFGS-B", tol=1e-12).x * units
        weights = self.features.T @ (self.axes @ (best[:cut] / np.sqrt(self.sizes)))
        return Ordinal(levels, np.sort(best[cut:]) + (self.features @ weights).mean(), weights)


def _gram(features: csr_array) -> Floats:
    """Each pair of essays' dot product."""
    common = np.bincount(features.indices, minlength=features.shape[1]) > COMMON * features.shape[0]
    dense, rare = features[:, common].toarray(), features[:, ~common]
    gram: Floats = dense @ dense.T + (rare @ rare.T).toarray()
    return gram
