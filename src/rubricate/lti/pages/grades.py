"""An assignment's LMS page: its activity, its roster, and what became of each grade."""

from typing import Annotated, get_args

from fastapi import APIRouter, Depends, Request, Response

from rubricate.languages import counted
from rubricate.lti import activities, deliveries
from rubricate.web.dependencies import Chosen, OwnClasswork, Ticked, Work
from rubricate.web.rendering import redirect, render
from rubricate.workspace import NotFoundError
from rubricate.workspace.storage.scope import Scope

router = APIRouter(prefix="/assignments/{assignment_id}/lms")


def _scope(workspace: Work, classwork: OwnClasswork) -> Scope:
    if course := classwork.get().course:
        return Scope(workspace.store, course.id, classwork.id)
    raise NotFoundError("This assignment is not in an LMS's course.")


InCourse = Annotated[Scope, Depends(_scope)]


def _back(request: Request, scope: Scope, notice: str) -> Response:
    return redirect(request, f"/assignments/{scope.assignment_id}/lms", notice)


@router.get("")
def lms(request: Request, classwork: OwnClasswork, scope: InCourse) -> Response:
    with scope.reading() as (db, assignment):
        linked, found = activities.activities_of(db, assignment.id), deliveries.dispatches(db, assignment.id)
    found.sort(key=lambda own: get_args(deliveries.Fate).index(own.fate))
    return render(request, "lti/grades.html", assignment=classwork.get(), activities=linked, dispatches=found)


@router.post("/roster")
def fetch_roster(request: Request, scope: InCourse) -> Response:
    with scope.writing() as (db, assignment):
        activities.ask_for_roster(db, assignment.id)
    return _back(request, scope, "The LMS is being asked for its roster.")


@router.post("/hand-in")
def close(request: Request, scope: InCourse, closed: Ticked = False) -> Response:
    activities.set_closed(scope, closed)
    return _back(request, scope, "Students can no longer hand in." if closed else "Students can hand in.")


@router.post("/again")
def send_again(request: Request, scope: InCourse, user: Chosen = None, replace: bool = False) -> Response:
    count = deliveries.send_again(scope, user, overwrite=replace)
    return _back(request, scope, f"Sending {counted(count, 'grade')} again." if count else "There was nothing to send.")
