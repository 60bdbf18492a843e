"""How often something may be tried, and how much slow work runs at once."""

import asyncio
import math
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable
from typing import Annotated
from weakref import WeakValueDictionary

from anyio.lowlevel import RunVar
from fastapi import Depends, HTTPException, Request

MOST_SLOW = 16  # of the 40 threads that answer requests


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


class _Turns:
    def __init__(self) -> None:
        self.room, self.own = asyncio.Semaphore(MOST_SLOW), WeakValueDictionary[Hashable, asyncio.Lock]()


_turns: RunVar[_Turns] = RunVar("turns")


async def _take_turn(request: Request) -> AsyncIterator[None]:
    """A slow request waits for its sender's earlier ones to the same route, and holds no thread while it does."""
    if (turns := _turns.get(None)) is None:
        _turns.set(turns := _Turns())
    teacher = getattr(request.state, "teacher", None)
    sender = teacher.id if teacher else request.path_params.get("token")
    async with turns.own.setdefault((sender, request.scope["route"].path), asyncio.Lock()), turns.room:
        yield


Turn = Annotated[None, Depends(_take_turn, scope="function")]  # ask for it after whatever says who is asking
