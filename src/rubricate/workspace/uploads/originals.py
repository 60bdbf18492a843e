"""Each file as the student handed it in, so that the teacher can see its figures and layout."""

import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from rubricate.errors import InputError
from rubricate.formats.submissions.submission import Submission
from rubricate.workspace.records import File, NotFoundError
from rubricate.workspace.storage.scope import Scope, essay_of
from rubricate.workspace.storage.store import SECONDS_BETWEEN_TURNS
from rubricate.workspace.storage.tables import EssayRow, OriginalRow
from rubricate.workspace.uploads.staging import UploadFolder

BYTES_IN_A_TURN = 20_000_000


@dataclass(frozen=True, slots=True)
class StagedFile:
    path: Path
    digest: str


def set_aside(stage: UploadFolder, submission: Submission) -> list[StagedFile]:
    """On disk, since a class's files need not fit in memory. One that cannot be unpacked has its flag already."""
    kept = []
    for part in submission.parts:
        with suppress(InputError):
            data = part.entry.read()
            kept.append(StagedFile(stage.put(File(part.entry.base, data)), hashlib.sha256(data).hexdigest()))
    return kept


class Originals:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def names(self, essay_id: str) -> dict[str, str]:
        """By id."""
        with self._scope.reading() as (db, assignment):
            own = select(OriginalRow).filter_by(essay_id=essay_of(db, assignment, essay_id).id)
            return {row.id: row.name for row in db.scalars(own.order_by(OriginalRow.name))}

    def get(self, essay_id: str, original_id: str) -> File:
        with self._scope.reading() as (db, assignment):
            own = select(OriginalRow).filter_by(id=original_id, essay_id=essay_of(db, assignment, essay_id).id)
            if row := db.scalar(own):
                return File(row.name, row.data)
        raise NotFoundError("There is no such file.")

    def keep(self, files: Iterable[tuple[str, StagedFile]]) -> None:
        """Each with its essay's id. They go in lots, so that a teacher's save never waits long."""
        waiting = list(files)
        while waiting:
            with self._scope.writing() as (db, assignment):
                essays = select(EssayRow.id).filter_by(assignment_id=assignment.id)
                present = select(OriginalRow.essay_id, OriginalRow.digest).where(OriginalRow.essay_id.in_(essays))
                living, known, size = set(db.scalars(essays)), {tuple(row) for row in db.execute(present)}, 0
                while waiting and size < BYTES_IN_A_TURN:
                    essay_id, file = waiting.pop()
                    if essay_id in living and (essay_id, file.digest) not in known:
                        known.add((essay_id, file.digest))
                        size += len(data := file.path.read_bytes())
                        db.add(OriginalRow(essay_id=essay_id, name=file.path.name, digest=file.digest, data=data))
            time.sleep(SECONDS_BETWEEN_TURNS if waiting else 0)
