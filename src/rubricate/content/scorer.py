"""What every content method takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.essay import Essay, LabelledSpan
from rubricate.numeric import Bools, Floats, Ints
from rubricate.rubric import Topic
from rubricate.runtime import Progress, silent
from rubricate.text.document import Document


@dataclass(frozen=True, slots=True)
class Marks:
    """One essay's marks, with a column for each content topic."""

    score: Floats
    expected: Floats
    strength: Floats  # a row per sentence
    evidence: Bools  # a row per sentence


class ContentScorer(Protocol):
    def mark(self, documents: Sequence[Document], encoder: Encoder) -> list[Marks]:
        """Every document has at least one sentence."""


@dataclass(frozen=True)
class Lesson:
    """`essays`, `documents`, `scores` and `folds` run in step. There may be no essays."""

    topics: Sequence[Topic]
    essays: Sequence[Essay]
    documents: Sequence[Document]
    scores: Floats  # essays x topics; NaN is "not scored"
    folds: Ints
    encoder: Encoder
    language: str
    progress: Progress = silent

    def nothing_held_out(self) -> Floats:
        return np.full((2, *self.scores.shape), np.nan)


# Gives the scorer, and what each essay gets when its fold is held out: (score, expected) x essays x topics.
Method = Callable[[Lesson], tuple[ContentScorer, Floats]]


def marked_sentences(document: Document, spans: Sequence[LabelledSpan], topics: Sequence[Topic]) -> Bools:
    """Sentences x topics: whether a span of the topic overlaps the sentence, however little."""
    own = [[span for span in spans if span.label == topic.id] for topic in topics]
    return np.array([[any(map(sentence.overlaps, marks)) for marks in own] for sentence in document.spans], dtype=bool)
