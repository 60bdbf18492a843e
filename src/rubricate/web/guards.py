"""What every request passes before any page sees it, and the headers that every answer carries."""

import logging

from fastapi import HTTPException, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rubricate.web.cookies import framers
from rubricate.web.dependencies import is_teacher
from rubricate.web.refusals import full_disk, refuse
from rubricate.web.settings import MEGABYTE, Settings

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action {forms}; base-uri 'none'; frame-ancestors {framers}"
)
HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

access_log = logging.getLogger("rubricate.access")


def headers_for(request: Request) -> dict[str, str]:
    caching = "no-cache" if request.scope["path"].startswith("/static/") else "no-store"
    tls = {"Strict-Transport-Security": "max-age=31536000"} if request.app.state.settings.secure else {}
    forms = " ".join(["'self'", *getattr(request.state, "form_targets", ())])
    policy = POLICY.format(forms=forms, framers=" ".join(framers(request)) or "'none'")
    return HEADERS | tls | {"Cache-Control": caching, "Content-Security-Policy": policy}


class Embedding:
    """What an LMS changes in the guard. With none, nothing may frame the app, and only a teacher uploads."""

    async def framers(self) -> list[str]:
        return []

    def student_limit(self, request: Request) -> int:
        """In bytes, if the request is a signed-in student's."""
        return 0


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app, self.settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in headers_for(request).items():
                    headers.setdefault(name, value)
                _log(request, message["status"])
            await send(message)

        # A load balancer probes /healthz by address, and learns nothing from it.
        if _host(request) in self.settings.hosts or scope["path"] == "/healthz":
            if not scope["path"].startswith(("/static/", "/healthz")):
                request.state.framers = await request.app.state.embedding.framers()
            return await self.app(scope, self._limited(request, receive), send_with_headers)
        refusal = "rubricate does not answer at this address. Whoever runs it can allow the address with --public-url."
        return await refuse(request, 400, refusal)(scope, receive, send_with_headers)

    def _limited(self, request: Request, receive: Receive) -> Receive:
        """Counts the body as it arrives, since a sender need not declare its length."""
        length = request.headers.get("Content-Length", "")
        declared, received, limit = int(length) if length.isdecimal() else 0, 0, self.settings.request_limit

        async def receive_within_limit() -> Message:
            nonlocal received, limit
            message = await receive()
            received += len(message.get("body", b""))
            size = max(declared, received)
            if size > limit:
                limit = max(limit, await run_in_threadpool(self._upload_limit, request))
            if size > limit:
                raise HTTPException(413, f"That is more than the limit of {limit / MEGABYTE:g} MB. Send less at once.")
            return message

        return receive_within_limit

    def _upload_limit(self, request: Request) -> int:
        return self.settings.upload_limit if is_teacher(request) else request.app.state.embedding.student_limit(request)


def _log(request: Request, status: int) -> None:
    """The route's pattern and never the path, which can hold a student's or a teacher's link."""
    route = getattr(request.scope.get("route"), "path", "-")
    access_log.info("%s %s %s %s", request.client.host if request.client else "-", request.method, route, status)


def _host(request: Request) -> str:
    host = request.headers.get("Host", "").lower()
    name, _, port = host.rpartition(":")
    return (name if name and port.isdecimal() else host).removeprefix("[").removesuffix("]")


async def apologize(request: Request, error: Exception) -> Response:
    """For a fault of our own. Starlette sends this answer from outside the guard, so it brings its own headers."""
    message = "The fault is rubricate's, and the server's log has the details. What you saved before is safe."
    headers = headers_for(request)
    return full_disk(request, error, headers) or refuse(request, 500, message, headers)
