"""All that an evaluation found, and what a reader must know about how. Its JSON has the same names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from rubricate.evaluation.ablation import Ablation
from rubricate.evaluation.columns import ScoreColumn
from rubricate.evaluation.correlations import AnnotatorAgreement, TopicPair
from rubricate.evaluation.cross_validation import MethodResult
from rubricate.evaluation.curve import Curve
from rubricate.evaluation.splits import FOLDS, Splitting
from rubricate.evaluation.sweep import Sweep
from rubricate.evaluation.validity import Validity
from rubricate.insights import ENTANGLED
from rubricate.kinds import CONTENT, MOVE, SKILL, Nature
from rubricate.methods import DEFAULT, ORGANIZATION
from rubricate.result import ReaderAgreement

RESULTS = {CONTENT: "content", MOVE: "moves", SKILL: "skills", ORGANIZATION: "organization"}  # each kind's field


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`validity` and `learning_curves` are of a model trained with each kind's first method, which may switch a topic's
    kind. `content`, `moves`, `skills` and `organization` are each method's own figures, on the topics of its kind.
    """

    essays: int
    splitting: Splitting
    notes: Sequence[str] = ()
    columns: Sequence[ScoreColumn] = ()
    validity: Mapping[str, Validity] = field(default_factory=dict)
    learning_curves: Sequence[Curve] = ()
    learned_spans: bool | None = None  # by the default content method; None without it, or without spans
    content: Sequence[MethodResult] = ()
    moves: Sequence[MethodResult] = ()
    skills: Sequence[MethodResult] = ()
    organization: Sequence[MethodResult] = ()
    sweeps: Sequence[Sweep] = ()
    ablation: Sequence[Ablation] = ()
    topic_pairs: Sequence[TopicPair] = ()
    annotators: Sequence[AnnotatorAgreement] = ()
    second_reader: Mapping[str, ReaderAgreement] = field(default_factory=dict)  # with one, `validity` is of both

    @property
    def results(self) -> dict[str, Sequence[MethodResult]]:
        """By the name of their field, for the kinds that were evaluated."""
        return {name: own for name in RESULTS.values() if (own := getattr(self, name))}

    @property
    def chosen(self) -> dict[str, Sequence[MethodResult]]:
        """The same, for the kinds that were given a method other than the default."""
        return {name: own for name, own in self.results.items() if any(row.method != DEFAULT for row in own)}

    @property
    def names(self) -> dict[str, str]:
        """What to call each column, by id. No two are the same."""
        uses = Counter(column.name for column in self.columns)
        return {own.id: own.name if uses[own.name] == 1 else f"{own.name} ({own.id})" for own in self.columns}

    def with_results(self, kind: str, results: Sequence[MethodResult]) -> Self:
        change: dict[str, Any] = {RESULTS[kind]: results}
        return replace(self, **change)


def explain(found: Evaluation, splits: int, idle: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """`idle` are the methods that were asked for and had nothing to score, by kind."""
    yield from _on_splits(found.splitting, found.essays)
    yield from _on_methods(found, idle)
    if found.second_reader:
        yield (
            "The verdicts are on rubricate and the second reader together, and leave out the reader's examples. The "
            "methods' figures, and any tricks and learning curves, are rubricate's alone."
        )
    names, content = found.names, {column.id for column in found.columns if column.kind == CONTENT}
    for column in found.columns:
        if column.switched_to:
            yield (
                f"In {column.switched} of {splits} splits, the scores switched {names[column.id]} to "
                f"{Nature(column.switched_to).label}, as they may in training. Its verdict and curve follow that, but "
                "the methods' figures do not."
            )
    if found.learned_spans:
        yield "The default content method learned from the training essays' marked spans as well as their scores."
    elif found.learned_spans is not None:
        yield "The default content method learned from essay scores alone, and saw no marked spans."
    entangled = (pair for pair in found.topic_pairs if pair.entangled and {pair.first, pair.second} <= content)
    if pairs := "; ".join(f"{names[pair.first]} and {names[pair.second]}" for pair in entangled):
        yield f"These topics' scores correlate above {ENTANGLED}, so their evidence may be mixed up: {pairs}."
    for sweep in found.sweeps:
        if not sweep.steps:
            yield f"There are too few training sentences to sweep k for {sweep.method}."


def _on_methods(found: Evaluation, idle: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for kind, methods in sorted(idle.items()):
        lacking = "content topic" if kind == CONTENT else "organization scale"
        yield f"The rubric has no {lacking}, so there was nothing for {' or '.join(methods)} to score."
    for name, results in found.results.items():
        if len({own.method for own in results}) > 1:
            yield f"The verdicts on {name} are for the method {results[0].method}."
    for result in found.content:
        blank = (id for id, own in result.columns.items() if all(figure.value is None for figure in own.values()))
        if result.annotator == 1 and (ids := [id for id in blank if id in found.validity and found.validity[id].n]):
            yield (
                f"{result.method} had nothing to learn from for {', '.join(found.names[id] for id in ids)}, and "
                "has no figures there. A model trained with it would fall back on the rubric's wording."
            )


def _on_splits(splitting: Splitting, essays: int) -> Iterator[str]:
    if splitting.splits:
        yield (
            f"Of {essays:,} essays, 20% of the scored ones were held out at random, {splitting.splits} times (seed "
            f"{splitting.seed}). The methods' figures are means ± standard deviations over the splits. The verdicts "
            f"use each essay's first held-out score, and any learning curve up to {FOLDS} of the splits."
        )
    else:
        drawn = f"{splitting.folds or FOLDS} random folds (seed {splitting.seed})"
        folds = f"the folds of the column '{splitting.fold_column}'" if splitting.fold_column else drawn
        yield f"There are {essays:,} essays. Each scored essay was held out once, in {folds}. Figures pool the folds."
    groups = f", nor from any with the same '{splitting.group_by}'" if splitting.group_by else ""
    yield f"No model learned from an essay that it scored, or from a copy of it{groups}."
