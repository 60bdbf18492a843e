"""An evaluation's findings as tables of text, for a page, a terminal or Markdown."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rubricate.evaluation.ablation import Ablation
from rubricate.evaluation.correlations import AnnotatorAgreement
from rubricate.evaluation.cross_validation import MethodResult
from rubricate.evaluation.figures import LOSSES, MEASURES, Figure
from rubricate.evaluation.findings import Evaluation
from rubricate.evaluation.significance import Difference
from rubricate.evaluation.sweep import Sweep
from rubricate.evaluation.validity.checks import written
from rubricate.evaluation.validity.fairness import Fairness
from rubricate.evaluation.validity.tricks import TRICKS, Trick
from rubricate.evaluation.validity.verdict import Conclusion, on_fairness
from rubricate.methods import ORGANIZATION
from rubricate.result import ReaderAgreement

NAMES = {name: name for name in MEASURES} | {"qwk": "QWK", "auc": "AUC"}

ON_CURVES = (
    "The model was trained again on fewer of your scores. QWK is agreement beyond chance: 0 is guessing and 1 is "
    "perfect. Anything beyond the last point is an estimate, and a rough one with a single class."
)
ON_FIGURES = (
    "r is the correlation of the unrounded scores with the person's, and QWK the agreement of the rounded ones. AUC is "
    "how well the strengths rank marked sentences. S1 is the share of wrong scores, S2 the mean error and S3 the mean "
    "squared error: for these, lower is better. A figure is undefined, and skipped, where a topic's scores or marks "
    "do not vary in a split. No p is corrected for the number of comparisons."
)
ON_SWEEPS = (
    "These figures are from the test essays, as in the paper, so the best of them flatters the method. Without a k "
    "of its own, a method chooses one inside training. A k above half the training sentences is left out. "
    "AUC is undefined without marked spans."
)
ON_READER = (
    "The reader's levels were first moved to your standard. Its figure covers the essays for which it gave a level "
    "with evidence. The essays that it was shown as examples are left out. Its weight is its share in the score."
)
ON_FAIRNESS = (
    "DSM is negative where the machine places a group lower among all students than the rater does. A small p says "
    "that the groups differ in the machine's accuracy (OSA), in its scores (OSD), or in its scores at the same human "
    "score (CSD). The verdicts rest on DSM, and no p is corrected for the number of tests."
)
ON_ABLATION = "Each round drops each remaining feature group in turn, and keeps what has the least squared error (S3)."
ON_TOPICS = (
    "These are the rater's own scores. Where two content topics correlate above 0.8, scores alone cannot tell which "
    "sentences belong to which."
)
ON_ANNOTATORS = "A figure is undefined where nothing was done twice, or where one person's scores or marks do not vary."


class TextTable(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def number(value: float | None, sign: str = "") -> str:
    return "undefined" if value is None else written(value, sign=sign)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p)


def figure(found: Figure | None) -> str:
    if found is None or found.value is None:
        return "undefined"
    spread = "" if found.sd is None else f" ± {found.sd:.3f}"
    return number(found.value) + spread + (f" ({found.skipped} skipped)" if found.skipped else "")


def verdict_table(found: Evaluation) -> TextTable:
    advice, rows = {curve.column: curve.advice for curve in found.learning_curves}, []
    for column in found.columns:
        cells = ["-", "-", "-", f"Not evaluated. {column.unscored}"]
        if own := found.validity.get(column.id):
            by_length = own.length_baseline.qwk.value if own.length_baseline else None
            cells = [str(own.n), number(own.rounded.qwk.value), number(by_length), _verdict(own.verdict)]
        rows.append([found.names[column.id], column.label, *cells, advice.get(column.id, "")])
    header = ["Topic", "Kind", "Tested", "QWK, rounded", "Length alone", "Verdict", "More essays?" if advice else ""]
    return TextTable("How well it agrees with you, on essays that it had not learned from", header, rows)


def reader_table(measured: Mapping[str, ReaderAgreement], names: Mapping[str, str]) -> TextTable:
    rows = [
        [
            name,
            f"{found.reader.scored} of {found.both.scored}",
            *("-" if own.qwk is None else number(own.qwk) for own in (found.own, found.reader, found.both)),
            f"{found.weight:.0%}",
        ]
        for id, name in names.items()
        if (found := measured.get(id))
    ]
    header = ["Topic", "Levels given", "rubricate alone", "Reader alone", "Both", "Reader's weight"]
    return TextTable("What the second reader adds, in QWK", header, rows)


def fairness_tables(found: Evaluation) -> list[TextTable]:
    rows: dict[str, list[list[str]]] = {}
    for id, validity in found.validity.items():
        for column, own in validity.fairness.items():
            tests = (p_value(fit.p) if fit else "undefined" for fit in (own.osa, own.osd, own.csd))
            rows.setdefault(column, []).append([found.names[id], _furthest(own), *tests, on_fairness(column, own)])
    header = ["Topic", "Largest DSM", "OSA, p", "OSD, p", "CSD, p", "Finding"]
    return [TextTable(f"Fairness by {column}", header, own) for column, own in rows.items()]


def trick_tables(found: Evaluation) -> list[TextTable]:
    played = {id: {trick.name: trick for trick in own.tricks} for id, own in found.validity.items() if own.tricks}
    rows = [[found.names[id], *(_gain(own.get(name)) for name in TRICKS)] for id, own in played.items()]
    return [TextTable("The points that each trick gains, on average", ["Topic", *TRICKS.values()], rows)] * bool(rows)


def figure_table(caption: str, kind: str, rows: Mapping[str, Mapping[str, Figure]]) -> TextTable:
    measures = [name for name in MEASURES if any(name in own for own in rows.values())]
    cells = [[row, *(figure(own.get(name)) for name in measures)] for row, own in rows.items()]
    return TextTable(caption, [kind, *(NAMES[name] for name in measures)], cells)


def method_table(caption: str, results: Sequence[MethodResult]) -> TextTable:
    return figure_table(caption, "Method", {_label(own): own.mean for own in results})


def topic_tables(results: Sequence[MethodResult], names: Mapping[str, str]) -> list[TextTable]:
    return [
        figure_table(f"By topic: {_label(own)}", "Topic", {names[id]: row for id, row in _scored(own).items()})
        for own in results
        if list(own.columns) != [ORGANIZATION]
    ]


def significance_tables(results: Sequence[MethodResult]) -> list[TextTable]:
    if not (tested := [own for own in results if own.against_first]):
        return []
    first = tested[0].against_first
    caption = f"Each method minus {results[0].method}, with p from the {first[0].test} test"
    rows = [[own.method, *map(_difference, own.against_first)] for own in tested]
    return [TextTable(caption, ["Method", *(NAMES[own.measure] for own in first)], rows)]


def sweep_table(sweep: Sweep) -> TextTable:
    rows = [[str(step.k), *map(figure, (step.auc, step.r_max, step.r_mean))] for step in sweep.steps]
    return TextTable(f"The number of neighbours for {sweep.method}", ["k", "AUC", "r with max", "r with mean"], rows)


def ablation_table(ablation: Sequence[Ablation]) -> TextTable:
    rows = [
        [" + ".join(own.groups), str(own.round), *(figure(own.figures.get(n)) for n in LOSSES), "kept" * own.kept]
        for own in ablation
    ]
    return TextTable("Rl on some of its feature groups", ["Features", "Round", *LOSSES, "Outcome"], rows)


def annotator_table(agreements: Sequence[AnnotatorAgreement], names: Mapping[str, str]) -> TextTable:
    rows = [
        [names[a.column], str(a.essays), number(a.score_r), str(a.sentences), number(a.sentence_r)] for a in agreements
    ]
    header = ["Topic", "Essays scored twice", "r of scores", "Sentences marked twice", "r of marks"]
    return TextTable("The first annotator against the second", header, rows)


def _verdict(verdict: Conclusion) -> str:
    return " ".join([f"{verdict.label}.", *verdict.reasons[:1], verdict.advice])


def _furthest(found: Fairness) -> str:
    if not (groups := [group for group in found.groups if group.dsm.value is not None]):
        return "undefined"
    group = max(groups, key=lambda group: abs(group.dsm.value or 0))
    return f"{number(group.dsm.value, '+')} ({group.name})"


def _gain(trick: Trick | None) -> str:
    if trick is None:
        return "not tried"
    remark = {"missed": " (too high)", "probably missed": " (probably too high)"}.get(trick.status, "")
    return written(trick.gain.value or 0, 2, [trick.most], sign="+") + remark


def _scored(result: MethodResult) -> dict[str, Mapping[str, Figure]]:
    """A second annotator may have left some topics alone."""
    columns = result.columns.items()
    return {id: row for id, row in columns if result.annotator == 1 or any(f.value is not None for f in row.values())}


def _label(result: MethodResult) -> str:
    return result.method + (", against the second annotator" if result.annotator == 2 else "")


def _difference(found: Difference) -> str:
    if found.p is None:
        return number(found.difference, "+")
    return f"{number(found.difference, '+')} (p {'= ' * (found.p >= 0.001)}{p_value(found.p)})"
