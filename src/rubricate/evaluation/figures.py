"""Both papers' measures of held-out predictions. NaN is "undefined" in arrays, and None in records."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from rubricate.essay import LabelledSpan
from rubricate.numeric import Bools, Floats, Ints
from rubricate.numeric.metrics import Moments, auc_of_ranks, rank
from rubricate.rubric import Topic
from rubricate.scoring import marked_sentences
from rubricate.text.document import Document

MEASURES = ("r", "qwk", "S1", "S2", "S3", "auc")
LOSSES = ("S1", "S2", "S3")


@dataclass(frozen=True, slots=True)
class Figure:
    """`sd` is over random splits. `skipped` counts the splits or topics where the measure was undefined."""

    value: float | None
    sd: float | None = None
    skipped: int = 0

    @classmethod
    def of(cls, values: Floats, skipped: int | None = None) -> Self:
        known = values[~np.isnan(values)]
        return cls(
            float(known.mean()) if len(known) else None,
            float(known.std(ddof=1)) if len(known) > 1 else None,
            len(values) - len(known) if skipped is None else skipped,
        )


@dataclass(frozen=True)
class Predictions:
    """A row for each of `essays`, and a column for each score. `strength` has a row for each of their sentences."""

    essays: Ints
    score: Floats
    expected: Floats
    strength: Floats | None = None

    @classmethod
    def pool(cls, parts: Sequence[Self]) -> Self:
        strengths = [part.strength for part in parts if part.strength is not None]
        return cls(
            np.concatenate([part.essays for part in parts]),
            np.vstack([part.score for part in parts]),
            np.vstack([part.expected for part in parts]),
            np.vstack(strengths) if strengths else None,
        )


@dataclass(frozen=True)
class Annotator:
    """One person's scores as essays x columns, and each essay's 0/1 marks as sentences x columns. NaN is not given."""

    scores: Floats
    marks: Sequence[Floats] = ()

    @property
    def judged(self) -> Bools:
        """Whether each essay has a score, or was marked."""
        marked = np.array([not np.isnan(own).all() for own in self.marks]) if self.marks else False
        return np.asarray(~np.isnan(self.scores).all(axis=1) | marked)

    @cached_property
    def has_marks(self) -> bool:
        return any(not np.isnan(own).all() for own in self.marks)

    @property
    def measures(self) -> tuple[str, ...]:
        """Those that this person's work allows."""
        scored = not np.isnan(self.scores).all()
        return tuple(name for name in MEASURES if (self.has_marks if name == "auc" else scored))


def sentence_marks(document: Document, spans: Sequence[LabelledSpan] | None, topics: Sequence[Topic]) -> Floats:
    if spans is None:
        return np.full((len(document), len(topics)), np.nan)
    return marked_sentences(document, spans, topics).astype(float)


class Trial:
    """Predictions beside one annotator's answers, ready to be measured on any resample of the essays."""

    def __init__(self, predictions: Predictions, annotator: Annotator) -> None:
        self.predictions, self.human = predictions, annotator.scores[predictions.essays]
        self.known = ~np.isnan(self.human + predictions.expected)
        self.losses = [self._losses(n) for n in range(self.human.shape[1])]
        self.sentences: list[tuple[Ints, Floats, Ints]] = []
        if predictions.strength is not None and annotator.has_marks:
            marks = [annotator.marks[n] for n in predictions.essays]
            owner = np.repeat(np.arange(len(marks)), list(map(len, marks)))
            for marked, strength in zip(np.vstack(marks).T, predictions.strength.T, strict=True):
                known = ~np.isnan(marked + strength)
                self.sentences.append((owner[known], marked[known], rank(strength[known])))

    def _losses(self, column: int) -> Floats:
        """S1, S2 and S3 of each essay. Only S1 uses the rounded score."""
        human = self.human[:, column]
        error = self.predictions.expected[:, column] - human
        wrong = ~np.isclose(self.predictions.score[:, column], human)
        return np.where(self.known[:, [column]], np.column_stack([wrong, np.abs(error), error**2]), np.nan)

    def measure(self, counts: Ints | None = None) -> Floats:
        """Columns x MEASURES, with each essay taken `counts` times."""
        counts = np.ones(len(self.human), dtype=int) if counts is None else counts
        figures = np.full((self.human.shape[1], len(MEASURES)), np.nan)
        for n, own in enumerate(figures):
            if len(rows := np.repeat(np.arange(len(counts)), counts * self.known[:, n])):
                human = self.human[rows, n]
                own[0] = Moments.of(human, self.predictions.expected[rows, n]).pearson
                own[1] = Moments.of(human, self.predictions.score[rows, n]).qwk if np.ptp(human) else None
                own[2:5] = self.losses[n][rows].mean(axis=0)
        for own, (owner, marked, ranks) in zip(figures, self.sentences, strict=False):
            own[5] = auc_of_ranks(marked, ranks, counts[owner])
        return figures


def measure_splits(parts: Sequence[Predictions], annotator: Annotator, pooled: bool) -> Floats:
    """Splits x columns x MEASURES. Pooled folds count as one split."""
    return np.array([Trial(own, annotator).measure() for own in ([Predictions.pool(parts)] if pooled else parts)])


def summarize(measured: Floats, measures: Sequence[str]) -> dict[str, Figure]:
    """Of splits x columns x MEASURES: the mean over the columns, then over the splits."""
    chosen = {name: measured[..., MEASURES.index(name)] for name in measures}
    return {name: Figure.of(known_mean(own, axis=1), int(np.isnan(own).sum())) for name, own in chosen.items()}


def known_mean(values: Floats, axis: int) -> Floats:
    count = (~np.isnan(values)).sum(axis=axis)
    return np.where(count, np.nansum(values, axis=axis) / np.maximum(count, 1), np.nan)


def defined(value: Floats) -> float | None:
    return None if np.isnan(value) else float(value)
