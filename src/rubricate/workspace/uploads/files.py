"""Uploaded files, on disk while they are read. A file that cannot be read never costs the others."""

import os
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rubricate.errors import InputError, RubricateWarning
from rubricate.essay import Essay
from rubricate.formats import iter_essays
from rubricate.formats.documents import DOCUMENTS
from rubricate.formats.readers import TABLES, read_table
from rubricate.formats.rows import Columns
from rubricate.formats.sheet import ScoreSheet
from rubricate.rubric import Rubric
from rubricate.workspace.records import File

MOST_ESSAYS = 2000  # in one assignment
LONGEST_NAME = 240  # bytes
_turn = threading.RLock()  # the warning filters belong to the whole process, and so does the PDF reader


@dataclass(slots=True)
class UploadContents:
    essays: list[Essay] = field(default_factory=list)
    sheets: list[ScoreSheet] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_files(stage: "UploadFolder", files: Sequence[File], rubric: Rubric, text_column: str | None) -> UploadContents:
    """A table with scores and no essays is a score sheet."""
    contents, paths = UploadContents(), [stage.put(file) for file in files]
    apart = [path for path in paths if path.suffix.lower() in (*TABLES, ".zip")]
    documents = [path for path in paths if path not in apart]
    for group in filter(None, [documents, *([path] for path in apart)]):
        try:
            for essay in islice(
                iter_essays(group, rubric, text_column=text_column), MOST_ESSAYS + 1 - len(contents.essays)
            ):
                flags = tuple(replace(flag, message=stage.plain(flag.message)) for flag in essay.flags)
                contents.essays.append(replace(essay, flags=flags))
        except InputError as error:
            if sheet := _score_sheet(group[0], rubric):
                contents.sheets.append(sheet)
            else:
                contents.problems.append(stage.plain(str(error)))
    return contents


def aliases(essay: Essay) -> list[str]:
    """What a score sheet may call it, besides its id."""
    files = essay.extra.get("files") if essay.extra.get("lms") else None
    paths = [Path(str(name)) for name in files] if isinstance(files, list) else []
    own = [name for path in paths for name in (path.as_posix(), path.name, path.stem)]
    return [essay.id, *own, *(essay.id + suffix for suffix in DOCUMENTS), essay.id.rpartition("/")[2]]


def _score_sheet(path: Path, rubric: Rubric) -> ScoreSheet | None:
    columns = Columns(rubric, needed="id")
    try:
        return ScoreSheet(path, read_table(path, columns), columns)
    except InputError:
        return None


class UploadFolder:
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
def staged(within: Path | None = None) -> Iterator[UploadFolder]:
    with TemporaryDirectory(dir=within) as folder, noted() as notes:
        yield UploadFolder(Path(folder), notes)


def base_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f\ud800-\udfff:*?"<>|]', "_", re.split(r"[/\\]", name)[-1])
    return name.encode()[-LONGEST_NAME:].decode(errors="ignore").rstrip(". ") or "file"


@contextmanager
def noted() -> Iterator[list[str]]:
    """Another thread's warnings may be about another teacher's students, and are passed on."""
    notes: list[str] = []
    thread = threading.get_ident()
    with _turn, warnings.catch_warnings(action="always", category=RubricateWarning):
        show = warnings.showwarning

        def note(message: Warning | str, *others: Any, **named: Any) -> None:
            if threading.get_ident() == thread and isinstance(message, RubricateWarning):
                notes.append(str(message))
            else:
                show(message, *others, **named)

        warnings.showwarning = note
        yield notes
