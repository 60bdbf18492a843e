"""Splits side by side, each in a process of its own. The figures are the same with any number of them."""

import multiprocessing
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from rubricate.errors import Problem
from rubricate.evaluation.splits import Split
from rubricate.processes import Found, process_pool
from rubricate.runtime import CAN_FORK, cores

MOST_SENTENCES = 200_000  # that all the workers learn from at once, which takes about 3 GB


@dataclass(frozen=True)
class Workers:
    """What the work adds to `noted` arrives there from any process."""

    count: int = 1
    noted: list[Problem] = field(default_factory=list)

    @classmethod
    def up_to(cls, most: int | None, sentences: int) -> Self:
        """Unasked, a program that has threads or workers of its own is not forked."""
        alone = threading.active_count() == 1 and not multiprocessing.parent_process()
        return cls(min(most or (cores() if alone else 1), MOST_SENTENCES // max(sentences, 1)) if CAN_FORK else 1)

    def map(self, work: Callable[[Split], Found], splits: Sequence[Split], warm: bool = False) -> Iterator[Found]:
        """Unless this process is `warm` from like work, it does the first, so the workers inherit what that loads."""
        others = splits if warm else splits[1:]
        if not warm:
            yield work(splits[0])
        if (count := min(self.count, len(others))) < 2:
            yield from map(work, others)
            return
        with process_pool(partial(self._noting, work), count, fork=True) as start:
            running, waiting = deque(map(start, others[:count])), deque(others[count:])
            while running:
                found, noted = running.popleft()()
                if waiting:
                    running.append(start(waiting.popleft()))
                self.noted.extend(noted)
                yield found

    def _noting(self, work: Callable[[Split], Found], split: Split) -> tuple[Found, list[Problem]]:
        self.noted.clear()
        return work(split), self.noted
