"""The options of `rubricate assess` that send grades to an LMS and feedback to students."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rubricate.cli.console import say
from rubricate.cli.options import PATH
from rubricate.cli.wording import FIXES
from rubricate.files import check_writable
from rubricate.languages import counted
from rubricate.systems import path_key

if TYPE_CHECKING:
    from rubricate.exports import Consent, Gradebook, Omission
    from rubricate.result import Result
    from rubricate.rubric import Rubric


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter(f"write it as {option.metavar}.")
    if option.name == "headers":
        return dict(pair.split("=", 1) for pair in given)
    percentage = click.FloatRange(0, 100)
    return {name: percentage(least.rstrip("%"), option, context) for name, least in (p.rsplit("=", 1) for p in given)}


def _several(*names: str, of: Sequence[str], help: str) -> Callable[[Any], Any]:
    return click.option(*names, type=click.Choice(of), multiple=True, help=f"{help}; may repeat.")


OPTIONS = (
    click.option("--gradebook", type=PATH, metavar="SHEET", help="Your LMS's grade sheet, to fill in."),
    click.option("--filled", type=PATH, metavar="OUT", help="Where its filled copy goes.  [default: SHEET-filled]"),
    click.option("--assignment", metavar="TITLE|ID", help="Which of the sheet's assignments to fill in."),
    click.option(
        "--points",
        type=click.FloatRange(0, 1e6, min_open=True),
        metavar="N",
        help="What it is worth, if the sheet does not say.",
    ),
    click.option(
        "--header",
        "headers",
        multiple=True,
        callback=_pairs,
        metavar="ROLE=HEADER",
        help="A reworded header, as in grade=Cijfer; may repeat.",
    ),
    click.option(
        "--scale",
        multiple=True,
        callback=_pairs,
        metavar="LABEL=PERCENT",
        help="The lowest total that earns a Moodle scale's label, or complete; may repeat.",
    ),
    click.option("--groups", type=PATH, metavar="ROSTER.csv", help="Canvas's list of who is in which group."),
    _several("--accept", of=("unproven", "provisional", "flagged", "drafts", "names", "sums"), help="Let these go out"),
    _several("--replace", of=("grades", "comments"), help="Replace those that the sheet has"),
    click.option("--canvas-rubric", type=PATH, metavar="OUT.csv", help="Scores for each criterion of a Canvas rubric."),
    click.option("--moodle-feedback", type=PATH, metavar="OUT.zip", help="Feedback files to upload to Moodle."),
    click.option("--student-files", type=PATH, metavar="FOLDER|OUT.zip", help="A feedback file for each student."),
    _several("--student-format", "formats", of=("html", "docx"), help="Without it, both, and docx alone for Moodle"),
)


@dataclass(frozen=True)
class Exports:
    gradebook: Path | None
    filled: Path | None
    assignment: str | None
    points: float | None
    headers: dict[str, str]
    scale: dict[str, float]
    groups: Path | None
    accept: tuple[str, ...]
    replace: tuple[str, ...]
    canvas_rubric: Path | None
    moodle_feedback: Path | None
    student_files: Path | None
    formats: tuple[str, ...]

    @property
    def sheet(self) -> Path | None:
        return self.gradebook and (self.filled or self.gradebook.with_stem(f"{self.gradebook.stem}-filled"))

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.sheet, self.canvas_rubric, self.moodle_feedback, self.student_files) if path]

    @property
    def at_risk(self) -> list[Path]:
        """Whatever may be replaced, the files of an earlier run in the students' folder included."""
        return [*self._written, *(self.student_files.glob("* feedback*") if self.student_files else ())]

    @property
    def _written(self) -> list[Path]:
        if not self.sheet:
            return self.paths
        from rubricate.exports import second_sheet

        return [*self.paths, second_sheet(self.sheet)]

    @cached_property
    def book(self) -> "Gradebook | None":
        if self.gradebook is None:
            return None
        from rubricate.exports import Layout, read_canvas_groups, read_gradebook

        groups = read_canvas_groups(self.groups) if self.groups else {}
        layout = Layout(self.assignment, self.headers, self.points, self.scale, groups)
        return read_gradebook(self.gradebook, layout)

    @property
    def consent(self) -> "Consent":
        from rubricate.grading.rule import Consent

        return Consent(**dict.fromkeys([*self.accept, *(f"replace_{what}" for what in self.replace)], True))

    def check(self, outputs: Sequence[Path], sources: Sequence[Path]) -> None:
        """Find what is wrong before any essay is scored."""
        if not self.book and (
            self.filled or self.assignment or self.points or self.headers or self.scale or self.groups or self.replace
        ):
            raise click.UsageError(
                "--filled, --assignment, --points, --header, --scale, --groups and --replace need --gradebook."
            )
        if self.student_files and any(path_key(self.student_files).is_relative_to(path_key(own)) for own in sources):
            raise click.UsageError(
                "--student-files lies among the essays, and would be read as more. Put it elsewhere."
            )
        taken = [path_key(path) for path in (*outputs, *self._written)]
        if self.groups and path_key(self.groups) in taken:
            raise click.UsageError(f"{self.groups} is the list of groups, and would be lost. Name another output.")
        if twice := [path for path in self._written if taken.count(path_key(path)) > 1]:
            raise click.UsageError(f"{twice[0]} is named for two outputs. Give each its own name.")
        for path in self.at_risk:
            is_folder = path == self.student_files and path.suffix.lower() != ".zip"
            check_writable(path / "feedback.html" if is_folder else path)

    def write(self, results: Sequence["Result"], rubric: "Rubric") -> None:
        from rubricate import exports
        from rubricate.exports import sheets, steps

        formats = tuple(dict.fromkeys(self.formats))
        graded = bool(self.sheet or self.canvas_rubric or self.moodle_feedback)
        released = exports.release(results, rubric, self.book, self.consent, graded=graded)
        say(f"{'Grades' if graded else 'Feedback'} for {counted(len(released.grades), 'student')}.")
        if released.confirmed:
            say(f"Matched as you accepted: {'; '.join(released.confirmed)}.")
        _list("Left out", released.omissions)
        if self.student_files:
            exports.write_feedback_files(self.student_files, released, formats or ("html", "docx"))
        uploads: dict[Path, str] = {}
        if path := self.canvas_rubric:
            _list(f"Not in {path}", left := exports.write_canvas_rubric(path, released))
            uploads[path] = steps.canvas_rubric_step(released) if len(left) < len(released.grades) else steps.NOTHING
        if (path := self.sheet) and self.book:
            filling = sheets.write_filling(path, released)
            _list("Comments kept", filling.kept)
            uploads[path] = steps.sheet_step(self.book, filling.first)
            if filling.second:
                uploads[sheets.second_sheet(path)] = steps.sheet_step(self.book, filling.second)
        if path := self.moodle_feedback:
            _list(f"Not in {path}", left := exports.write_moodle_feedback(path, released, formats or ("docx",)))
            uploads[path] = steps.moodle_feedback_step(released) if len(left) < len(released.grades) else steps.NOTHING
        if uploads:
            lines = (f"  {n}. {path}: {step}" for n, (path, step) in enumerate(uploads.items(), 1))
            say("\n".join(["To upload:", *lines]))


def export_options(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the command all these options as one argument, `exports`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        exports = Exports(**{field.name: given.pop(field.name) for field in fields(Exports)})
        command(exports=exports, **given)

    for option in reversed(OPTIONS):
        gathered = option(gathered)
    return gathered


def _list(heading: str, omissions: Sequence["Omission"]) -> None:
    reasons: dict[str, list[str]] = defaultdict(list)
    for omission in omissions:
        reasons[omission.problem.worded(FIXES)].append(omission.who)
    if reasons:
        say("\n".join([f"{heading}:", *(f"  {'; '.join(names)}: {why}" for why, names in reasons.items())]))
