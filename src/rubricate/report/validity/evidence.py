"""One topic's figures, as sections that say how to read them, and the page that holds them."""

from collections.abc import Iterator, Mapping, Sequence

from rubricate.evaluation.tables import p_value
from rubricate.evaluation.validity import Validity
from rubricate.evaluation.validity.agreement import AgreementFigures, Confusion, Length, LengthBaseline
from rubricate.evaluation.validity.checks import DSM, SIGNIFICANT, Check
from rubricate.evaluation.validity.fairness import Fairness
from rubricate.evaluation.validity.raters import SecondRater, TrueScore
from rubricate.evaluation.validity.tricks import ON_TRICKS, TRICKS, Trick
from rubricate.files import AnyPath, write_text
from rubricate.grading.trust import FAIR, GOOD
from rubricate.report.rendering import Asset, render
from rubricate.report.validity import drawing
from rubricate.report.validity.drawing import figure
from rubricate.report.validity.sections import Cell, Exhibit, HeatMap, IntervalPlot, Section, Table

MOST_LEVELS = 25
MEASURES = {
    "qwk": "QWK",
    "kappa": "Kappa",
    "r": "Correlation (r)",
    "smd": "Difference in means (SMD)",
    "rmse": "Typical error (RMSE)",
    "r2": "R²",
    "mean": "Mean score",
    "sd": "Spread (SD)",
    "human_mean": "First rater’s mean",
    "human_sd": "First rater’s SD",
}
BY_LEVEL = {"exact": "Same score", "within_one": "Within one step", "within_two": "Within two steps"}


def evidence(validity: Validity) -> Iterator[Section]:
    if not validity.n:
        return
    yield Section(
        "The usual thresholds",
        "A miss asks for review. Meeting them all does not prove that the scores are valid. “Probably” means that the "
        "interval reaches over the line, so another sample could fall on the other side.",
        [Table("", ("Check", "Result", "Found", "Should be", "Essays"), [_check(c) for c in validity.checks])],
    )
    yield _agreement(validity)
    if validity.second_rater and validity.true_score:
        yield _second_rater(validity.second_rater, validity.true_score)
    for column, found in validity.fairness.items():
        yield _fairness(column, found)
    if validity.length:
        yield _length(validity.length, validity.length_baseline)
    if validity.tricks:
        yield _tricks(validity.tricks)


def _check(check: Check) -> tuple[Cell, ...]:
    least = figure(check.least, 2)
    wanted = f"{least} or more" if check.most is None else f"{least} to {figure(check.most, 2)}"
    return check.name, check.status, check.estimate, wanted, check.n


def _agreement(validity: Validity) -> Section:
    return Section(
        "Agreement with the rater",
        "QWK is agreement beyond chance: 1 is perfect, and 0 is guessing. A positive SMD means that the machine is "
        "more generous. Students get the rounded score; the unrounded one is the machine’s estimate, trimmed to the "
        "scale. Kappa needs scores on levels, so unrounded ones have none.",
        [
            _compared(f"{validity.n:,} essays", {"Unrounded": validity.trimmed, "Rounded": validity.rounded}, MEASURES),
            *_confusion(validity.confusion, "Machine"),
            *_by_level("Percent of essays, rounded scores", {"Machine": validity.rounded}),
        ],
    )


def _second_rater(second: SecondRater, truth: TrueScore) -> Section:
    sides = {"Second rater": second.humans, "Machine, rounded": second.machine}
    losses = [
        (MEASURES[name], getattr(second.degradation, name), getattr(second.degradation_double_scored, name))
        for name in ("qwk", "r")
    ]
    true_rows = [
        ("PRMSE", truth.prmse),
        ("Variance of rater error", truth.error_variance),
        ("Variance of true scores", truth.true_variance),
        ("Disattenuated r", second.disattenuated_r),
    ]
    return Section(
        "Beside a second rater",
        "People disagree too, so a second rater shows what can be expected. Degradation is the machine’s agreement "
        "minus the second rater’s: negative means that the machine is worse. PRMSE says how well the machine predicts "
        "the score that many raters would give on average: 1 is perfect.",
        [
            _compared(
                f"Against the first rater, on {second.humans.n:,} double-scored essays",
                sides,
                {name: MEASURES[name] for name in ("qwk", "r")},
            ),
            Table("Degradation, unrounded scores", ("Measure", "All essays", "Double-scored"), losses),
            *_by_level("Percent of the double-scored essays", sides),
            Table("With rater noise taken out, unrounded scores", ("Measure", "Found"), true_rows),
            *_confusion(second.confusion, "Second rater"),
        ],
    )


def _fairness(column: str, found: Fairness) -> Section:
    heading = f"Fairness by {column}"
    remarks = (found.note, f"Essays in no group: {found.ungrouped:,}." if found.ungrouped else None)
    remark = " ".join(filter(None, remarks))
    if not found.groups:
        return Section(heading, remark)
    analyses = {
        "Is it less accurate for some groups? (OSA)": found.osa,
        "Does it score some groups higher? (OSD)": found.osd,
        "Does it, at the same human score? (CSD)": found.csd,
    }
    answers: list[tuple[Cell, ...]] = [
        (question, "yes" if fit.p < SIGNIFICANT else "no clear sign", fit.r2, p_value(fit.p))
        if fit
        else (question, "cannot tell", None, None)
        for question, fit in analyses.items()
    ]
    rows = [(group.name, group.n, group.dsm, group.qwk) for group in found.groups]
    return Section(
        heading,
        "DSM is negative where the machine places a group lower among all students than the rater does. Small groups "
        "often leave the shaded range by chance, so look at whether the interval takes in 0. DSM hides a shift that "
        f"hits everyone: SMD shows that. {remark}",
        [
            IntervalPlot("DSM, unrounded scores", {group.name: group.dsm for group in found.groups}, (-DSM, DSM)),
            Table("Each group", ("Group", "Essays", "DSM", "QWK"), rows),
            Table("The machine’s errors, by group", ("Question", "Answer", "Adjusted R²", "p"), answers),
            *_effects(found),
        ],
    )


def _effects(found: Fairness) -> Iterator[Exhibit]:
    if found.csd and found.csd.effects:
        caption = f"At the same human score, against {found.groups[0].name}"
        yield Table(caption, ("Group", "Points more from the machine"), list(found.csd.effects.items()))


def _length(length: Length, baseline: LengthBaseline | None) -> Section:
    rows = [
        ("Rater", length.human),
        ("Machine, unrounded", length.machine),
        ("Machine minus rater", length.excess),
        ("Machine, at the same human score", length.partial),
    ]
    return Section(
        "Do scores follow length?",
        "Better essays are often longer, so some correlation is expected. If the machine’s is clearly above the "
        "rater’s, a student may gain by padding.",
        [Table(f"{length.n:,} essays", ("Scores", "Correlation with length"), rows), *_baseline(baseline)],
    )


def _baseline(found: LengthBaseline | None) -> Iterator[Exhibit]:
    if found:
        rows = [(MEASURES["r"], found.r, found.lead_r), ("QWK, rounded", found.qwk, found.lead_qwk)]
        yield Table("Agreement with the rater from word count alone", ("Measure", "Length", "Machine’s lead"), rows)


def _tricks(tricks: Sequence[Trick]) -> Section:
    rows: list[tuple[Cell, ...]] = [
        (TRICKS[own.name], own.status, own.gain, f"{figure(own.most, 2, [own.most])} or less", round(own.rose), own.n)
        for own in tricks
    ]
    header = ("Trick", "Result", "Points gained", "Should be", "Essays that gained, %", "Essays")
    return Section("Do tricks pay?", ON_TRICKS, [Table("", header, rows, bars=[own.most for own in tricks])])


def _compared(
    caption: str, sides: Mapping[str, AgreementFigures], measures: Mapping[str, str], places: int = 3
) -> Table:
    rows = [(label, *(getattr(side, name) for side in sides.values())) for name, label in measures.items()]
    return Table(caption, ("Measure", *sides), rows, places)


def _by_level(caption: str, sides: Mapping[str, AgreementFigures]) -> Iterator[Exhibit]:
    if all(side.exact.value is not None for side in sides.values()):
        yield _compared(caption, sides, BY_LEVEL, places=1)


def _confusion(confusion: Confusion | None, other: str) -> Iterator[Exhibit]:
    if confusion and len(confusion.levels) <= MOST_LEVELS:
        levels = [f"{level:g}" for level in confusion.levels]
        yield HeatMap("Essays with each pair of scores", levels, levels, confusion.counts, "First rater", other)


STYLE = Asset.join("base.css", "validity.css")


def write_validity_report(
    path: AnyPath,
    validities: Mapping[str, Validity],
    *,
    title: str,
    leading: Sequence[Section] = (),
    sections: Sequence[Section] = (),
    kinds: Mapping[str, str] = {},
    unscored: Mapping[str, str] = {},
) -> None:
    """Write the `leading` sections, a verdict for each topic, the evidence for each, and then `sections`.

    `kinds` says what kind each topic is. `unscored` are further topics, each with the reason that it has no figures.
    """
    topics = [(name, validity, list(evidence(validity))) for name, validity in validities.items()]
    page = render(
        "validity/page.html",
        title=title,
        topics=topics,
        draw=drawing,
        leading=leading,
        sections=sections,
        kinds=kinds,
        unscored=unscored,
        style=STYLE,
        qwk_bars=(GOOD, FAIR),
    )
    write_text(path, page)
