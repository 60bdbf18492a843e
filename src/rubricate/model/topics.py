"""The content half of a model: from documents to each topic's result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.content.pooled.model import PooledMil
from rubricate.content.scorer import ContentScorer, Marks
from rubricate.encoders.encoder import Encoder
from rubricate.essay import LabelledSpan
from rubricate.model.credit import barred, mark_without
from rubricate.numeric import Bools, Floats
from rubricate.numeric.calibration import ConfidenceModel
from rubricate.result import DECIMALS, TopicResult
from rubricate.rubric import Rubric
from rubricate.screening.misconceptions import WrongClaim, find_misconceptions
from rubricate.text.document import Document


@dataclass(frozen=True, slots=True)
class Marked:
    topics: dict[str, TopicResult]
    strength: Floats  # sentences x content topics


@dataclass(frozen=True)
class TopicMarker:
    """`provisional` names the topics that it scores without the teacher's scores."""

    scorer: ContentScorer
    doubts: tuple[ConfidenceModel, ...]
    provisional: tuple[str, ...]

    def mark(
        self, rubric: Rubric, documents: Sequence[Document], voids: Sequence[Bools], encoder: Encoder
    ) -> list[Marked]:
        marks, slips = mark_fairly(self.scorer, rubric, documents, voids, encoder)
        scores, expected = np.array([own.score for own in marks]), np.array([own.expected for own in marks])
        confidence = np.column_stack([d.confidence(scores[:, n], expected[:, n]) for n, d in enumerate(self.doubts)])
        return [self._marked(rubric, *parts) for parts in zip(documents, marks, slips, confidence, strict=True)]

    def _marked(
        self, rubric: Rubric, document: Document, marks: Marks, slips: Sequence[WrongClaim], confidence: Floats
    ) -> Marked:
        spans = document.spans
        topics = {
            topic.id: TopicResult(
                float(marks.score[n]),
                round(float(marks.expected[n]), DECIMALS),
                topic.id in self.provisional,
                tuple(spans[row] for row in np.flatnonzero(marks.evidence[:, n])),
                round(float(confidence[n]), DECIMALS),
                tuple(
                    LabelledSpan(spans[slip.sentence].start, spans[slip.sentence].end, slip.misconception)
                    for slip in slips
                    if slip.topic == n
                ),
            )
            for n, topic in enumerate(rubric.content_topics)
        }
        return Marked(topics, marks.strength)


def mark_fairly(
    scorer: ContentScorer, rubric: Rubric, documents: Sequence[Document], voids: Sequence[Bools], encoder: Encoder
) -> tuple[list[Marks], list[tuple[WrongClaim, ...]]]:
    """The default model withholds credit from gaming and misconceptions. The paper's keep their own definitions."""
    if not isinstance(scorer, PooledMil):
        return scorer.mark(documents, encoder), [()] * len(documents)
    topics = rubric.content_topics
    found = zip(find_misconceptions(rubric, documents, encoder), voids, strict=True)
    slips = [tuple(slip for slip in own if not void[slip.sentence]) for own, void in found]
    bars = [barred(void, own, len(topics)) for void, own in zip(voids, slips, strict=True)]
    return mark_without(scorer, topics, documents, bars, encoder), slips
