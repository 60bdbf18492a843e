"""What an evaluation adds to the validity report."""

from collections.abc import Iterator

from rubricate.evaluation import tables
from rubricate.evaluation.findings import Evaluation
from rubricate.report.validity.sections import HeatMap, LinePlot, Section, Table


def evaluation_sections(found: Evaluation) -> Iterator[Section]:
    if curves := found.learning_curves:
        by_sizes: dict[tuple[int, ...], dict[str, list[float | None]]] = {}  # topics with gaps have sizes of their own
        for curve in curves:
            by_sizes.setdefault(tuple(p.scored for p in curve.points), {})[curve.column] = [p.qwk for p in curve.points]
        labels = ("Agreement as more essays are scored", "Scored essays learned from", "QWK")
        plots = [LinePlot(*labels, sizes, lines) for sizes, lines in by_sizes.items()]
        answers = Table("What to do", ["Topic", "Answer"], [[curve.column, curve.advice] for curve in curves])
        yield Section("How many more essays should I score?", tables.ON_CURVES, [answers, *plots])
    yield Section("How this was measured", " ".join(found.notes))
    for heading, results in (("Content methods", found.content), ("Organization methods", found.organization)):
        if results:
            grids = [tables.method_table("Overall", results), *tables.significance_tables(results)]
            yield Section(heading, tables.ON_FIGURES, [Table(*grid) for grid in grids + tables.topic_tables(results)])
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
    if pairs := found.topic_pairs:
        topics = list(dict.fromkeys(topic for pair in pairs for topic in (pair.first, pair.second)))
        r = {frozenset((pair.first, pair.second)): pair.r for pair in pairs}
        values = [[1.0 if a == b else r[frozenset((a, b))] for b in topics] for a in topics]
        yield Section(
            "Correlation between topics", tables.ON_TOPICS, [HeatMap("r of the scores", topics, topics, values)]
        )
    if found.annotators:
        yield Section(
            "Agreement between annotators", tables.ON_ANNOTATORS, [Table(*tables.annotator_table(found.annotators))]
        )
