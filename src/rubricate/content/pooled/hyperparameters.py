"""What the model takes for granted before it learns, given how much there is to learn from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats

HALF_EXPERIENCED_AT, HALF_A_CLASS = 10, 20  # scored essays, and essays of any kind
FIRST_SLOPE, LAST_SLOPE, HOLISTIC_SLOPE = 2.0, 0.9, -0.5
FIRST_SOFTNESS, GRADED_SOFTNESS, LAST_SOFTNESS, HOLISTIC_SOFTNESS = 0.5, 1.5, 1.05, 0.55
LEAST_CENTRING = 0.2
PENALTY, PENALTY_DOUBLES_AT = 0.05, 300  # it grows with the scores: a large noisy set is otherwise learned by heart
HOLISTIC_AT, HOLISM_FADES_AT = 0.25, 100  # with many scores, each topic can speak for itself


@dataclass(frozen=True)
class Hyperparameters:
    """One value for each column of targets."""

    slope: Floats  # of the logit, in the wording's relevance
    softness: Floats  # of the pooling
    centring: Floats  # how far the class's middle essay is moved to the middle of the scale
    penalty: Floats

    @classmethod
    def of(cls, targets: Floats, graded: Floats, holism: Floats) -> Self:
        """With more scores, the wording's pull fades, and sentences add up where at first the best one decided.

        They also add up on a `graded` scale, and for a teacher whose topics move together (see `holism`).
        """
        count = (~np.isnan(targets)).sum(axis=0)
        experience, company = count / (count + HALF_EXPERIENCED_AT), len(targets) / (len(targets) + HALF_A_CLASS)
        holistic = np.clip(holism / HOLISTIC_AT, 0, 1.2) / (1 + (count / HOLISM_FADES_AT) ** 2)

        def blend(first: Floats | float, last: Floats | float) -> Floats:
            return np.asarray(first + experience * (last - first), dtype=np.float32)

        return cls(
            blend(FIRST_SLOPE, LAST_SLOPE + HOLISTIC_SLOPE * holistic),
            blend(FIRST_SOFTNESS + GRADED_SOFTNESS * graded * company, LAST_SOFTNESS + HOLISTIC_SOFTNESS * holistic),
            blend(company * np.maximum(graded, LEAST_CENTRING), 0),
            (PENALTY * (1 + count / PENALTY_DOUBLES_AT) * (1 + holistic)).astype(np.float32),
        )


def holism(targets: Floats) -> float:
    """The mean correlation between the topics' scores. Where it is high, raters reward the essay as a whole."""
    known = ~np.isnan(targets)
    count = np.maximum(known.sum(axis=0), 1)
    deviations = np.nan_to_num(targets - np.nansum(targets, axis=0) / count)
    standard = deviations / np.sqrt((deviations**2).sum(axis=0) / count + 1e-9)
    pairs = (known.sum(axis=1) * (known.sum(axis=1) - 1)).sum()
    return float(((standard.sum(axis=1) ** 2).sum() - (standard**2).sum()) / max(pairs, 1))
