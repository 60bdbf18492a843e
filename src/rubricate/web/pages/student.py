"""A student's feedback and drafts, whether they come by a private link or from an LMS."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from rubricate.languages import words_for
from rubricate.report.comparison import Comparison
from rubricate.report.handout import Handout
from rubricate.result import TEACHER
from rubricate.web.dependencies import Work
from rubricate.web.limits import Turn
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.workspace import InputError, NotFoundError, StudentPage
from rubricate.workspace.students.student import Student
from rubricate.workspace.students.unsent import Keeping, version_of


@dataclass(frozen=True, slots=True)
class Door:
    """A student's way in. Their pages lie under `home`, and one where they can `hand_in` is among them."""

    home: str
    open: Callable[[], Student]
    hand_in: bool = False

    def page(self) -> StudentPage | None:
        try:
            return self.open().page()
        except NotFoundError:
            return None

    def words(self, request: Request, language: str | None) -> dict[str, str]:
        """Until there is a rubric to go by, the language is the browser's."""
        language = language or request.headers.get("Accept-Language", "en")[:2]
        return words_for(language, "student", *["hand_in"] * self.hand_in)


def _typed(text: Annotated[str, Form()] = "") -> str:
    return text.replace("\r\n", "\n")


Typed = Annotated[str, Depends(_typed)]
Seen = Annotated[str, Form()]


def pages_behind(prefix: str, find_door: Callable[..., Door]) -> APIRouter:
    router, way = APIRouter(prefix=prefix), Depends(find_door)

    @router.get("")
    def feedback(request: Request, door: Annotated[Door, way]) -> Response:
        page = door.page()
        if not (page and page.rubric and page.result):
            return nothing(request, door, page)
        return _show(request, door, "feedback", page, handout=Handout.of(page.result, page.rubric))

    @router.get("/drafts")
    def drafts(request: Request, door: Annotated[Door, way]) -> Response:
        return _drafts(request, door)

    @router.post("/drafts")
    def submit(request: Request, door: Annotated[Door, way], turn: Turn, text: Typed) -> Response:
        try:
            door.open().submit(text)
        except InputError as error:
            return _drafts(request, door, text, error)
        return redirect(request, f"{door.home}/drafts")

    @router.post("/drafts/typed")
    def keep(door: Annotated[Door, way], text: Typed, seen: Seen = "") -> Keeping:
        return door.open().keep(text, seen)

    return router


def _by_link(workspace: Work, token: str) -> Door:
    return Door(f"/s/{token}", lambda: workspace.student(token))


router = pages_behind("/s/{token}", _by_link)


def _drafts(request: Request, door: Door, text: str = "", error: InputError | None = None) -> Response:
    page = door.page()
    if not (page and page.rubric and page.result):
        return nothing(request, door, page, text)
    latest = page.drafts[-1] if page.drafts else None
    comparison = latest and Comparison.of(latest.before, latest.result, latest.rubric, latest.number)
    text = text if error else page.typed or (latest.result if latest else page.result).text
    status = status_of(error) if error else 200
    notes = [note for note in Handout.of(page.result, page.rubric).notes if note.source == TEACHER]
    form = {"text": text, "version": version_of(page.typed), "refusal": error}
    return _show(request, door, "drafts", page, status, comparison=comparison, notes=notes, **form)


def nothing(request: Request, door: Door, page: StudentPage | None = None, text: str = "") -> Response:
    """A wrong link and a revoked one look the same."""
    status = 404 if page is None else 409 if request.method == "POST" else 200
    return _show(request, door, "nothing", page, status, text=text)


def _show(
    request: Request, door: Door, name: str, page: StudentPage | None, status: int = 200, **context: object
) -> Response:
    words = door.words(request, page.rubric.language if page and page.rubric else None)
    return render(request, f"student/{name}.html", status, page=page, door=door, words=words, **context)
