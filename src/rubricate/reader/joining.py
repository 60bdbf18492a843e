"""One topic of one essay, from our own prediction and the reader's judgement."""

from collections.abc import Sequence

import numpy as np

from rubricate.essay import Span
from rubricate.numeric.calibration import ConfidenceModel
from rubricate.reader.replies import Judgement
from rubricate.reader.weighting import Weighting
from rubricate.result import READER, UNSURE, ReaderOpinion
from rubricate.scale import TOLERANCE, Scale
from rubricate.scoring import TopicPrediction

MUCH = 0.25  # of the scale


def join(
    own: TopicPrediction, judgement: Judgement, weighting: Weighting, confidence: ConfidenceModel | None
) -> TopicPrediction:
    """The reader's sentences join the evidence, and gain strength by its weight."""
    if not (weight := weighting.weight):
        return own
    levels = np.array([judgement.level])
    scores, expected = weighting.joined(np.array([[own.score], [own.expected]]), levels)
    cited = np.isin(np.arange(len(own.strength)), judgement.rows) & (judgement.level > weighting.scale.min)
    chance = confidence.confidence(scores, expected).item() if confidence else own.confidence
    unsure = own.findings.caveat == UNSURE or _far_apart(weighting.scale, weighting.alone(levels).item(), own.score)
    return own._replace(
        score=scores.item(),
        expected=expected.item(),
        strength=(1 - weight) * own.strength + weight * cited,
        evidence=(own.evidence | cited) & (scores > weighting.scale.min),
        reasons={**own.reasons, READER: expected.item() - own.expected},
        confidence=min(chance, 0.5) if chance and unsure else chance,
    )


def opinion_of(
    own: TopicPrediction, judgement: Judgement, weighting: Weighting, spans: Sequence[Span]
) -> ReaderOpinion:
    score = weighting.alone(np.array([judgement.level])).item()
    return ReaderOpinion(
        level=judgement.level,
        calibrated=score,
        own=own.score,
        differs=_far_apart(weighting.scale, score, own.score),
        weight=round(weighting.weight, 3),
        evidence=tuple(spans[row] for row in judgement.rows),
        draft_comment=judgement.comment,
    )


def _far_apart(scale: Scale, one: float, other: float) -> bool:
    """By a quarter of the scale, and with a level between them if there is room for one."""
    low, high = sorted((one, other))
    skipped = len(scale.levels) <= 2 or any(low < level < high for level in scale.levels)
    return skipped and high - low >= MUCH * scale.width - TOLERANCE
