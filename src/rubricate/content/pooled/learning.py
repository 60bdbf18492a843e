"""The weights of each topic, and how essay-level scores move them away from the rubric's wording."""

from dataclasses import dataclass

import numpy as np

from rubricate.content.pooled.bags import Bags
from rubricate.content.pooled.features import Features
from rubricate.descent import minimize_columns
from rubricate.numeric import Floats, Ints, sigmoid

# With all weights at zero, a sentence's logit is SLOPE * (relevance - THRESHOLD).
SLOPE, THRESHOLD = 2.0, 1.8
SIZE_OF_RELEVANCE, SIZE_OF_OTHER_TOPICS = 0.15, 0.05
PENALTY, PENALTY_DOUBLES_AT = 0.05, 300  # it grows with the scores: a large noisy set is otherwise learned by heart
STEPS = 30
WORTH_OF_MARK = 0.5  # a marked or unmarked sentence, against a scored essay

# With experience the wording's pull fades, and sentences may add up where before the best one alone decided.
HALF_EXPERIENCED_AT = 10  # scored essays
FADE = 0.6
FIRST_SOFTNESS, LAST_SOFTNESS = 0.5, 1.15


@dataclass(frozen=True)
class Problem:
    """Weights have a column for each entry of `topics`, and a row for each topic's relevance, then each feature."""

    features: Features
    relevance: Floats
    bags: Bags

    def zero_weights(self, columns: int) -> Floats:
        return np.zeros((self.relevance.shape[1] + self.features.width, columns), dtype=np.float32)

    def logits(self, weights: Floats, topics: Ints) -> Floats:
        cut = self.relevance.shape[1]
        of_relevance = SLOPE * np.eye(cut, dtype=np.float32)[:, topics] + self._sizes(topics) * weights[:cut]
        alone = self.relevance @ of_relevance + self.features.times(weights[cut:]) - SLOPE * THRESHOLD
        logits: Floats = self.bags.context @ alone
        return logits

    def learn(self, targets: Floats, marks: Floats | None, topics: Ints) -> Floats:
        """Minimize the cross-entropy of the pooled logits against targets in 0 to 1. NaN is "not known".

        `marks` are targets for single sentences, where a person marked spans.
        """
        of_essays, of_sentences = _CrossEntropy(targets), None if marks is None else _CrossEntropy(marks)
        penalty = (PENALTY * (1 + of_essays.known.sum(axis=0) / PENALTY_DOUBLES_AT)).astype(np.float32)
        soft = softness(targets)
        usual = self.zero_weights(len(topics))
        usual[topics, np.arange(len(topics))] = -FADE * _experience(targets) * SLOPE / SIZE_OF_RELEVANCE

        def objective(weights: Floats) -> tuple[Floats, Floats]:
            logits = self.logits(weights, topics)
            pooled, shares = self.bags.pool(logits, soft)
            loss, error = of_essays(pooled)
            slopes = error[self.bags.owner] * shares
            if of_sentences:
                further_loss, error = of_sentences(logits)
                loss, slopes = loss + WORTH_OF_MARK * further_loss, slopes + WORTH_OF_MARK * error
            slopes = self.bags.context @ slopes
            of_relevance = self._sizes(topics) * (self.relevance.T @ slopes)
            gradient = np.vstack([of_relevance, self.features.transposed_times(slopes)])
            away = weights - usual
            return loss + penalty * np.einsum("ij,ij->j", away, away), gradient + 2 * penalty * away

        return minimize_columns(objective, usual, STEPS)

    def _sizes(self, topics: Ints) -> Floats:
        own = np.arange(self.relevance.shape[1])[:, None] == topics
        return np.where(own, SIZE_OF_RELEVANCE, SIZE_OF_OTHER_TOPICS).astype(np.float32)


class _CrossEntropy:
    def __init__(self, targets: Floats) -> None:
        self.known, self.wanted = ~np.isnan(targets), np.nan_to_num(targets).astype(np.float32)

    def __call__(self, logits: Floats) -> tuple[Floats, Floats]:
        """Each column's loss, and its slope at each logit."""
        loss = (self.known * (np.logaddexp(0, logits) - self.wanted * logits)).sum(axis=0)
        return loss, self.known * (sigmoid(logits) - self.wanted)


def softness(targets: Floats) -> Floats:
    return FIRST_SOFTNESS + (LAST_SOFTNESS - FIRST_SOFTNESS) * _experience(targets)


def _experience(targets: Floats) -> Floats:
    """From 0 with no scores toward 1 with many."""
    count: Floats = (~np.isnan(targets)).sum(axis=0, dtype=np.float32)
    return count / (count + HALF_EXPERIENCED_AT)
