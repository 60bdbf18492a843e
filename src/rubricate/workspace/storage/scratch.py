"""Folders for files that are being read or written. Each has a lock, which shows whether its process still lives."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from rubricate.systems import literal

_ELSEWHERE = "elsewhere"


@contextmanager
def scratch_folder(within: Path) -> Iterator[Path]:
    with _held(folder := within / secrets.token_hex(8)):
        folder.mkdir(mode=0o700)
        yield folder


def sweep(within: Path) -> None:
    """Remove whatever a killed process left."""
    for folder in {path.with_suffix("") for path in within.iterdir()}:
        with suppress(OSError), _held(folder):  # a lock that is taken raises one too
            pass


def sweep_with(folder: Path, file: Path) -> None:
    """For a half-written file that has to lie somewhere else."""
    (folder / _ELSEWHERE).write_bytes(os.fsencode(file))


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    with FileLock(lock, blocking=False, thread_local=False):
        try:
            yield
        finally:
            with suppress(OSError):
                Path(os.fsdecode((folder / _ELSEWHERE).read_bytes())).unlink()
            shutil.rmtree(literal(folder), ignore_errors=True)
    with suppress(OSError):
        lock.unlink()
