"""The keys that each LMS publishes. A class that arrives at once causes one request, whether or not it is answered."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from rubricate.lti.fetching import LmsError, failure, session_for
from rubricate.lti.platforms import Platform

SECONDS_KEPT = 600


@dataclass(slots=True)
class _Fetched:
    keys: list[Any] = field(default_factory=list)
    problem: str = ""
    at: float = -math.inf
    lock: Lock = field(default_factory=Lock)


class KeySets:
    def __init__(self) -> None:
        self._fetched: dict[str, _Fetched] = defaultdict(_Fetched)

    def of(self, platform: Platform, since: float | None = None) -> dict[str, Any]:
        """As they were lately or, if a monotonic time is given, since then."""
        asked, last = time.monotonic(), self._fetched[platform.keys_url]
        with last.lock:
            if last.at < (since or (asked if last.problem else asked - SECONDS_KEPT)):
                try:
                    last.keys, last.problem = _fetch(platform), ""
                except LmsError as error:
                    last.problem = str(error)
                last.at = time.monotonic()
            if last.problem:
                raise LmsError(f"rubricate could not get the LMS's keys. {last.problem} Try again in a moment.")
            return {"keys": last.keys}


def _fetch(platform: Platform) -> list[Any]:
    with session_for(platform.origins) as session:
        if not (response := session.get(platform.keys_url)).ok:
            raise failure(response)
    try:
        return [key for key in response.json()["keys"] if key["kty"] in ("RSA", "EC")]
    except (ValueError, LookupError, TypeError) as error:
        raise LmsError("Its answer is not a key set.") from error
