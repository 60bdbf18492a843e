"""Worker processes, for a model that one process cannot keep the cores busy with."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from threadpoolctl import threadpool_limits

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.model import Model
from rubricate.runs.parts import Part, assess_batch

_model: Model


@contextmanager
def process_pool(model: Model, size: int, fork: bool) -> Iterator[Callable[[Sequence[Essay]], Callable[[], Part]]]:
    """The processes start here and now, so enter it before any thread starts."""
    context = multiprocessing.get_context("fork" if fork else "spawn")
    with threadpool_limits(1):
        pool = ProcessPoolExecutor(size, context, _start, (model, fork))
        try:
            sys.stdout.flush()
            gc.freeze()  # or else each worker's collector would touch, and so copy, every page
            pool.submit(int)
            gc.unfreeze()
            yield lambda essays: pool.submit(_assess, essays).result
        except BrokenProcessPool as error:
            raise InputError(
                "A worker process was stopped, perhaps for lack of memory. Run the same command again to resume, "
                "with a smaller --workers if it recurs."
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)


def _start(model: Model, forked: bool) -> None:
    global _model
    _model = model
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if not forked:
        threadpool_limits(1)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _assess(essays: Sequence[Essay]) -> Part:
    return replace(assess_batch(_model, essays), fresh=())
