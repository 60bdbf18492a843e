"""One kind of topic, with the answers and the splits that all methods share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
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
from rubricate.evaluation.validity import Validity
from rubricate.evaluation.workers import Workers
from rubricate.grading.trust import FEWEST_TO_MEASURE
from rubricate.kinds import SKILL
from rubricate.numeric import Bools, Floats, Ints
from rubricate.rubric import ORGANIZATION, Topic
from rubricate.runtime import Progress
from rubricate.scoring import Corpus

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
    kind: str
    columns: Sequence[str]
    annotators: tuple[Annotator, Annotator]
    splitting: Splitting
    splits: Sequence[Split]
    units: Ints
    judged: Bools
    progress: Progress
    workers: Workers

    def run(self, label: str, candidate: Callable[[Split], Found], splits: Sequence[Split] = ()) -> list[Found]:
        """Other `splits` are for a candidate that has been run on its own."""
        warm, splits, parts = bool(splits), splits or self.splits, []
        self.progress(label, 0, len(splits))
        for part in self.workers.map(candidate, splits, warm):
            parts.append(part)
            self.progress(label, len(parts), len(splits))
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

    def learning_curves(
        self, candidate: Candidate, parts: Sequence[Predictions], validity: Mapping[str, Validity]
    ) -> list[Curve]:
        """For the columns with a `validity`. `parts` are the candidate's predictions with all the training essays."""
        splits = self.splits if self.splitting.pooled else self.splits[:FOLDS]
        smaller = thinned(splits, self.judged, self.splitting.seed, self.splitting.pooled)
        found = iter(self.run(f"Learning curve of {self.kind}", candidate, list(chain(*smaller))) if smaller else ())
        stages = [list(islice(found, len(own))) for own in smaller]
        scored = ~np.isnan(self.annotators[0].scores)
        points: list[list[Point]] = [[] for _ in self.columns]
        for own, stage in zip([*smaller, splits], [*stages, parts[: len(splits)]], strict=True):
            sizes, measured = np.mean([scored[split.train].sum(axis=0) for split in own], axis=0), self.measure(stage)
            for n, size in enumerate(sizes.tolist()):
                points[n].append(Point(round(size), summarize(measured[:, [n]], ["qwk"])["qwk"].value))
        columns = zip(self.columns, points, scored.sum(axis=0).tolist(), strict=True)
        return [advise(column, own, count, validity[column]) for column, own, count in columns if column in validity]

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
        if self.kind == ORGANIZATION:
            return [significance.paired_t_test(trials[0], other) for other in trials[1:]]
        first, *others = (significance.resample(trial, self.units, self.splitting.seed) for trial in trials)
        return [significance.bootstrap_test(first, other, annotator.measures) for other in others]


def set_validations(
    corpus: Corpus, splitting: Splitting, kinds: Sequence[str], workers: Workers
) -> list[CrossValidation]:
    """One for each kind that has enough scored essays."""
    topics = {kind: corpus.rubric.kinds[kind] for kind in kinds}
    annotators = {kind: _annotators(corpus, own) for kind, own in topics.items()}
    judged = {kind: first.judged for kind, (first, _) in annotators.items()}
    columns = {kind: [topic.id for topic in own] for kind, own in topics.items()}
    if (most := max(own.sum() for own in judged.values())) < FEWEST_TO_MEASURE:
        raise InputError(
            f"There are too few scored essays to evaluate: {most}, where {FEWEST_TO_MEASURE} is the least and 30 give "
            f"a first idea. Score more, in the columns {', '.join(chain(*columns.values()))}."
        )
    units = splitting.units(corpus.essays, corpus.documents)
    splits = splitting.split(corpus.essays, units, np.any(list(judged.values()), axis=0), corpus.notify)
    return [
        CrossValidation(kind, columns[kind], annotators[kind], splitting, splits, units, own, corpus.progress, workers)
        for kind, own in judged.items()
        if own.sum() >= FEWEST_TO_MEASURE
    ]


def _annotators(corpus: Corpus, topics: Sequence[Topic]) -> tuple[Annotator, Annotator]:
    ids = {topic.id for topic in topics if topic.nature.kind != SKILL}  # no span shows a quality of the whole text
    markable = any(span.label in ids for e in corpus.essays for span in chain(e.spans or (), e.second_spans or ()))

    def annotator(own: Corpus) -> Annotator:
        pairs = zip(own.essays, own.documents, strict=True)
        return Annotator(own.score_table(topics), [sentence_marks(d, e.spans, topics) for e, d in pairs if markable])

    seconds = [replace(essay, scores=essay.second_scores, spans=essay.second_spans) for essay in corpus.essays]
    return annotator(corpus), annotator(replace(corpus, essays=seconds))
