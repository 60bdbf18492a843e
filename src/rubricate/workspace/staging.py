"""Uploaded files on disk for as long as the readers need them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rubricate.workspace.notes import noted
from rubricate.workspace.records import File

LONGEST_NAME = 240  # bytes


class Stage:
    def __init__(self, folder: Path, notes: list[str]) -> None:
        self._folder, self._count, self.notes = folder, 0, notes

    def put(self, file: File) -> Path:
        """Under its own name, which says whose it is, and in a folder of its own, since names repeat."""
        self._count += 1
        path = self._folder / str(self._count) / base_name(file.name)
        path.parent.mkdir()
        path.write_bytes(file.data)
        return path

    def plain(self, message: str) -> str:
        """Without the server's paths."""
        return re.sub(rf"{re.escape(f'{self._folder}{os.sep}')}\d+[/\\]", "", message)


@contextmanager
def staged(within: Path | None = None) -> Iterator[Stage]:
    with TemporaryDirectory(dir=within) as folder, noted() as notes:
        yield Stage(Path(folder), notes)


def base_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f\ud800-\udfff:*?"<>|]', "_", re.split(r"[/\\]", name)[-1])
    return name.encode()[-LONGEST_NAME:].decode(errors="ignore").rstrip(". ") or "file"
