"""Uploaded files, on disk while they are read."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from rubricate.errors import InputError, Problem
from rubricate.systems import literal
from rubricate.workspace.records import File
from rubricate.workspace.storage.store import Store

LONGEST_NAME = 240  # bytes


class UploadFolder:
    def __init__(self, folder: Path) -> None:
        self._folder, self._count, self.notes = folder, 0, list[Problem]()

    def note(self, problem: Problem) -> None:
        if (plain := problem.relocated(self.plain)) not in self.notes:
            self.notes.append(plain)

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
def staged(store: Store | None = None) -> Iterator[UploadFolder]:
    with store.scratch() if store else TemporaryDirectory(dir=literal(Path(gettempdir()))) as folder:
        stage = UploadFolder(literal(Path(folder)))
        try:
            yield stage
        except InputError as error:
            raise error.relocated(stage.plain) from error


def base_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f\ud800-\udfff:*?"<>|]', "_", re.split(r"[/\\]", name)[-1])
    return name.encode()[-LONGEST_NAME:].decode(errors="ignore").rstrip(". ") or "file"
