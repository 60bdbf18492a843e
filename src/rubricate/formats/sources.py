"""The files that a user's paths stand for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePosixPath
from stat import S_ISDIR

from rubricate.errors import InputError
from rubricate.files import AnyPath, explained

Sources = AnyPath | Iterable[AnyPath]

HIDDEN_PREFIXES = (".", "~$")
SYSTEM_NAMES = ("thumbs.db", "desktop.ini", "__macosx", "icon\r")


@dataclass(frozen=True, slots=True)
class Source:
    """`folder` is the one that the user named, if the file was found in it."""

    path: Path
    folder: Path | None = None

    @property
    def name(self) -> str:
        """The file's name, after any subfolders that lead to it."""
        return self.path.relative_to(self.folder or self.path.parent).as_posix()


def essay_files(sources: Sources) -> list[Path]:
    """The files that reading `sources` would take essays from."""
    return [source.path for source in find(sources)]


def find(sources: Sources) -> list[Source]:
    found = []
    for path in map(Path, [sources] if isinstance(sources, str | PathLike) else sources):
        with explained(path, "read"):
            is_folder = S_ISDIR(path.stat().st_mode)
        if not is_folder:
            found.append(Source(path))
        elif inside := [Source(file, path) for file in _walk(path)]:
            found += inside
        else:
            raise InputError(f"The folder {path} is empty. Put one file in it for each essay.")
    return found


def is_clutter(name: str) -> bool:
    """Whether a file or folder was left there by the system, and not by a person."""
    return (name.startswith(HIDDEN_PREFIXES) and name not in (".", "..")) or name.lower() in SYSTEM_NAMES


def natural(name: str) -> tuple[list[int | str], str]:
    """A sort key that puts essay2 before essay10."""
    parts = re.split(r"(\d{1,30})", PurePosixPath(name).stem.casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)], name


def _walk(folder: Path) -> Iterator[Path]:
    with explained(folder, "read"):
        for path in sorted(folder.iterdir(), key=lambda path: natural(path.name)):
            if not is_clutter(path.name):
                yield from _walk(path) if path.is_dir() and not path.is_symlink() else [path]
