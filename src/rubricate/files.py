"""Reading text, and writing files that appear whole or not at all."""

import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rubricate.errors import InputError


@contextmanager
def explained(path: Path, action: str) -> Iterator[None]:
    """Turn the operating system's refusal into a message about the user's file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {action} {path}: {error.strerror or error}. Check the path.") from error


def read_text(path: Path) -> str:
    """The file's text in whatever encoding it was saved, with its line ends untouched."""
    import chardet

    with explained(path, "read"):
        data = path.read_bytes()
    try:
        return data.decode(chardet.detect(data, prefer_superset=True, max_bytes=sys.maxsize)["encoding"] or "")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has succeeded."""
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
