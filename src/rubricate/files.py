"""Reading text, and writing files that appear whole or not at all."""

import errno
import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from io import BytesIO
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.systems import LONGEST_WINDOWS_PATH, is_too_long

AnyPath = str | PathLike[str]

LONGEST_TEXT = 10_000_000  # characters held at once: a rubric, a grade sheet, a line or a cell
SAMPLE_BYTES = 8_000_000
UNWRITABLE = re.compile(r"[\x00\ud800-\udfff]")  # browsers and databases drop a NUL, and UTF-8 has no lone surrogate
DISK_FULL = Problem("disk_full", "The disk is full.", "Free some space, and try again. What was saved before is safe.")
IN_USE = "it is open in another program, or is protected"
MOST_WAITS, SECONDS_TO_WAIT = 10, 0.1
_FULL = (errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "53100")
_set_aside: ContextVar[list[Problem]] = ContextVar("set_aside")


@contextmanager
def explained(path: Path, action: str) -> Iterator[None]:
    """Turn the operating system's refusal into a message about the user's file."""
    try:
        yield
    except OSError as error:
        if disk_is_full(error):
            raise InputError(
                replace(DISK_FULL, cause=f"Cannot {action} {path}: the disk is full.", place=str(path))
            ) from error
        raise InputError(f"Cannot {action} {path}: {_reason(path, error)}") from error


def _reason(path: Path, error: OSError) -> str:
    if isinstance(error, PermissionError):  # Windows says no more than this of a file that is in use
        return f"{IN_USE}. Close it in that program, such as Excel or Word, or use another place."
    if isinstance(error, FileNotFoundError) and is_too_long(path):
        return f"its path is over Windows' limit of {LONGEST_WINDOWS_PATH} characters. Use a folder with a shorter one."
    return f"{error.strerror or error}. Check the path."


def disk_is_full(error: BaseException | None) -> bool:
    """Whether that lies behind the error, in the words of the system, SQLite or PostgreSQL."""
    codes = (getattr(error, name, None) for name in ("errno", "sqlite_errorname", "sqlstate"))
    return error is not None and (
        any(code in _FULL for code in codes) or disk_is_full(error.__cause__ or error.__context__)
    )


def read_text(path: Path, notify: Notify = warn) -> str:
    """The file's text in whatever encoding it was saved, with its line ends untouched."""
    with _open_text(path, notify) as stream:
        text = stream.read(LONGEST_TEXT + 1)
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{path} has over {LONGEST_TEXT:,} characters. Check that it is the right file.")
    return text


def read_lines(path: Path, notify: Notify, encoding: str | None = None, errors: str = "strict") -> Iterator[str]:
    """Like `read_text`, a line at a time, for a file of any size."""
    with _open_text(path, notify, encoding, errors) as stream:
        while line := stream.readline(LONGEST_TEXT + 1):
            if len(line) > LONGEST_TEXT:
                raise InputError(f"{path} has a line of over {LONGEST_TEXT:,} characters. Give each essay its own row.")
            yield line


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook` for JSON, where the last of two equal keys would otherwise win silently."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key!r} is given twice")
        found[key] = value
    return found


def decode(data: bytes, place: str, notify: Notify) -> str:
    """Like `read_text`, for bytes that came from `place`."""
    with _textual(place):
        return data.decode(detect_encoding(BytesIO(data), place, notify))


@contextmanager
def _open_text(path: Path, notify: Notify, encoding: str | None = None, errors: str = "strict") -> Iterator[TextIO]:
    with (
        _textual(path),
        explained(path, "read"),
        path.open(encoding=encoding or _encoding(path, notify), errors=errors, newline="") as stream,
    ):
        yield stream


@contextmanager
def _textual(path: Path | str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"{path} is not text, or not all in one encoding. Save it as UTF-8 text.") from error


def _encoding(path: Path, notify: Notify) -> str:
    with path.open("rb") as file:
        return detect_encoding(file, path, notify)


def detect_encoding(file: BinaryIO, path: Path | str, notify: Notify) -> str:
    """The encoding of the bytes in `file`, with a note where it is a guess."""
    import chardet

    # A large file cannot be shown whole, and ASCII says nothing about what follows it.
    sample = file.read(SAMPLE_BYTES)
    while sample.isascii() and (following := file.read(SAMPLE_BYTES)):
        sample = following
    sample += file.read(SAMPLE_BYTES)
    # Nobody saves in UTF-7 or HZ, but ordinary punctuation can look like their escapes.
    found = chardet.detect(sample, prefer_superset=True, max_bytes=sys.maxsize, exclude_encodings=("utf-7", "hz"))
    if (encoding := found["encoding"]) is None:
        raise UnicodeError("binary data")
    if not sample.isascii() and not encoding.lower().startswith("utf"):
        cause, fix = (
            f"{path} is not in UTF-8, and was read as {encoding}.",
            "If its letters look wrong, save it as UTF-8.",
        )
        notify(Problem("guessed_encoding", cause, fix, str(path), {"encoding": encoding}))
    return encoding


def check_writable(*paths: Path) -> None:
    """Try what `replacing` will do, before the work that would be lost. It leaves no trace."""
    for path in paths:
        with explained(path, "write"):
            target = _target(path)
            if target.exists():
                target.replace(target)  # Windows refuses this while another program has the file open
            home = next((folder for folder in target.parents if folder.exists()), target.parent)
            (trial := _scratch_in(home)).mkdir()
            try:
                (copy := trial / target.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
                copy.touch()
            finally:
                shutil.rmtree(trial, ignore_errors=True)


@contextmanager
def replacing(path: AnyPath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded."""
    with explained(path := Path(path), "write"):
        target = _target(path)
        scratch = _scratch_in(target.parent)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            scratch.touch()
            if target.exists():
                shutil.copymode(target, scratch)  # a file that was made private stays private
            yield scratch
            _put_in_place(scratch, target, path)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_text(path: AnyPath, text: str) -> None:
    """In UTF-8, with its line ends untouched."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())


@contextmanager
def keeping_locked_outputs() -> Iterator[None]:
    """In this block, a file that cannot take its place gets another name, and the error waits for the other files."""
    token = _set_aside.set(problems := list[Problem]())
    try:
        yield
    except InputError as error:
        raise InputError(*problems, *error.problems) from error
    finally:
        _set_aside.reset(token)
    if problems:
        raise InputError(*problems)


def _target(path: Path) -> Path:
    if (target := path.resolve()).exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file. Give a file name.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError
    return target


def _scratch_in(folder: Path) -> Path:
    return folder / f".rubricate-{secrets.token_hex(6)}.part"


def _put_in_place(scratch: Path, target: Path, path: Path) -> None:
    for _ in range(MOST_WAITS):  # a virus scanner, or a program that syncs files, holds a new one for a moment
        with suppress(PermissionError):
            scratch.replace(target)
            return
        time.sleep(SECONDS_TO_WAIT)
    if (problems := _set_aside.get(None)) is None:
        raise PermissionError
    names = (target.with_stem(f"{target.stem} (new{f' {n}' if n > 1 else ''})") for n in count(1))
    scratch.replace(other := next(name for name in names if not name.exists()))
    cause = f"{path} was left as it was: {IN_USE}. Nothing is lost: the new one is {other}."
    problems.append(Problem("locked", cause, "Use that in its place.", str(path)))
