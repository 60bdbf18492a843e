"""Pages and redirects. The report's templates are there too, under `report/`."""

from datetime import datetime
from urllib.parse import quote, unquote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader

from rubricate.files import UNWRITABLE
from rubricate.languages import counted
from rubricate.report.rendering import environment
from rubricate.web.cookies import CSRF, NOTICE, framers, token_for
from rubricate.web.wording import columns_offered, for_page
from rubricate.workspace.storage.columns import new_token

YEAR = 365 * 24 * 3600


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y}"


_report = PackageLoader("rubricate.report")
# The report's templates import each other by bare name, so they are also the last resort.
_others = PrefixLoader({"report": _report, "lti": PackageLoader("rubricate", "lti/templates")})
_loader = ChoiceLoader([PackageLoader("rubricate.web"), _others, _report])
templates = environment.overlay(loader=_loader)
templates.filters = dict(
    environment.filters, counted=counted, day=day, for_page=for_page, columns_offered=columns_offered
)
templates.globals = dict(environment.globals, new_token=new_token)


def render(request: Request, template: str, status: int = 200, **context: object) -> HTMLResponse:
    """Every template also gets `request`, `csrf_token`, `notice`, `error`, and the signed-in `teacher` or None.

    A teacher's also get the server's `second_reader` or None.
    """
    token, notice = token_for(request), unquote(NOTICE.read(request))
    teacher = getattr(request.state, "teacher", None)
    common = {"request": request, "csrf_token": token, "notice": notice, "error": None, "teacher": teacher}
    common["second_reader"] = teacher and request.app.state.workspace.reader
    common["from_lms"] = bool(framers(request))
    page = templates.get_template(template).render(common | context)
    response = HTMLResponse(UNWRITABLE.sub("\ufffd", page), status)
    if not CSRF.read(request):
        CSRF.write(request, response, token, YEAR)  # a tab that the browser restores must still be able to save
    if notice:
        NOTICE.clear(request, response)
    return response


def redirect(request: Request, path: str, notice: str = "") -> RedirectResponse:
    """Go on to `path`, which shows `notice` once. The notice travels in a cookie, so it names no student."""
    response = RedirectResponse(path, 303)
    if notice:
        NOTICE.write(request, response, quote(notice[:500]), max_age=60)
    return response


def absolute(request: Request, path: str) -> str:
    """A link to give to someone else."""
    return str(request.app.state.settings.public_url or request.base_url).rstrip("/") + path
