"""The scored sentences that lie behind a strength."""

from dataclasses import dataclass

import numpy as np

from rubricate.content.hellman.examples import Sample
from rubricate.content.hellman.fallback import Patched
from rubricate.content.hellman.knn import Knn
from rubricate.content.scorer import ContentScorer
from rubricate.errors import InputError
from rubricate.result import DECIMALS


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A training sentence, the essay that it came from, that essay's score for the topic, and its cosine."""

    text: str
    essay: str
    score: float
    similarity: float


def nearest(scorer: ContentScorer | None, sentence: Sample, topic: int, count: int) -> list[Neighbour]:
    """The nearest first. A sentence with no known word has none."""
    knn = scorer.learned if isinstance(scorer, Patched) else scorer
    if not isinstance(knn, Knn) or not knn.texts:
        raise InputError("This model keeps no scored sentences. Train one on scored essays with `--content knn-mil`.")
    labels, scale = knn.index.labels[:, topic], knn.lines[topic].rounding.scale
    if not len(voters := np.flatnonzero(~np.isnan(labels))):
        raise InputError("This topic is scored from the rubric's wording. Score some essays for it, and train again.")
    if (cosines := knn.index.cosines(sentence)) is None:
        return []
    return [
        Neighbour(
            knn.texts[knn.index.rows[n]],
            knn.essays[knn.index.rows[n]],
            scale.nearest(float(scale.min + scale.width * labels[n])),
            round(min(float(cosines[n]), 1), DECIMALS),
        )
        for n in voters[np.argsort(-cosines[voters], kind="stable")[:count]]
    ]
