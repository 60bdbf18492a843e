"""What the methods share: the splits of a lesson, the work that all splits can use, and the shape of a method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from rubricate.errors import InputError
from rubricate.numeric import Bools, Floats
from rubricate.organization.persing.neighbours import AlignmentIndex
from rubricate.organization.persing.outline import LabelSequences, outlines_of
from rubricate.organization.scorer import Estimate, Lesson, OrganizationScorer
from rubricate.organization.structure import Structure
from rubricate.scale import Scale
from rubricate.text.document import Document

MOST_ESSAYS, MOST_PARAGRAPHS = 8_000, 80_000


class SharedSplits:
    """Each row of `splits` marks the essays learned from: first all of them, then all but one fold."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.outlines = outlines_of(lesson.documents, lesson.structures)
        rests = [] if lesson.folds is None else [lesson.folds != fold for fold in np.unique(lesson.folds)]
        enough = [rest for rest in rests if len(np.unique(lesson.scores[rest])) > 1]
        self.splits: Bools = np.array([np.ones(len(lesson.scores), dtype=bool), *enough])
        self._neighbours: dict[str, tuple[AlignmentIndex, Floats]] = {}

    def check_size(self) -> None:
        essays, paragraphs = len(self.outlines), sum(len(outline.paragraphs) for outline in self.outlines)
        if essays > MOST_ESSAYS or paragraphs > MOST_PARAGRAPHS:
            raise InputError(
                f"This organization method compares every essay with every other, so it learns from at most "
                f"{MOST_ESSAYS:,} essays and {MOST_PARAGRAPHS:,} paragraphs, but there are {essays:,} essays and "
                f"{paragraphs:,} paragraphs. Train on a sample, or use the default method."
            )

    def neighbours(self, kind: str) -> tuple[AlignmentIndex, Floats]:
        """The precedents, and the leave-one-out predictions as essays x splits x variants."""
        if kind not in self._neighbours:
            precedents = AlignmentIndex.of(kind, self.outlines, self.lesson.scores, self.lesson.scale)
            predictions = precedents.leave_one_out(self.outlines, self.splits, self.lesson.progress)
            self._neighbours[kind] = precedents, predictions
        return self._neighbours[kind]


class Learner(ABC):
    """A Method."""

    @abstractmethod
    def learn(self, shared: SharedSplits) -> tuple[OrganizationScorer, Floats]:
        """The scorer, and the unrounded predictions as essays x splits."""

    def __call__(self, lesson: Lesson) -> tuple[OrganizationScorer, Floats]:
        shared = SharedSplits(lesson)
        scorer, predictions = self.learn(shared)
        held_out = np.full(len(lesson.scores), np.nan)
        hidden = ~shared.splits.T
        held_out[hidden.any(axis=1)] = [lesson.scale.nearest(value) for value in predictions[hidden].tolist()]
        return scorer, held_out


class OutlineScorer(ABC):
    """An OrganizationScorer."""

    scale: Scale

    @abstractmethod
    def predict(self, outlines: Sequence[LabelSequences]) -> Floats:
        """There is at least one outline."""

    def estimate(self, documents: Sequence[Document], structures: Sequence[Structure]) -> list[Estimate]:
        if not documents:
            return []
        expected = np.clip(self.predict(outlines_of(documents, structures)), self.scale.min, self.scale.max)
        return [Estimate(self.scale.nearest(value), value) for value in expected.tolist()]
