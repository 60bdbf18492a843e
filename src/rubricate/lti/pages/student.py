"""What a student sees in the LMS: where to hand in, and then the same feedback and drafts as by a link."""

import re
from typing import Annotated

from fastapi import APIRouter, Depends, File, Request, Response, UploadFile

from rubricate.lti.visits import Visit
from rubricate.web.cookies import Cookie
from rubricate.web.dependencies import Work
from rubricate.web.limits import Turn
from rubricate.web.pages.student import Door, Seen, Typed, nothing, pages_behind
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.web.settings import MEGABYTE
from rubricate.web.transfers import received
from rubricate.workspace import InputError, NotFoundError
from rubricate.workspace.students.unsent import Keeping, version_of

BROWSER = Cookie("browser")
LARGEST_UPLOAD = 25 * MEGABYTE


def home_of(token: str) -> str:
    return f"/lti/visits/{token}"


UPLOADING = re.compile(home_of("([^/]+)") + "/essay")


def visit_of(request: Request, token: str) -> Visit:
    return Visit(request.app.state.workspace.store, BROWSER.read(request), token)


Visiting = Annotated[Visit, Depends(visit_of)]


def _door(workspace: Work, visit: Visiting) -> Door:
    return Door(home_of(visit.token), lambda: workspace.student(visit.student), hand_in=True)


OwnDoor = Annotated[Door, Depends(_door)]

router: APIRouter = pages_behind(home_of("{token}"), _door)


@router.get("/essay")
def essay(request: Request, visit: Visiting, door: OwnDoor) -> Response:
    return _desk(request, visit, door)


@router.post("/essay")
def hand_in(
    request: Request,
    visit: Visiting,
    door: OwnDoor,
    turn: Turn,
    text: Typed,
    files: Annotated[list[UploadFile], File(default_factory=list)],
) -> Response:
    try:
        visit.hand_in().send(text, received(*files))
    except InputError as error:
        return _desk(request, visit, door, text, error)
    return redirect(request, f"{door.home}/essay")


@router.post("/essay/typed")
def keep_essay(visit: Visiting, text: Typed, seen: Seen = "") -> Keeping:
    return visit.hand_in().keep(text, seen)


def _desk(request: Request, visit: Visit, door: Door, text: str = "", error: InputError | None = None) -> Response:
    try:
        desk = visit.hand_in().desk()
    except NotFoundError:
        return nothing(request, door, None, text)
    return render(
        request,
        "lti/hand_in.html",
        status_of(error) if error else 200,
        desk=desk,
        page=door.page() if desk.released else None,
        door=door,
        words=door.words(request, desk.language),
        text=text or desk.typed,
        version=version_of(desk.typed),
        refusal=error,
        limit=LARGEST_UPLOAD,
    )
