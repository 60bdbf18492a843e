"""Worker processes, for work with which one process cannot keep the cores busy."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from rubricate import runtime
from rubricate.errors import InputError

MOST_PROCESSES = 61 if sys.platform == "win32" else sys.maxsize  # Windows can wait for no more

Item = TypeVar("Item")
Found = TypeVar("Found")

_work: Callable[[Any], Any]
_interruptible: bool


@contextmanager
def process_pool(
    work: Callable[[Item], Found], size: int, fork: bool
) -> Iterator[Callable[[Item], Callable[[], Found]]]:
    """Gives a function that starts `work` on an item, and gives in turn one that waits for what it found.

    The processes start here and now. A forked one has none of this one's threads, and so must need none of their locks.
    """
    context = multiprocessing.get_context("fork" if fork else "spawn")
    with threadpool_limits(1):
        pool = ProcessPoolExecutor(min(size, MOST_PROCESSES), context, _start, (work, fork))
        try:
            sys.stdout.flush()
            gc.freeze()  # or else each worker's collector would touch, and so copy, every page
            pool.submit(int)
            gc.unfreeze()
            yield lambda item: pool.submit(_run, item).result
        except BrokenProcessPool as error:
            raise InputError(
                "A worker process was stopped, perhaps for lack of memory. Run the same command again, "
                "with a smaller --workers if it recurs."
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any], forked: bool) -> None:
    global _work, _interruptible
    _work, runtime.core_limit = work, 1
    sys.stderr = sys.__stderr__  # a progress bar may have put its own there
    # Ctrl-C reaches the whole group, and is the parent's to report.
    _interruptible = signal.signal(signal.SIGINT, signal.SIG_IGN) is signal.default_int_handler
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if not forked:
        threadpool_limits(1)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: object) -> Any:
    if _interruptible:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # or the parent would have to wait for the item
    try:
        return _work(item)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
