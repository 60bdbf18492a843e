"""Grades for the LMS, and the class's results as files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from rubricate import exports
from rubricate.exports import steps
from rubricate.exports.sheets import GRADES_ONLY, Filling
from rubricate.grading.rule import ONLY_CHECKED
from rubricate.report import write_report
from rubricate.result import Result
from rubricate.web.dependencies import OwnClasswork, Work
from rubricate.web.export_form import Choices
from rubricate.web.limits import Turn
from rubricate.web.refusals import status_of
from rubricate.web.rendering import render
from rubricate.web.transfers import attachment, written
from rubricate.workspace import Classwork, InputError

WRITERS: dict[str, tuple[str, str, Callable[[Path, exports.Release], list[exports.Omission]]]] = {
    "canvas": ("Canvas rubric", ".csv", exports.write_canvas_rubric),
    "moodle": ("Moodle feedback", ".zip", exports.write_moodle_feedback),
    "files": ("feedback", ".zip", exports.write_feedback_files),
}
STEPS = {"canvas": steps.canvas_rubric_step, "moodle": steps.moodle_feedback_step}

router = APIRouter(prefix="/assignments/{assignment_id}/export")


@dataclass(frozen=True, slots=True)
class Download:
    """A file, and what to do with it."""

    stem: str
    suffix: str
    data: bytes
    step: str


def _page(request: Request, classwork: Classwork, choices: Choices, status: int = 200, **shown: object) -> Response:
    entries = classwork.reviews.entries()
    outdated = [entry for entry in entries if entry.outdated]
    shown |= {"entries": entries, "unfinished": classwork.editing.unfinished()}
    shown = {"assignment": classwork.get(), "choices": choices, "outdated": outdated, "graded": None} | shown
    return render(request, "export.html", status, **shown)


def _class(classwork: Classwork) -> tuple[list[Result], list[str]]:
    """The results, and the ids of those that are withdrawn."""
    reviews = classwork.reviews.all()
    return [review.result for review in reviews], [review.key for review in reviews if review.withdrawn]


@router.get("")
def export(request: Request, classwork: OwnClasswork) -> Response:
    return _page(request, classwork, Choices())


@router.post("")
def grades(
    request: Request, workspace: Work, classwork: OwnClasswork, turn: Turn, choices: Annotated[Choices, Form()]
) -> Response:
    """Says who is graded and who is left out, or with `download` sends the file. The sheet is not kept."""
    assignment = classwork.get()
    try:
        book, notes = choices.gradebook(workspace)
        (found, withdrawn), rubric, graded = _class(classwork), assignment.rubric, choices.kind != "files"
        released = exports.release(found, rubric, book, choices.consent, withdrawn=withdrawn, graded=graded)
        if book and choices.kind == "sheet":
            filling = exports.fill_gradebook(released)
            count, more, files = len(released.grades), list(filling.kept), _sheets(book, filling)
        else:
            name, suffix, write = WRITERS[choices.kind]
            data, more = written(workspace, suffix, lambda path: write(path, released))
            step = STEPS[choices.kind](released) if graded else ""
            count, files = (
                len(released.grades) - len(more),
                [Download(f"{assignment.title} {name}", suffix, data, step)],
            )
        if choices.download == "second" and not files[1:]:
            raise InputError("There is no second sheet any more. See who gets a grade again, and download afresh.")
    except InputError as error:
        return _page(request, classwork, choices, status_of(error), error=error)
    if choices.download:
        file = files[choices.download == "second"]
        return attachment(file.data, file.stem, file.suffix)
    omissions = [*released.omissions, *more]
    shown = {"omissions": omissions, "notes": notes, "files": files, "confirmed": released.confirmed}
    return _page(request, classwork, choices, 200, graded=count, **shown)


def _sheets(book: exports.Gradebook, filling: Filling) -> list[Download]:
    """The stem is cut short, so that a long name still tells the two apart."""
    stem, suffix = book.grid.path.stem.encode()[:90].decode(errors="ignore"), book.grid.path.suffix or ".csv"
    sheets = {f"{stem} filled": filling.first, f"{stem} filled-{GRADES_ONLY}": filling.second}
    return [Download(name, suffix, own.data, steps.sheet_step(book, own)) for name, own in sheets.items() if own]


@router.get("/{file}")
def results(
    workspace: Work, classwork: OwnClasswork, turn: Turn, file: Literal["scores.xlsx", "feedback.zip", "report.html"]
) -> Response:
    assignment, (found, withdrawn), name = classwork.get(), _class(classwork), Path(file)
    rubric, agreement = assignment.rubric, classwork.learning().cross_validated
    writers: dict[str, Callable[[Path], object]] = {
        "scores.xlsx": lambda path: exports.write_workbook(path, found, rubric, ONLY_CHECKED, withdrawn),
        "feedback.zip": lambda path: exports.write_feedback_files(
            path, exports.release(found, rubric, None, ONLY_CHECKED, withdrawn=withdrawn, graded=False)
        ),
        "report.html": lambda path: write_report(path, found, rubric, agreement),
    }
    data, _ = written(workspace, name.suffix, writers[file])
    return attachment(data, f"{assignment.title} {name.stem}", name.suffix)
