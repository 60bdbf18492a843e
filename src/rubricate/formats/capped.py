"""Reading a file in another process, whose memory and time are capped.

A few kilobytes of PDF, or one stray cell in the far corner of a sheet, can make a library take gigabytes or abort.
"""

import atexit
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import Any, TypeVar

from rubricate.errors import InputError

MOST_MEMORY = 1_000_000_000
MOST_SECONDS = 60
SECONDS_BETWEEN_LOOKS = 0.05
MOST_IDLE = 2  # processes kept for the next file

Found = TypeVar("Found")
_idle: list["subprocess.Popen[bytes]"] = []


def capped(too_large: InputError, read: Callable[..., Found], *arguments: object) -> Found:
    """What `read` returns or raises, or else `too_large`."""
    process = _take()
    assert process.stdin
    assert process.stdout
    Thread(target=_watch, args=[process, finished := Event()], daemon=True).start()
    try:
        pickle.dump((read, arguments), process.stdin)
        process.stdin.flush()
        found: Found | Exception = pickle.load(process.stdout)
    except BaseException as error:
        _end(process)
        if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
            raise too_large from error
        raise
    finally:
        finished.set()
    _idle.append(process) if len(_idle) < MOST_IDLE else _end(process)
    if isinstance(found, Exception):
        raise found
    return found


def _watch(process: "subprocess.Popen[bytes]", finished: Event) -> None:
    """Only Linux caps a process's memory when asked to, so it is measured too."""
    deadline = time.monotonic() + MOST_SECONDS
    while not finished.wait(SECONDS_BETWEEN_LOOKS):
        if (time.monotonic() > deadline or _memory(process.pid) > MOST_MEMORY) and not finished.is_set():
            process.kill()
            return


def _memory(pid: int) -> int:
    import psutil

    with suppress(psutil.Error):
        first = psutil.Process(pid)  # in a virtual environment on Windows, it only starts the real one
        return sum(own.memory_info().rss for own in (first, *first.children(recursive=True)))
    return 0


def _take() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _end(process)
        return process
    # -P keeps the current folder off the path. Each thread of a numeric library would reserve memory.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, **pipes)


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def serve() -> None:
    """Until the pipe closes, or the memory runs out."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError, OSError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        read, arguments = pickle.load(sys.stdin.buffer)
        try:
            found = read(*arguments)
        except MemoryError:
            return
        except Exception as error:
            found = error if isinstance(error, InputError) else RuntimeError(repr(error))
        pickle.dump(found, answers)
        answers.flush()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
