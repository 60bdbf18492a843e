"""The class list: who is in the class, whose each essay is, and which attempt counts."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile

from rubricate.grading.scorecard import columns_of
from rubricate.languages import counted
from rubricate.web.dependencies import Fields, OwnAssignments, OwnClasswork, Text, Ticked
from rubricate.web.limits import Turn
from rubricate.web.pages.managing import UNCONFIRMED
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.web.transfers import received
from rubricate.workspace import Assignments, Classwork, InputError

NEW = "new"

router = APIRouter(prefix="/assignments/{assignment_id}/class")


def _page(
    request: Request, assignments: Assignments, classwork: Classwork, error: InputError | None = None, names: str = ""
) -> Response:
    students, doubts = classwork.roster.with_doubts()
    return render(
        request,
        "roster/list.html",
        status_of(error) if error else 200,
        assignment=(assignment := classwork.get()),
        columns=columns_of(assignment.rubric),
        students=students,
        doubts=doubts,
        sheets=classwork.sheets.all(),
        others=[other for other in assignments.of(assignment.course).all() if other.id != classwork.id],
        names=names,
        error=error,
    )


def _back(request: Request, classwork: Classwork, notice: str, student_id: str = "") -> Response:
    return redirect(request, f"/assignments/{classwork.id}/class" + (student_id and f"/students/{student_id}"), notice)


@router.get("")
def class_list(request: Request, assignments: OwnAssignments, classwork: OwnClasswork) -> Response:
    return _page(request, assignments, classwork)


@router.post("")
def add_students(
    request: Request,
    assignments: OwnAssignments,
    classwork: OwnClasswork,
    turn: Turn,
    sheet: Annotated[UploadFile | None, File()] = None,
    names: Text = "",
    earlier: Text = "",
) -> Response:
    roster, files = classwork.roster, received(sheet)
    try:
        if not (files or earlier or names.strip()):
            raise InputError("Paste some names, or choose a grade sheet or another assignment.")
        added = (roster.copy(earlier) if earlier else 0) + sum(map(roster.upload, files))
        added += roster.paste(names) if names.strip() else 0
    except InputError as error:
        return _page(request, assignments, classwork, error, names)
    return _back(request, classwork, f"Added {counted(added, 'student')}." if added else "They are all on the list.")


@router.post("/matches")
def confirm_matches(request: Request, classwork: OwnClasswork, fields: Fields) -> Response:
    answers = {id: None if answer == NEW else answer for id, answer in fields.under("who").items()}
    taken = classwork.roster.answer(answers)
    late = f" {len(answers) - taken:,} had been answered already, and stayed as they were." * (taken < len(answers))
    return _back(request, classwork, f"Confirmed {counted(taken, 'student')}.{late}")


@router.post("/absent/delete")
def drop_absent(request: Request, classwork: OwnClasswork) -> Response:
    return _back(request, classwork, f"Took {counted(classwork.roster.drop_absent(), 'student')} off the list.")


@router.post("/sheets/{sheet_id}")
def take_scores(
    request: Request, classwork: OwnClasswork, sheet_id: str, fields: Fields, overrule: Ticked = False
) -> Response:
    owners = {int(number): id for number, id in fields.under("row").items() if number.isdecimal() and len(number) < 9}
    taken, kept = classwork.sheets.apply(sheet_id, fields.under("column"), owners, overrule=overrule)
    more = f" For {counted(kept, 'essay')}, the scores that you gave before are kept." if kept else ""
    return _back(request, classwork, f"Scores were taken for {counted(taken, 'essay')}.{more}")


@router.post("/sheets/{sheet_id}/discard")
def discard_sheet(request: Request, classwork: OwnClasswork, sheet_id: str) -> Response:
    classwork.sheets.discard(sheet_id)
    return _back(request, classwork, "The rest of that sheet was not used.")


@router.post("/attempts/{essay_id}/count")
def count(request: Request, classwork: OwnClasswork, essay_id: str) -> Response:
    classwork.roster.count(essay_id)
    return _back(request, classwork, "That attempt counts.")


@router.post("/attempts/{essay_id}/move")
def move(request: Request, classwork: OwnClasswork, essay_id: str, other: Text = "", name: Text = "") -> Response:
    if bool(other) == bool(name.strip()):
        raise InputError("Choose a student from the list, or write a new name, but not both.")
    return _back(
        request,
        classwork,
        "The essay is moved, and its feedback is not released.",
        classwork.roster.move(essay_id, other, name),
    )


@router.get("/students/{student_id}")
def student(request: Request, classwork: OwnClasswork, student_id: str) -> Response:
    own = classwork.roster.get(student_id)
    return render(
        request,
        "roster/student.html",
        assignment=classwork.get(),
        member=own,
        others=[other for other in classwork.roster.all() if other.id != own.id],
        originals={attempt.essay_id: classwork.originals.names(attempt.essay_id) for attempt in own.attempts},
    )


@router.post("/students/{student_id}/rename")
def rename(request: Request, classwork: OwnClasswork, student_id: str, name: Text = "") -> Response:
    classwork.roster.rename(student_id, name)
    return _back(request, classwork, "The name is saved.", student_id)


@router.post("/students/{student_id}/merge")
def merge(request: Request, classwork: OwnClasswork, student_id: str, other: Text = "") -> Response:
    if not other:
        raise InputError("Choose the student who is the same person.")
    classwork.roster.answer({student_id: other})
    return _back(request, classwork, "The two are one student now.")


@router.post("/students/{student_id}/delete")
def delete(request: Request, classwork: OwnClasswork, student_id: str, sure: Ticked = False) -> Response:
    if not sure:
        raise InputError(UNCONFIRMED)
    classwork.delete_student(student_id)
    return _back(request, classwork, "The student is deleted, with all their work.")
