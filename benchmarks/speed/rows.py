"""What a row of the table is, and how one of its cells is timed."""

import gc
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.speed.batches import SIZES, Batch
from rubricate.text.memo import forget

FEW = ("1", "150", "long")
CLASS = ("150",)
CLASSES = ("150", "1500")
TRIES, ENOUGH = 3, 0.1  # seconds

Action = Callable[[], object]


@dataclass(frozen=True)
class Row:
    """`prepare` is not timed, and gives what is. A full run adds the `slow` sizes. An action may work only `once`."""

    name: str
    prepare: Callable[[Batch], Action]
    sizes: tuple[str, ...] = tuple(SIZES)
    slow: tuple[str, ...] = ()
    once: bool = False

    def time(self, batch: Batch, clock: Callable[[], float]) -> float:
        """The best of a few tries, or of one if that takes long."""
        action, times = self.prepare(batch), []
        gc.collect()
        gc.freeze()  # or the collector would walk the inputs of every other row
        while len(times) < (1 if self.once else TRIES) and sum(times) < ENOUGH:
            forget()
            start = clock()
            action()
            times.append(clock() - start)
        return min(times)
