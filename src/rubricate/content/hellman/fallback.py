"""A topic that a method can learn nothing about is scored from the rubric's wording, as the default model does it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from rubricate.content.pooled.model import PooledMil
from rubricate.content.scorer import ContentScorer, Lesson, Marks
from rubricate.encoders.encoder import Encoder
from rubricate.numeric import Bools, Floats
from rubricate.text.document import Document


@dataclass(frozen=True)
class Patched:
    """`learned` scores the topics that are `taught`, and `wording` the others."""

    learned: ContentScorer | None
    wording: PooledMil
    taught: Bools

    def mark(self, documents: Sequence[Document], encoder: Encoder) -> list[Marks]:
        worded = self.wording.mark(documents, encoder)
        if self.learned is None:
            return worded
        return [
            Marks(*(np.where(self.taught, getattr(own, f.name), getattr(other, f.name)) for f in fields(Marks)))
            for own, other in zip(self.learned.mark(documents, encoder), worded, strict=True)
        ]


def with_fallback(
    lesson: Lesson, taught: Bools, learn: Callable[[], tuple[ContentScorer, Floats]]
) -> tuple[ContentScorer, Floats]:
    if taught.all():
        return learn()
    unknown = np.full_like(lesson.scores, np.nan)
    learned, held_out = learn() if taught.any() else (None, lesson.nothing_held_out())
    unmarked = [replace(essay, spans=None) for essay in lesson.essays]
    wording, _ = PooledMil.fit(replace(lesson, essays=unmarked, scores=unknown))
    if not np.isnan(lesson.scores[:, ~taught]).all():
        worded = wording.mark(lesson.documents, lesson.encoder)
        held_out = np.where(taught, held_out, [[own.score for own in worded], [own.expected for own in worded]])
    return Patched(learned, wording, taught), held_out
