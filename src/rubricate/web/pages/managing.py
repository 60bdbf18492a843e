"""Renaming an assignment, and deleting it or an essay for good."""

from fastapi import APIRouter, Request, Response

from rubricate.web.dependencies import OwnClasswork, Text, Ticked
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.workspace import InputError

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
    return render(request, "delete.html", assignment=classwork.get(), essay=None, learners=classwork.learners())


@router.post("/delete")
def delete_assignment(request: Request, classwork: OwnClasswork, sure: Ticked = False) -> Response:
    if not sure:
        raise InputError(UNCONFIRMED)
    classwork.delete()
    return redirect(request, "/", "The assignment is deleted.")


@router.get("/essays/{essay_id}/delete")
def confirm_essay(request: Request, classwork: OwnClasswork, essay_id: str) -> Response:
    essay = classwork.reviews.get(essay_id)
    member = classwork.roster.get(essay.student_id)
    return render(request, "delete.html", assignment=classwork.get(), essay=essay, member=member)


@router.post("/essays/{essay_id}/delete")
def delete_essay(
    request: Request, classwork: OwnClasswork, essay_id: str, sure: Ticked = False, wholly: Ticked = False
) -> Response:
    if not sure:
        raise InputError(UNCONFIRMED)
    if wholly:
        classwork.delete_student(classwork.reviews.get(essay_id).student_id)
    else:
        classwork.delete_essay(essay_id)
    notice = "The work is deleted, and the model is learning again without it."
    return redirect(request, f"/assignments/{classwork.id}/class", notice)
