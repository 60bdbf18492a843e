"""Grades for the LMS, and the class's results as files."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from rubricate import exports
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

UPLOADS: dict[str, tuple[str, str, Callable[[Path, exports.Release], list[exports.Omission]]]] = {
    "sheet": ("filled", ".csv", exports.write_gradebook),
    "canvas": ("Canvas rubric", ".csv", exports.write_canvas_rubric),
    "moodle": ("Moodle feedback", ".zip", exports.write_moodle_feedback),
    "files": ("feedback", ".zip", exports.write_feedback_files),
}

router = APIRouter(prefix="/assignments/{assignment_id}/export")


def _page(request: Request, classwork: Classwork, choices: Choices, status: int = 200, **shown: object) -> Response:
    outdated = [entry for entry in classwork.reviews.entries() if entry.outdated]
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
    assignment, (name, suffix, write) = classwork.get(), UPLOADS[choices.kind]
    try:
        book, notes = choices.gradebook(workspace)
        (found, withdrawn), rubric, graded = _class(classwork), assignment.rubric, choices.kind != "files"
        released = exports.release(found, rubric, book, choices.consent, withdrawn=withdrawn, graded=graded)
        data, more = written(workspace, suffix, lambda path: write(path, released))
    except InputError as error:
        return _page(request, classwork, choices, status_of(error), error=error)
    filled = book.grid.path if book and choices.kind == "sheet" else None
    if choices.download:
        stem, suffix = (filled.stem, filled.suffix or suffix) if filled else (assignment.title, suffix)
        return attachment(data, f"{stem} {name}", suffix)
    # The sheet's writer names those whose comment it kept. The other writers name those whom they dropped.
    count, omissions = len(released.grades) - (0 if filled else len(more)), [*released.omissions, *more]
    return _page(request, classwork, choices, graded=count, omissions=omissions, notes=notes, book=book)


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
