"""One half of the rubric, content or organization, with the answers and the splits that all methods share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from rubricate.errors import InputError
from rubricate.evaluation import significance
from rubricate.evaluation.curve import Curve, Point, advise, thinned
from rubricate.evaluation.figures import (
    Annotator,
    Figure,
    Predictions,
    Trial,
    measure_splits,
    sentence_marks,
    summarize,
)
from rubricate.evaluation.significance import Difference
from rubricate.evaluation.splits import FOLDS, Split, Splitting
from rubricate.model.learning import Course
from rubricate.model.trust import FEWEST_TO_MEASURE
from rubricate.numeric import Bools, Floats, Ints
from rubricate.rubric import ORGANIZATION, Topic
from rubricate.runtime import Progress

Found = TypeVar("Found")
Candidate = Callable[[Split], Predictions]


@dataclass(frozen=True, slots=True)
class MethodResult:
    """How one method did against one annotator: 1 is the one that it learned from, 2 the second."""

    method: str
    annotator: int
    mean: Mapping[str, Figure]
    columns: Mapping[str, Mapping[str, Figure]]
    against_first: Sequence[Difference] = ()


@dataclass(frozen=True)
class CrossValidation:
    columns: Sequence[str]
    annotators: tuple[Annotator, Annotator]
    splitting: Splitting
    splits: Sequence[Split]
    units: Ints
    judged: Bools
    progress: Progress

    def run(self, stage: str, candidate: Callable[[Split], Found], splits: Sequence[Split] = ()) -> list[Found]:
        splits, parts = splits or self.splits, []
        for done, split in enumerate(splits):
            self.progress(stage, done, len(splits))
            parts.append(candidate(split))
        self.progress(stage, len(splits), len(splits))
        return parts

    def measure(self, parts: Sequence[Predictions], annotator: int = 1) -> Floats:
        return measure_splits(parts, self.annotators[annotator - 1], self.splitting.pooled)

    def result(self, method: str, parts: Sequence[Predictions], annotator: int = 1) -> MethodResult:
        measured, measures = self.measure(parts, annotator), self.annotators[annotator - 1].measures
        columns = {column: summarize(measured[:, [n]], measures) for n, column in enumerate(self.columns)}
        return MethodResult(method, annotator, summarize(measured, measures), columns)

    def compare(self, methods: Mapping[str, Sequence[Predictions]]) -> list[MethodResult]:
        """Each method against each annotator. The differences from the first method are tested on the first."""
        tests = [(), *self._tests(list(methods.values()))]
        first = [
            replace(self.result(method, parts), against_first=own)
            for (method, parts), own in zip(methods.items(), tests, strict=True)
        ]
        return first + [self.result(*method, 2) for method in methods.items() if self.annotators[1].measures]

    def learning_curves(self, candidate: Candidate, parts: Sequence[Predictions]) -> list[Curve]:
        """`parts` are the candidate's predictions with all the training essays."""
        splits = self.splits if self.splitting.pooled else self.splits[:FOLDS]
        smaller = thinned(splits, self.judged, self.splitting.seed)
        stages = [
            self.run(f"Learning curve of {self.half}, point {n}", candidate, own) for n, own in enumerate(smaller, 1)
        ]
        scored = ~np.isnan(self.annotators[0].scores)
        points: list[list[Point]] = [[] for _ in self.columns]
        for own, stage in zip([*smaller, splits], [*stages, parts[: len(splits)]], strict=True):
            sizes, measured = np.mean([scored[split.train].sum(axis=0) for split in own], axis=0), self.measure(stage)
            for n, size in enumerate(sizes.tolist()):
                points[n].append(Point(round(size), summarize(measured[:, [n]], ["qwk"])["qwk"].value))
        return list(map(advise, self.columns, points, scored.sum(axis=0).tolist()))

    @property
    def half(self) -> str:
        return ORGANIZATION if ORGANIZATION in self.columns else "content"

    def _tests(self, methods: Sequence[Sequence[Predictions]]) -> list[list[Difference]]:
        if len(methods) < 2:
            return []
        annotator = self.annotators[0]
        if not self.splitting.pooled:
            ratio = float(
                np.mean(
                    [self.judged[split.test].sum() / max(self.judged[split.train].sum(), 1) for split in self.splits]
                )
            )
            first, *others = map(self.measure, methods)
            return [significance.corrected_t_test(first, other, annotator.measures, ratio) for other in others]
        trials = [Trial(Predictions.pool(parts), annotator) for parts in methods]
        if self.half == ORGANIZATION:
            return [significance.paired_t_test(trials[0], other) for other in trials[1:]]
        first, *others = (significance.resample(trial, self.units, self.splitting.seed) for trial in trials)
        return [significance.bootstrap_test(first, other, annotator.measures) for other in others]


def set_validations(
    course: Course, splitting: Splitting, content: bool, organization: bool
) -> list[CrossValidation | None]:
    """The validations in content and in organization. One that is not wanted, or has too few essays, is None."""
    topics = course.rubric.content_topics if content else ()
    columns = ([topic.id for topic in topics], [ORGANIZATION] if organization else [])
    annotators = (_annotators(course, columns[0], topics), _annotators(course, columns[1], ()))
    judged = [first.judged for first, _ in annotators]
    if (most := max(own.sum() for own in judged)) < FEWEST_TO_MEASURE:
        raise InputError(
            f"There are too few scored essays to evaluate: {most}, where {FEWEST_TO_MEASURE} is the least and 30 give "
            f"a first idea. Score more, in the columns {', '.join(columns[0] + columns[1])}."
        )
    units = splitting.units(course.essays, course.documents)
    splits = splitting.split(course.essays, units, judged[0] | judged[1])
    return [
        CrossValidation(names, pair, splitting, splits, units, own, course.progress)
        if own.sum() >= FEWEST_TO_MEASURE
        else None
        for names, pair, own in zip(columns, annotators, judged, strict=True)
    ]


def _annotators(course: Course, columns: Sequence[str], topics: Sequence[Topic]) -> tuple[Annotator, Annotator]:
    def annotator(own: Course) -> Annotator:
        pairs = zip(own.essays, own.documents, strict=True)
        return Annotator(own.scores(columns), [sentence_marks(d, essay.spans, topics) for essay, d in pairs if topics])

    seconds = [replace(essay, scores=essay.second_scores, spans=essay.second_spans) for essay in course.essays]
    return annotator(course), annotator(replace(course, essays=seconds))
