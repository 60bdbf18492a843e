"""Grades for the LMS, and the class's results as files."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from rubricate import exports
from rubricate.report import write_report
from rubricate.web.dependencies import OwnClasswork, Work
from rubricate.web.grading import Choices
from rubricate.web.refusals import status_of
from rubricate.web.rendering import render
from rubricate.web.transfers import attachment, written
from rubricate.workspace import Assignment, InputError

UPLOADS: dict[str, tuple[str, str, Callable[[Path, exports.Release], list[exports.Omission]]]] = {
    "sheet": ("filled", ".csv", exports.write_gradebook),
    "canvas": ("Canvas rubric", ".csv", exports.write_canvas_rubric),
    "moodle": ("Moodle feedback", ".zip", exports.write_moodle_feedback),
}

router = APIRouter(prefix="/assignments/{assignment_id}/export")


def _page(request: Request, assignment: Assignment, choices: Choices, status: int = 200, **shown: object) -> Response:
    return render(request, "export.html", status, assignment=assignment, choices=choices, **{"graded": None} | shown)


@router.get("")
def export(request: Request, classwork: OwnClasswork) -> Response:
    return _page(request, classwork.get(), Choices())


@router.post("")
def grades(request: Request, workspace: Work, classwork: OwnClasswork, choices: Annotated[Choices, Form()]) -> Response:
    """Says who is graded and who is left out, or with `download` sends the file. The sheet is not kept."""
    assignment, (name, suffix, write) = classwork.get(), UPLOADS[choices.kind]
    try:
        book, notes = choices.gradebook(workspace)
        released = choices.release(classwork.reviews.all(), assignment.rubric, book)
        data, more = written(workspace, suffix, lambda path: write(path, released))
    except InputError as error:
        return _page(request, assignment, choices, status_of(error), error=error)
    filled = book.grid.path if book and choices.kind == "sheet" else None
    if choices.download:
        stem, suffix = (filled.stem, filled.suffix or suffix) if filled else (assignment.title, suffix)
        return attachment(data, f"{stem} {name}", suffix)
    # The sheet's writer names those whose comment it kept. The other writers name those whom they dropped.
    graded, omissions = len(released.grades) - (0 if filled else len(more)), [*released.omissions, *more]
    return _page(request, assignment, choices, graded=graded, omissions=omissions, notes=notes, book=book)


@router.get("/{file}")
def results(
    workspace: Work, classwork: OwnClasswork, file: Literal["scores.xlsx", "feedback.zip", "report.html"]
) -> Response:
    assignment, found, name = classwork.get(), classwork.reviews.results(), Path(file)
    rubric, agreement = assignment.rubric, classwork.learning().cross_validated
    writers: dict[str, Callable[[Path], None]] = {
        "scores.xlsx": lambda path: exports.write_workbook(path, found, rubric),
        "feedback.zip": lambda path: exports.write_student_files(path, found, rubric),
        "report.html": lambda path: write_report(path, found, rubric, agreement),
    }
    data, _ = written(workspace, name.suffix, writers[file])
    return attachment(data, f"{assignment.title} {name.stem}", name.suffix)
