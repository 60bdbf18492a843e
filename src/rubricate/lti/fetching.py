"""Every request to an LMS goes through here: only to its own addresses, never by a redirect, and within limits."""

import re
import time
from collections.abc import Collection
from contextlib import closing, suppress
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from rubricate.errors import InputError
from rubricate.lti.platforms import origin_of

SECONDS, MOST_BYTES = 15, 10_000_000  # for one answer
LONGEST_WAIT, LONGEST_REASON = 3600, 200
BUSY = (408, 429, 502, 503, 504)
_OUTDATED = re.compile("before last updated timestamp|earlier timestamp", re.IGNORECASE)


class LmsError(InputError):
    """The LMS said no, and would again."""


class PassingError(LmsError):
    """It may work later."""


class BusyError(PassingError):
    """Nothing else will work now either. The LMS may have said how many `seconds` to wait."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds


class OutdatedError(LmsError):
    """It has a grade with a later time."""


class _Fence(HTTPAdapter):
    def __init__(self, origins: Collection[str]) -> None:
        super().__init__()
        self._origins = origins

    def send(self, request: requests.PreparedRequest, *given: Any, **options: Any) -> requests.Response:
        if (origin := origin_of(request.url or "")) not in self._origins:
            raise LmsError(
                f"The LMS named {origin}, which is not among its registered addresses. "
                "Whoever runs rubricate can add it with `rubricate lti allow`."
            )
        deadline, body = time.monotonic() + SECONDS, bytearray()
        options |= {"stream": True, "timeout": SECONDS}
        try:
            with closing(response := super().send(request, **options)):
                if response.status_code in range(300, 400):
                    raise BusyError(f"{origin} sent rubricate to another address, which it does not follow.")
                while chunk := response.raw.read1(2**16, decode_content=True):
                    body += chunk
                    if len(body) > MOST_BYTES:
                        raise LmsError(f"{origin} answered with over {MOST_BYTES // 10**6} MB, which is the limit.")
                    if time.monotonic() > deadline:
                        raise requests.Timeout
                response._content, response._content_consumed = bytes(body), True
        except requests.exceptions.SSLError as error:
            raise BusyError(f"The TLS certificate of {origin} is not trusted on rubricate's server.") from error
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise BusyError(f"{origin} could not be reached, or did not answer in {SECONDS} seconds.") from error
        return response


def session_for(origins: Collection[str]) -> requests.Session:
    session = requests.Session()
    session.headers["User-Agent"] = "rubricate"
    session.mount("", _Fence(origins))
    for scheme in ("http://", "https://"):
        del session.adapters[scheme]
    return session


def failure(response: requests.Response) -> LmsError:
    """Moodle says "outdated" with 409 and Canvas with 400. Canvas may say "slow down" with 403."""
    status, reason = response.status_code, _reason(response)
    said = f"The LMS answered {status}" + (f": {reason.rstrip('.')}." if reason else ".")
    if status in BUSY or status == 401 or (status == 403 and "rate limit" in response.text.casefold()):
        wait = response.headers.get("Retry-After", "")
        with suppress(urllib3.exceptions.InvalidHeader):
            return BusyError(said, min(urllib3.Retry().parse_retry_after(wait), LONGEST_WAIT))
        return BusyError(said)
    if status == 409 or (status == 400 and _OUTDATED.search(reason)):
        return OutdatedError(said)
    return PassingError(said) if status >= 500 else LmsError(said)


def _reason(response: requests.Response) -> str:
    found: Any = response.reason
    with suppress(ValueError, RecursionError):
        body = response.json()
        while isinstance(body, dict | list) and body:
            keys = ("errors", "message", "reason", "error_description", "error")
            body = body[0] if isinstance(body, list) else next((body[key] for key in keys if key in body), None)
        found = body if isinstance(body, str) else found
    return " ".join(str(found or "").partition("{")[0].split())[:LONGEST_REASON]  # Moodle repeats what it was sent
