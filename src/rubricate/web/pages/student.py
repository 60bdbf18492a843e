"""What a student's private link opens."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from rubricate.languages import words_for
from rubricate.report.comparison import Comparison
from rubricate.report.handout import Handout
from rubricate.result import TEACHER
from rubricate.web.dependencies import Work
from rubricate.web.limits import Turn
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.workspace import InputError, NotFoundError, StudentPage, Workspace

router = APIRouter(prefix="/s/{token}")


@router.get("")
def feedback(request: Request, workspace: Work, token: str) -> Response:
    page = _page(workspace, token)
    if not (page and page.rubric and page.result):
        return _nothing(request, page)
    return _show(request, "feedback", page, handout=Handout.of(page.result, page.rubric))


@router.get("/drafts")
def drafts(request: Request, workspace: Work, token: str) -> Response:
    return _drafts(request, _page(workspace, token))


@router.post("/drafts")
def submit(request: Request, workspace: Work, token: str, turn: Turn, text: Annotated[str, Form()] = "") -> Response:
    try:
        workspace.student(token).submit(text.replace("\r\n", "\n"))
    except InputError as error:
        return _drafts(request, _page(workspace, token), text, error)
    return redirect(request, f"/s/{token}/drafts")


@router.post("/drafts/typed", status_code=204)
def keep(workspace: Work, token: str, text: Annotated[str, Form()] = "") -> None:
    workspace.student(token).keep(text.replace("\r\n", "\n"))


def _page(workspace: Workspace, token: str) -> StudentPage | None:
    try:
        return workspace.student(token).page()
    except NotFoundError:
        return None


def _drafts(request: Request, page: StudentPage | None, text: str = "", error: InputError | None = None) -> Response:
    if not (page and page.rubric and page.result):
        return _nothing(request, page, text)
    latest = page.drafts[-1] if page.drafts else None
    comparison = latest and Comparison.of(latest.before, latest.result, latest.rubric, latest.number)
    text = text if error else page.typed or (latest.result if latest else page.result).text
    status = status_of(error) if error else 200
    notes = [note for note in Handout.of(page.result, page.rubric).notes if note.source == TEACHER]
    return _show(request, "drafts", page, status, comparison=comparison, notes=notes, text=text, refusal=error)


def _nothing(request: Request, page: StudentPage | None, text: str = "") -> Response:
    """A wrong link and a revoked one look the same."""
    status = 404 if page is None else 409 if request.method == "POST" else 200
    return _show(request, "nothing", page, status, text=text)


def _show(request: Request, name: str, page: StudentPage | None, status: int = 200, **context: object) -> Response:
    """Until there is a rubric to go by, the language is the browser's."""
    language = page.rubric.language if page and page.rubric else request.headers.get("Accept-Language", "en")[:2]
    words = words_for(language, "student")
    return render(request, f"student/{name}.html", status, page=page, words=words, **context)
