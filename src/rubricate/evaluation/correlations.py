"""What people's own scores and marks say: how topics move together, and how far two annotators agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rubricate.evaluation.figures import Annotator, defined
from rubricate.insights import ENTANGLED
from rubricate.numeric import Floats
from rubricate.numeric.metrics import Moments


@dataclass(frozen=True, slots=True)
class TopicPair:
    first: str
    second: str
    essays: int
    r: float | None

    @property
    def entangled(self) -> bool:
        return self.r is not None and self.r > ENTANGLED


@dataclass(frozen=True, slots=True)
class AnnotatorAgreement:
    """Pearson r of two people's essay scores, and of their 0/1 sentence marks."""

    column: str
    essays: int
    score_r: float | None
    sentences: int
    sentence_r: float | None


def correlate_topics(topics: Sequence[str], scores: Floats) -> list[TopicPair]:
    pairs = combinations(zip(topics, scores.T, strict=True), 2)
    return [TopicPair(first, second, *_correlate(a, b)) for (first, a), (second, b) in pairs]


def compare_annotators(columns: Sequence[str], first: Annotator, second: Annotator) -> list[AnnotatorAgreement]:
    ours, theirs = (np.vstack([np.empty((0, len(columns))), *own.marks]) for own in (first, second))
    found = (
        AnnotatorAgreement(
            column, *_correlate(first.scores[:, n], second.scores[:, n]), *_correlate(ours[:, n], theirs[:, n])
        )
        for n, column in enumerate(columns)
    )
    return [own for own in found if own.essays or own.sentences]


def _correlate(first: Floats, second: Floats) -> tuple[int, float | None]:
    return int((~np.isnan(first + second)).sum()), defined(Moments.of(first, second).pearson)
