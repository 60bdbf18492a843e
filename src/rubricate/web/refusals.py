"""Every error in one place: a page for a browser, and {"detail": ...} for a program."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from rubricate.files import DISK_FULL, disk_is_full
from rubricate.web.cookies import LEARNER, framers
from rubricate.web.dependencies import SignInFirstError
from rubricate.web.rendering import redirect, render
from rubricate.web.wording import for_page
from rubricate.workspace import ConflictError, InputError, LimitError, NotFoundError

MOST_FAULTS = 20
STATUSES = {NotFoundError: 404, ConflictError: 409, LimitError: 429}
HEADINGS = {
    401: "Please sign in again",
    403: "That was not accepted",
    404: "There is nothing here",
    409: "Something changed meanwhile",
    413: "That is too large",
    429: "That is over the limit",
    500: "Something went wrong",
    507: "The server has no room left",
}
PLAINER = {
    "Not Found": "Check the address. What was here may have been deleted.",
    "Method Not Allowed": "This address cannot be opened by itself. Go back, and use the page's own buttons.",
}


def status_of(error: InputError) -> int:
    return STATUSES.get(type(error), 422)


def wants_json(request: Request) -> bool:
    return request.scope["path"].startswith("/api/") or "application/json" in request.headers.get("Accept", "")


def refuse(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    if wants_json(request):
        return JSONResponse({"detail": message}, status, headers)
    heading = HEADINGS.get(status, "That did not work")
    response = render(request, "error.html", status, heading=heading, message=PLAINER.get(message, message))
    response.headers.update(headers or {})
    return response


def full_disk(request: Request, error: Exception, headers: Mapping[str, str] | None = None) -> Response | None:
    """The answer, if that is what lies behind the error."""
    return refuse(request, 507, str(DISK_FULL), headers) if disk_is_full(error) else None


async def _http(request: Request, error: HTTPException) -> Response:
    return full_disk(request, error) or refuse(request, error.status_code, error.detail, error.headers)


async def _input(request: Request, error: InputError) -> Response:
    return full_disk(request, error) or refuse(
        request, status_of(error), str(error) if wants_json(request) else for_page(error)
    )


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    if wants_json(request):
        lines = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:MOST_FAULTS])
        return refuse(request, 422, "\n".join(lines))
    faults = (f"{str(fault['loc'][-1]).replace('_', ' ').capitalize()}: {fault['msg']}." for fault in error.errors())
    return refuse(request, 422, "\n".join([*faults, "Go back and correct it."]))


async def _sign_in_first(request: Request, error: SignInFirstError) -> Response:
    if LEARNER.read(request):
        return refuse(request, 403, "This page is for teachers, and you came from your LMS as a student.")
    if request.method != "GET" or wants_json(request):
        way = "Sign in, or open the activity in your LMS," if framers(request) else "Sign in"
        return refuse(request, 401, f"You are signed out. {way} from another tab, then go back and send this again.")
    path = request.scope["path"]
    return redirect(request, "/sign-in" if path == "/" else f"/sign-in?{urlencode({'next': path})}")


async def _gone(request: Request, error: ClientDisconnect) -> Response:
    """A tab was closed while it was sending. That is no fault of ours to log."""
    return Response(status_code=400)


HANDLERS: dict[type[Exception], Callable[[Request, Any], Awaitable[Response]]] = {
    ClientDisconnect: _gone,
    HTTPException: _http,
    InputError: _input,
    RequestValidationError: _invalid,
    SignInFirstError: _sign_in_first,
}
