"""What the methods share: the splits of a training set, the work that all splits can use, and the shape of a method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.errors import InputError
from rubricate.numeric import Bools, Floats
from rubricate.organization.persing.neighbours import AlignmentIndex
from rubricate.organization.persing.outline import LabelSequences, outlines_of
from rubricate.scale import Scale
from rubricate.scoring import Fit, Prediction, Scorer, TrainingSet
from rubricate.text.document import Document

MOST_ESSAYS, MOST_PARAGRAPHS = 8_000, 80_000


class SharedSplits:
    """Each row of `splits` marks the essays learned from: first all of them, then all but one fold."""

    def __init__(self, training: TrainingSet) -> None:
        self.scores, self.scale, self.progress = training.scores[:, 0], training.topics[0].scale, training.progress
        self.outlines = outlines_of(training.documents)
        rests = [training.folds != fold for fold in np.unique(training.folds) if training.measured]
        enough = [rest for rest in rests if len(np.unique(self.scores[rest])) > 1]
        self.splits: Bools = np.array([np.ones(len(self.scores), dtype=bool), *enough])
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
            precedents = AlignmentIndex.of(kind, self.outlines, self.scores, self.scale)
            predictions = precedents.leave_one_out(self.outlines, self.splits, self.progress)
            self._neighbours[kind] = precedents, predictions
        return self._neighbours[kind]


class Learner(ABC):
    @abstractmethod
    def learn(self, shared: SharedSplits) -> tuple[Scorer, Floats]:
        """The scorer, and the unrounded predictions as essays x splits."""

    def __call__(self, training: TrainingSet) -> Fit:
        shared = SharedSplits(training)
        scorer, predictions = self.learn(shared)
        held_out = training.nothing_held_out()
        hidden = ~shared.splits.T
        values = predictions[hidden].tolist()
        held_out[:, hidden.any(axis=1), 0] = list(map(shared.scale.nearest, values)), values
        return Fit(scorer, held_out)


class OutlineScorer(Scorer):
    scale: Scale

    @abstractmethod
    def estimate(self, outlines: Sequence[LabelSequences]) -> Floats:
        """There is at least one outline."""

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        expected = np.clip(self.estimate(outlines_of(documents)), self.scale.min, self.scale.max)
        return [Prediction(np.array([self.scale.nearest(value)]), np.array([value])) for value in expected.tolist()]
