"""Uploaded files, on disk while they are read. A file that cannot be read never costs the others."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from rubricate.errors import InputError, Problem
from rubricate.essay import Essay
from rubricate.formats.documents import DOCUMENTS
from rubricate.formats.essays import iter_essays
from rubricate.formats.readers import read_table, stands_apart
from rubricate.formats.rows import Columns
from rubricate.formats.sheet import ScoreSheet
from rubricate.rubric import Rubric
from rubricate.workspace.records import File
from rubricate.workspace.storage.store import Store

MOST_ESSAYS = 2000  # in one assignment
LONGEST_NAME = 240  # bytes


@dataclass(slots=True)
class UploadContents:
    essays: list[Essay] = field(default_factory=list)
    sheets: list[ScoreSheet] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_files(stage: "UploadFolder", files: Sequence[File], rubric: Rubric, text_column: str | None) -> UploadContents:
    """A table with scores and no essays is a score sheet."""
    contents, paths = UploadContents(), [stage.put(file) for file in files]
    apart = [path for path in paths if stands_apart(path)]
    documents = [path for path in paths if path not in apart]
    for group in filter(None, [documents, *([path] for path in apart)]):
        try:
            for essay in islice(
                iter_essays(group, rubric, text_column=text_column, notify=stage.note),
                MOST_ESSAYS + 1 - len(contents.essays),
            ):
                flags = tuple(replace(flag, message=stage.plain(flag.message)) for flag in essay.flags)
                contents.essays.append(replace(essay, flags=flags))
        except InputError as error:
            if sheet := _score_sheet(stage, group[0], rubric):
                contents.sheets.append(sheet)
            else:
                contents.problems += error.problems
    return contents


def aliases(essay: Essay) -> list[str]:
    """What a score sheet may call it, besides its id."""
    files = essay.extra.get("files") if essay.extra.get("lms") else None
    paths = [Path(str(name)) for name in files] if isinstance(files, list) else []
    own = [name for path in paths for name in (path.as_posix(), path.name, path.stem)]
    return [essay.id, *own, *(essay.id + suffix for suffix in DOCUMENTS), essay.id.rpartition("/")[2]]


def _score_sheet(stage: "UploadFolder", path: Path, rubric: Rubric) -> ScoreSheet | None:
    columns = Columns(rubric, needed="id", notify=stage.note)
    try:
        return ScoreSheet(path, read_table(path, columns), columns)
    except InputError:
        return None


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
    with store.scratch() if store else TemporaryDirectory() as folder:
        stage = UploadFolder(Path(folder))
        try:
            yield stage
        except InputError as error:
            raise error.relocated(stage.plain) from error


def base_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f\ud800-\udfff:*?"<>|]', "_", re.split(r"[/\\]", name)[-1])
    return name.encode()[-LONGEST_NAME:].decode(errors="ignore").rstrip(". ") or "file"
