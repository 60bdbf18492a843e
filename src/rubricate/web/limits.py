"""How often something may be tried."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable

from fastapi import HTTPException


class RateLimit:
    """At most `most` tries for a key in any `seconds`, counted in this process."""

    def __init__(self, most: int, seconds: float, what: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._seconds, self._what, self._clock = most, seconds, what, clock
        self._tries: dict[Hashable, deque[float]] = {}  # the key that was tried longest ago comes first
        self._lock = threading.Lock()

    def spend(self, key: Hashable) -> None:
        """Count a try, or refuse it. Counting comes first, so that tries made at once cannot all slip through."""
        with self._lock:
            now = self._clock()
            self._forget(now - self._seconds)
            tries = self._tries.get(key, deque(maxlen=self._most))
            if len(tries) == self._most and (wait := math.ceil(tries[0] + self._seconds - now)) > 0:
                minutes = math.ceil(wait / 60)
                message = f"Too many {self._what}. Try again in {minutes} minute{'s' * (minutes > 1)}."
                raise HTTPException(429, message, {"Retry-After": str(wait)})
            tries.append(now)
            self._tries.pop(key, None)
            self._tries[key] = tries

    def refund(self, key: Hashable) -> None:
        """Take back a try that turned out well."""
        with self._lock:
            if tries := self._tries.get(key):
                tries.pop()

    def _forget(self, before: float) -> None:
        while self._tries:
            key, tries = next(iter(self._tries.items()))
            if tries and tries[-1] > before:
                return
            del self._tries[key]
