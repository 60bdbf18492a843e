"""What a student's private link opens."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from markupsafe import Markup

from rubricate.report.comparison import Comparison
from rubricate.report.handout import Handout
from rubricate.text.document import language_code
from rubricate.web.dependencies import Work
from rubricate.web.rendering import redirect, render
from rubricate.workspace import ConflictError, InputError, LimitError, NotFoundError, StudentPage, Workspace

router = APIRouter(prefix="/s/{token}")

MAIN = re.compile(r"<main[^>]*>(.*)</main>", re.DOTALL)
NOTE_LINK = re.compile(r'<a [^>]*data-badge="([^"]*)"')  # its number is drawn by CSS, which leaves it without a name
REFUSALS: Mapping[type[InputError], int] = {ConflictError: 409, LimitError: 429}


@router.get("")
def feedback(request: Request, workspace: Work, token: str) -> Response:
    page = _page(workspace, token)
    if not (page and page.rubric and page.result):
        return _nothing(request, page)
    scores = Handout.of(page.result, page.rubric)
    unchecked = any(s.value is not None and s.column.id not in page.by_teacher for s in scores.card.scores)
    return _show(request, "feedback", page, report=_main(scores.html()), unchecked=unchecked)


@router.get("/drafts")
def drafts(request: Request, workspace: Work, token: str) -> Response:
    return _drafts(request, _page(workspace, token))


@router.post("/drafts")
def submit(request: Request, workspace: Work, token: str, text: Annotated[str, Form()] = "") -> Response:
    try:
        workspace.student(token).submit(text.replace("\r\n", "\n"))
    except InputError as error:
        return _drafts(request, _page(workspace, token), text, error)
    return redirect(request, f"/s/{token}/drafts")


def _page(workspace: Workspace, token: str) -> StudentPage | None:
    try:
        return workspace.student(token).page()
    except NotFoundError:
        return None


def _drafts(request: Request, page: StudentPage | None, text: str = "", error: InputError | None = None) -> Response:
    if not (page and page.result):
        return _nothing(request, page, text)
    latest = page.drafts[-1] if page.drafts else None
    report = latest and _main(Comparison.of(latest.before, latest.result, latest.rubric).html())
    text = text if error else (latest.result if latest else page.result).text
    status = REFUSALS.get(type(error), 422) if error else 200
    return _show(request, "drafts", page, status, report=report, text=text, refusal=error)


def _nothing(request: Request, page: StudentPage | None, text: str = "") -> Response:
    """A wrong link and a revoked one look the same."""
    status = 404 if page is None else 409 if request.method == "POST" else 200
    return _show(request, "nothing", page, status, text=text)


def _show(request: Request, name: str, page: StudentPage | None, status: int = 200, **context: object) -> Response:
    """Until there is a rubric to go by, the language is the browser's."""
    language = page.rubric.language if page and page.rubric else request.headers.get("Accept-Language", "en")[:2]
    phrases = _phrases()
    code = language_code(language) if language_code(language) in phrases else "en"
    words = {**phrases["en"], **phrases[code]}
    return render(request, f"student/{name}.html", status, page=page, language=code, words=words, **context)


@cache
def _phrases() -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads((files("rubricate.web") / "student_phrases.toml").read_text(encoding="utf-8"))


def _main(html: str) -> Markup:
    """The content of one of the report's own pages, in which all of the student's text is already escaped."""
    return Markup(NOTE_LINK.sub(r'\g<0> aria-label="\1"', "".join(MAIN.findall(html))))
