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
from rubricate.languages import counted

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
    click.option("--gradebook", type=PATH, metavar="SHEET", help="A Moodle, Canvas or Blackboard sheet to fill in."),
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
        help="The lowest total that earns a Moodle scale's label; may repeat.",
    ),
    _several("--accept", of=("unproven", "provisional", "flagged", "drafts"), help="Let these go out"),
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
        return [*self.paths, *(self.student_files.glob("* feedback*") if self.student_files else ())]

    @cached_property
    def book(self) -> "Gradebook | None":
        if self.gradebook is None:
            return None
        from rubricate.exports import Layout, read_gradebook

        layout = Layout(self.assignment, self.headers, self.points, self.scale)
        return read_gradebook(self.gradebook, layout)

    @property
    def consent(self) -> "Consent":
        from rubricate.grading.rule import Consent

        return Consent(**dict.fromkeys([*self.accept, *(f"replace_{what}" for what in self.replace)], True))

    def check(self, outputs: Sequence[Path], sources: Sequence[Path]) -> None:
        """Find what is wrong before any essay is scored."""
        if not self.book and (
            self.filled or self.assignment or self.points or self.headers or self.scale or self.replace
        ):
            raise click.UsageError(
                "--filled, --assignment, --points, --header, --scale and --replace need --gradebook."
            )
        if self.student_files and any(self.student_files.resolve().is_relative_to(own.resolve()) for own in sources):
            raise click.UsageError(
                "--student-files lies among the essays, and would be read as more. Put it elsewhere."
            )
        taken = [path.resolve() for path in (*outputs, *self.paths)]
        if twice := [path for path in self.paths if taken.count(path.resolve()) > 1]:
            raise click.UsageError(f"{twice[0]} is named for two outputs. Give each its own name.")

    def write(self, results: Sequence["Result"], rubric: "Rubric") -> None:
        from rubricate import exports

        formats = tuple(dict.fromkeys(self.formats))
        graded = bool(self.sheet or self.canvas_rubric or self.moodle_feedback)
        released = exports.release(results, rubric, self.book, self.consent, graded=graded)
        say(f"{'Grades' if graded else 'Feedback'} for {counted(len(released.grades), 'student')}.")
        _list("Left out", released.omissions)
        if self.student_files:
            exports.write_feedback_files(self.student_files, released, formats or ("html", "docx"))
        if self.sheet:
            _list(f"In {self.sheet}", exports.write_gradebook(self.sheet, released))
        if path := self.canvas_rubric:
            _list(f"Not in {path}", exports.write_canvas_rubric(path, released))
        if path := self.moodle_feedback:
            _list(f"Not in {path}", exports.write_moodle_feedback(path, released, formats or ("docx",)))
        if self.book and self.book.lms == "moodle" and released.grades:
            say('If Moodle skips rows, tick "Allow updating records that have been modified more recently".')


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
