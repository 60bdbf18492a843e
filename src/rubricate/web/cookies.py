"""The app's cookies, out of scripts' reach and behind TLS bound to this host, and the check against forged forms."""

import secrets
from dataclasses import dataclass
from typing import Literal

from fastapi import HTTPException, Request, Response

FIELD = "csrf"
HEADER = "X-CSRF-Token"


@dataclass(frozen=True, slots=True)
class Cookie:
    purpose: str

    def read(self, request: Request) -> str:
        return request.cookies.get(self._name(request), "")

    def write(self, request: Request, response: Response, value: str, max_age: int | None = None) -> None:
        """Where an LMS may frame the app there is a twin, which a browser keeps apart for each site that frames it."""
        name, secure, framed = self._name(request), request.app.state.settings.secure, bool(framers(request))
        if framed:
            response.set_cookie(name, value, max_age, secure=True, httponly=True, samesite="none")
            header, twin = response.raw_headers.pop()  # Starlette can write the attribute only from Python 3.14
            response.raw_headers.append((header, twin + b"; Partitioned"))
        # For a browser that refuses the twin, this one must come with the LMS's form. With no TLS it cannot say so.
        same_site: Literal["lax", "none"] | None = "lax" if not framed else "none" if secure else None
        response.set_cookie(name, value, max_age, secure=secure, httponly=True, samesite=same_site)

    def clear(self, request: Request, response: Response) -> None:
        self.write(request, response, "", max_age=0)

    def _name(self, request: Request) -> str:
        return f"{'__Host-' if request.app.state.settings.secure else ''}rubricate_{self.purpose}"


SESSION = Cookie("session")
CSRF = Cookie("csrf")
NOTICE = Cookie("notice")
AFTER_NEW = Cookie("after_new")  # the page that is waiting for a new assignment
LEARNER = Cookie("learner")  # the last to come from an LMS was a student. It only chooses the words of a refusal.


def framers(request: Request) -> list[str]:
    """The origins that may show this answer in a frame."""
    return getattr(request.state, "framers", [])


def token_for(request: Request) -> str:
    return CSRF.read(request) or secrets.token_urlsafe(32)


async def check_csrf(request: Request) -> None:
    """A form counts only if it came from one of our pages: it must repeat the secret in the browser's cookie."""
    if request.method in ("GET", "HEAD"):
        return
    expected = CSRF.read(request)
    sent = request.headers.get(HEADER) or str((await request.form()).get(FIELD, ""))
    # Another port or subdomain can plant a cookie, but cannot forge where the browser says the request came from.
    ours = request.headers.get("Sec-Fetch-Site", "same-origin") in ("same-origin", "none")
    if not (ours and expected and secrets.compare_digest(sent.encode(), expected.encode())):
        raise HTTPException(
            403,
            "This form is out of date, or did not come from rubricate, so nothing was changed. "
            "Go back, copy anything you typed, and reload the page. Cookies must be allowed.",
        )
