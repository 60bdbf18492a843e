"""A run on this computer: parts in input order, with only a few batches in memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from rubricate.essay import Essay
from rubricate.model import Model
from rubricate.runs.parts import Part, assess_batch
from rubricate.runtime import CAN_FORK, cores

if TYPE_CHECKING:
    from rubricate.runs.checkpoint import Checkpoint

ESSAYS_PER_WORKER = 75 if CAN_FORK else 1000  # fewer do not repay its start


@dataclass(frozen=True)
class Dispatcher:
    """`start` takes a batch, and gives a function that waits for its part. `ahead` batches are started early."""

    model: Model
    start: Callable[[Sequence[Essay]], Callable[[], Part]]
    ahead: int = 0

    def assess(self, essays: Iterable[Essay], checkpoint: "Checkpoint | None" = None) -> Iterator[Part]:
        waiting: deque[Callable[[], Part]] = deque()
        for batch in self.model.batches(essays):
            waiting.append(self._resumed(batch, checkpoint) if checkpoint else self.start(batch))
            if len(waiting) > self.ahead:
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()

    def _resumed(self, batch: Sequence[Essay], checkpoint: "Checkpoint") -> Callable[[], Part]:
        key = checkpoint.key(batch)
        if kept := checkpoint.get(key):
            return lambda: kept
        wait = self.start(batch)

        def wait_and_keep() -> Part:
            part = wait()
            checkpoint.put(key, part)
            return part

        return wait_and_keep


@contextmanager
def dispatcher_for(model: Model, essays: int | None, workers: int | None = None) -> Iterator[Dispatcher]:
    """`essays` is None where there are too many to count.

    A network has threads of its own. It gets workers only if it skims, which leaves much to do outside it, and if they
    can inherit it and will fill the cores.
    """
    workers = workers or min(cores(), cores() if essays is None else essays // ESSAYS_PER_WORKER)
    threaded = model.runs_a_network and not (model.skims and CAN_FORK and workers >= cores())
    if workers < 2 or threaded or model.second:
        yield Dispatcher(model, lambda batch: partial(assess_batch, model, batch))
        return
    from rubricate.processes import process_pool

    with process_pool(partial(_assess_afar, model), workers, CAN_FORK) as start:
        yield Dispatcher(model, start, ahead=2 * workers)


def _assess_afar(model: Model, essays: Sequence[Essay]) -> Part:
    return replace(assess_batch(model, essays), fresh=())
