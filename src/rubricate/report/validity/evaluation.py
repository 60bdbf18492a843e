"""What an evaluation adds to the validity report."""

from collections.abc import Iterator, Mapping, Sequence

from rubricate.evaluation import tables
from rubricate.evaluation.cross_validation import MethodResult
from rubricate.evaluation.findings import Evaluation
from rubricate.evaluation.validity.tricks import ON_TRICKS
from rubricate.files import AnyPath
from rubricate.report.validity.evidence import write_validity_report
from rubricate.report.validity.sections import HeatMap, LinePlot, Section, Table


def write_evaluation_report(path: AnyPath, found: Evaluation, *, title: str) -> None:
    names = found.names
    write_validity_report(
        path,
        {names[id]: validity for id, validity in found.validity.items()},
        title=title,
        leading=[*_asked_for(found)],
        sections=[*_further(found)],
        kinds={names[column.id]: column.label for column in found.columns},
        unscored={names[column.id]: column.unscored for column in found.columns if column.unscored},
    )


def _asked_for(found: Evaluation) -> Iterator[Section]:
    """What only an option brings."""
    names = found.names
    yield from _methods(found, found.chosen)
    if sweeps := found.sweeps:
        ks = sorted({step.k for sweep in sweeps for step in sweep.steps})
        measure = "auc" if any(step.auc.value for sweep in sweeps for step in sweep.steps) else "r_max"
        lines = {own.method: [*map({s.k: getattr(s, measure).value for s in own.steps}.get, ks)] for own in sweeps}
        plot = LinePlot("The mean over topics", "k", "AUC" if measure == "auc" else "r with max", ks, lines, log_x=True)
        yield Section(
            "The number of neighbours", tables.ON_SWEEPS, [plot, *(Table(*tables.sweep_table(s)) for s in sweeps)]
        )
    if found.ablation:
        yield Section("Feature ablation", tables.ON_ABLATION, [Table(*tables.ablation_table(found.ablation))])
    if found.second_reader:
        grid = tables.reader_table(found.second_reader, names)
        yield Section("Does the second reader help?", tables.ON_READER, [Table(*grid)])
    for grid in tables.fairness_tables(found):
        explanation = f"{tables.ON_FAIRNESS} Each topic's own part, below, has every group."
        yield Section(grid.caption, explanation, [Table("", grid.header, grid.rows)])


def _methods(found: Evaluation, by_kind: Mapping[str, Sequence[MethodResult]]) -> Iterator[Section]:
    for n, (name, results) in enumerate(by_kind.items()):
        grids = [tables.method_table("Overall", results), *tables.significance_tables(results)]
        grids += tables.topic_tables(results, found.names)
        explanation = "The figures mean the same as above." if n else tables.ON_FIGURES
        yield Section(f"Methods for {name}", explanation, [Table(*grid) for grid in grids])


def _further(found: Evaluation) -> Iterator[Section]:
    names = found.names
    if curves := found.learning_curves:
        by_sizes: dict[tuple[int, ...], dict[str, list[float | None]]] = {}  # topics with gaps have sizes of their own
        for curve in curves:
            same = by_sizes.setdefault(tuple(point.scored for point in curve.points), {})
            same[names[curve.column]] = [point.qwk for point in curve.points]
        labels = ("Agreement as more essays are scored", "Scored essays learned from", "QWK")
        plots = [LinePlot(*labels, sizes, lines) for sizes, lines in by_sizes.items()]
        answers = Table("What to do", ["Topic", "Answer"], [[names[curve.column], curve.advice] for curve in curves])
        yield Section("How many more essays should I score?", tables.ON_CURVES, [answers, *plots])
    for grid in tables.trick_tables(found):
        yield Section("Do tricks pay?", ON_TRICKS, [Table(*grid)])
    yield Section("How this was measured", " ".join(found.notes))
    yield from _methods(found, {name: own for name, own in found.results.items() if name not in found.chosen})
    if pairs := found.topic_pairs:
        topics = list(dict.fromkeys(topic for pair in pairs for topic in (pair.first, pair.second)))
        r = {frozenset((pair.first, pair.second)): pair.r for pair in pairs}
        shown = [names[id] for id in topics]
        values = [[1.0 if a == b else r[frozenset((a, b))] for b in topics] for a in topics]
        yield Section(
            "Correlation between topics", tables.ON_TOPICS, [HeatMap("r of the scores", shown, shown, values)]
        )
    if found.annotators:
        yield Section(
            "Agreement between annotators",
            tables.ON_ANNOTATORS,
            [Table(*tables.annotator_table(found.annotators, names))],
        )
