"""The ways in which essays come, and the account of each upload."""

from collections.abc import Sequence

from pydantic import TypeAdapter
from sqlalchemy import select

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import Arrival, ConflictError, File, LimitError, NotFoundError, Upload
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.tables import UploadRow
from rubricate.workspace.uploads.admission import Admission, Newcomer
from rubricate.workspace.uploads.files import MOST_ESSAYS, HandedIn, UploadContents, read_files
from rubricate.workspace.uploads.originals import Originals
from rubricate.workspace.uploads.staging import base_name, staged

LARGEST_UPLOAD = 200_000_000  # bytes
ARRIVALS = TypeAdapter(tuple[Arrival, ...])


class Intake:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def upload(self, files: Sequence[File], *, text_column: str | None = None) -> Upload:
        """Zips, documents and sheets, in any mix. A sheet of scores alone is joined to the essays, old and new."""
        with self._scope.reading() as (_, assignment):
            rubric, version = ScoreStore.of(assignment).rubric, assignment.version
        if not files:
            raise InputError("Choose at least one file: a zip, documents or a sheet.")
        if len(files) > MOST_ESSAYS or sum(len(file.data) for file in files) > LARGEST_UPLOAD:
            raise LimitError(f"One upload may hold {MOST_ESSAYS:,} files and {LARGEST_UPLOAD // 10**6} MB. Split it.")
        with staged(self._scope.store) as stage:
            contents = read_files(stage, files, rubric, text_column)
            newcomers = list(map(Newcomer.of, contents.work))
            with self._scope.writing() as (db, assignment):
                if assignment.version != version:
                    raise ConflictError("The rubric changed while the files were being read. Upload them again.")
                row = (admission := Admission(db, assignment)).take(newcomers, contents)
                row.files = [base_name(file.name) for file in files]
                row.problems = [problem.relocated(stage.plain) for problem in row.problems]
                row.notes = [*stage.notes, *row.notes]
            Originals(self._scope).keep(admission.originals)
        return _upload(row)

    def add(self, essays: Sequence[Essay]) -> Upload:
        """Essays that need no reading, with any scores and spans."""
        newcomers = [Newcomer.of(HandedIn(essay)) for essay in essays]
        with self._scope.writing() as (db, assignment):
            row = Admission(db, assignment).take(newcomers, UploadContents())
        return _upload(row)

    def uploads(self) -> list[Upload]:
        """The latest first."""
        with self._scope.reading() as (db, assignment):
            rows = select(UploadRow).filter_by(assignment_id=assignment.id).order_by(UploadRow.created.desc())
            return [_upload(row) for row in db.scalars(rows)]

    def get(self, upload_id: str) -> Upload:
        if found := next((upload for upload in self.uploads() if upload.id == upload_id), None):
            return found
        raise NotFoundError("There is no such upload.")


def _upload(row: UploadRow) -> Upload:
    arrivals = ARRIVALS.validate_python(row.arrivals)
    return Upload(
        row.id, row.created, tuple(row.files), arrivals, tuple(row.problems), tuple(row.notes), tuple(row.added)
    )
