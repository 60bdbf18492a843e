"""Essays as the model sees them, and the logits that any weights give their sentences."""

from dataclasses import dataclass

import numpy as np

from rubricate.content.pooled.bags import Bags
from rubricate.content.pooled.features import Features
from rubricate.numeric import Floats


@dataclass(frozen=True)
class Problem:
    """Weights have a column for each thing learned. Their rows: a bias, each topic's relevance, the features."""

    features: Features
    relevance: Floats
    bags: Bags

    @property
    def height(self) -> int:
        return 1 + int(self.relevance.shape[1]) + self.features.width

    def logits(self, weights: Floats) -> Floats:
        cut = 1 + self.relevance.shape[1]
        alone = weights[0] + self.relevance @ weights[1:cut] + self.features.times(weights[cut:])
        logits: Floats = self.bags.context @ alone
        return logits

    def pooled(self, weights: Floats, softness: Floats) -> Floats:
        return self.bags.pool(self.logits(weights), softness)[0]

    def gradient(self, slopes: Floats) -> Floats:
        """From a loss's slope at each logit to its slope at each weight."""
        slopes = self.bags.context @ slopes
        return np.vstack([slopes.sum(axis=0), self.relevance.T @ slopes, self.features.transposed_times(slopes)])
