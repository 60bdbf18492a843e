"""A form counts only if it came from one of our pages: it must repeat the secret in the browser's cookie."""

import secrets

from fastapi import HTTPException, Request

from rubricate.web.cookies import CSRF

FIELD = "csrf"
HEADER = "X-CSRF-Token"


def token_for(request: Request) -> str:
    return CSRF.read(request) or secrets.token_urlsafe(32)


async def check_csrf(request: Request) -> None:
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
