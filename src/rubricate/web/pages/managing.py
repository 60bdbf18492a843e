"""Renaming an assignment, and deleting it or a student for good."""

from fastapi import APIRouter, Request, Response

from rubricate.languages import counted
from rubricate.report.authors import plain_id
from rubricate.web.dependencies import Chosen, OwnClasswork, Text, Ticked
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.workspace import Classwork, EssaySummary, InputError

UNCONFIRMED = "Nothing was deleted. Tick the box if you mean it."

router = APIRouter(prefix="/assignments/{assignment_id}")


@router.get("/settings")
def settings(request: Request, classwork: OwnClasswork) -> Response:
    assignment = classwork.get()
    return render(request, "settings.html", assignment=assignment, title=assignment.title)


@router.post("/settings")
def rename(request: Request, classwork: OwnClasswork, title: Text = "") -> Response:
    try:
        classwork.update(title=title)
    except InputError as error:
        return render(request, "settings.html", status_of(error), assignment=classwork.get(), title=title, error=error)
    return redirect(request, f"/assignments/{classwork.id}/settings", "The title is saved.")


@router.get("/delete")
def confirm_assignment(request: Request, classwork: OwnClasswork) -> Response:
    return render(request, "delete.html", assignment=classwork.get(), essay=None)


@router.post("/delete")
def delete_assignment(request: Request, classwork: OwnClasswork, sure: Ticked = False) -> Response:
    if not sure:
        raise InputError(UNCONFIRMED)
    classwork.delete()
    return redirect(request, "/", "The assignment is deleted.")


@router.get("/essays/{essay_id}/delete")
def confirm_student(request: Request, classwork: OwnClasswork, essay_id: str) -> Response:
    essay, others = classwork.reviews.get(essay_id), _namesakes(classwork, essay_id)
    return render(request, "delete.html", assignment=classwork.get(), essay=essay, others=others)


@router.post("/essays/{essay_id}/delete")
def delete_student(
    request: Request, classwork: OwnClasswork, essay_id: str, sure: Ticked = False, also: Chosen = None
) -> Response:
    if not sure:
        raise InputError(UNCONFIRMED)
    others = {entry.id for entry in _namesakes(classwork, essay_id)}
    for id in (essay_id, *others.intersection(also or ())):
        classwork.delete_student(id)
    notice = "The work is deleted, and the model is learning again without it."
    if left := others.difference(also or ()):
        notice += f" You kept {counted(len(left), 'other essay')} under the same name or id."
    return redirect(request, f"/assignments/{classwork.id}/students", notice)


def _namesakes(classwork: Classwork, essay_id: str) -> list[EssaySummary]:
    """Only the teacher knows whether these are the same student's, and whether one of them is the one that counts."""
    essay = classwork.reviews.get(essay_id)
    others = (entry for entry in classwork.reviews.entries() if entry.id != essay.id)
    return [entry for entry in others if entry.name == essay.name or plain_id(entry.key) == plain_id(essay.key)]
