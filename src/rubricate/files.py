"""Reading text, and writing files that appear whole or not at all."""

import errno
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from rubricate.errors import InputError, Notify, Problem, warn

AnyPath = str | PathLike[str]

LONGEST_TEXT = 10_000_000  # characters held at once: a rubric, a grade sheet, a line or a cell
SAMPLE_BYTES = 8_000_000
UNWRITABLE = re.compile(r"[\x00\ud800-\udfff]")  # browsers and databases drop a NUL, and UTF-8 has no lone surrogate
DISK_FULL = Problem("disk_full", "The disk is full.", "Free some space, and try again. What was saved before is safe.")
_FULL = (errno.ENOSPC, errno.EDQUOT, "SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "53100")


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
        raise InputError(f"Cannot {action} {path}: {error.strerror or error}. Check the path.") from error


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


@contextmanager
def replacing(path: AnyPath) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded."""
    path = Path(path)
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not an ordinary file. Give a file name.")
    scratch = target.with_name(f".rubricate-{secrets.token_hex(6)}.part")
    try:
        with explained(path, "write"):
            target.parent.mkdir(parents=True, exist_ok=True)
            scratch.touch()
            if target.exists():
                shutil.copymode(target, scratch)  # a file that was made private stays private
            yield scratch
            scratch.replace(target)
    finally:
        if scratch.exists():
            scratch.unlink()
