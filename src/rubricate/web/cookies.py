"""The app's cookies, out of scripts' reach and behind TLS bound to this host, and the check against forged forms."""

import secrets
from dataclasses import dataclass

from fastapi import HTTPException, Request, Response

FIELD = "csrf"
HEADER = "X-CSRF-Token"


@dataclass(frozen=True, slots=True)
class Cookie:
    purpose: str

    def read(self, request: Request) -> str:
        return request.cookies.get(self._name(request), "")

    def write(self, request: Request, response: Response, value: str, max_age: int | None = None) -> None:
        secure = request.app.state.settings.secure
        response.set_cookie(self._name(request), value, max_age, secure=secure, httponly=True, samesite="lax")

    def clear(self, request: Request, response: Response) -> None:
        self.write(request, response, "", max_age=0)

    def _name(self, request: Request) -> str:
        return f"{'__Host-' if request.app.state.settings.secure else ''}rubricate_{self.purpose}"


SESSION = Cookie("session")
CSRF = Cookie("csrf")
NOTICE = Cookie("notice")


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
