"""Taking essays in. None is lost, and neither an essay's text nor a teacher's score is ever replaced."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import count
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.errors import InputError, Problem
from rubricate.essay import Essay
from rubricate.formats.sheet import ScoreSheet
from rubricate.text.document import tidy
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import Arrival, ConflictError, File, LimitError, NotFoundError, Outcome, Upload
from rubricate.workspace.storage.columns import LONGEST_NAME, digest, now, storable
from rubricate.workspace.storage.scope import Scope, ask_to_learn, discard_model, essays_of
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, SuggestionRow, UploadRow, new_id
from rubricate.workspace.uploads.files import MOST_ESSAYS, UploadContents, aliases, base_name, read_files, staged

LARGEST_UPLOAD = 200_000_000  # bytes
NAME_COLUMNS = ("student", "name", "full name", "student name", "group")
NO_TEXT = digest("")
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
            newcomers = list(map(_Newcomer.of, contents.essays))
            with self._scope.writing() as (db, assignment):
                if assignment.version != version:
                    raise ConflictError("The rubric changed while the files were being read. Upload them again.")
                row = _Admission(db, assignment).take(newcomers, contents)
                row.files = [base_name(file.name) for file in files]
                row.problems = [problem.relocated(stage.plain) for problem in row.problems]
                row.notes = stage.notes
        return _upload(row)

    def add(self, essays: Sequence[Essay]) -> Upload:
        """Essays that need no reading, with any scores and spans."""
        newcomers = list(map(_Newcomer.of, essays))
        with self._scope.writing() as (db, assignment):
            row = _Admission(db, assignment).take(newcomers, UploadContents())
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


class _Newcomer(NamedTuple):
    """An essay with all that can be worked out before the write lock is taken."""

    essay: Essay
    text: str
    digest: str

    @classmethod
    def of(cls, essay: Essay) -> Self:
        return cls(essay, text := storable(essay.text), digest(tidy(text)))


class _Namesakes:
    """The essays under one id: "7", "7 (2)" and so on. Each is looked at once, however many come."""

    def __init__(self, stem: str, rows: Mapping[str, EssayRow]) -> None:
        self._rows, self._keys = rows, (f"{stem} ({n})" for n in count(2))
        self._next, self._passed = stem, dict[str, str]()

    def key_for(self, text: str) -> str:
        """That of the same text, or else the first that has none."""
        while text not in self._passed and (row := self._rows.get(self._next)) and row.digest != NO_TEXT:
            self._passed.setdefault(row.text, row.key)
            self._next = next(self._keys)
        return self._passed.get(text, self._next)


class _Admission:
    def __init__(self, db: Session, assignment: AssignmentRow) -> None:
        self._db, self._assignment, self._score_store = db, assignment, ScoreStore.of(assignment)
        self._rows = {row.key: row for row in essays_of(db, assignment.id, texts=True)}
        self._positions = count(max((row.position for row in self._rows.values()), default=0) + 1)
        self._namesakes: dict[str, _Namesakes] = {}
        self._problems: list[Problem] = []

    def take(self, newcomers: Sequence[_Newcomer], contents: UploadContents) -> UploadRow:
        admitted = list(map(self._admit, newcomers))
        for sheet in contents.sheets:
            seen = {row.id for row, _ in admitted}
            admitted += [(row, "unchanged") for row in self._join(sheet) if row.id not in seen]
        arrivals = [self._arrival(row, outcome) for row, outcome in admitted]
        if arrivals:
            ask_to_learn(self._db, self._assignment)
        row = UploadRow(
            assignment_id=self._assignment.id, arrivals=arrivals, problems=contents.problems + self._problems
        )
        self._db.add(row)
        return row

    def _admit(self, new: _Newcomer) -> tuple[EssayRow, Outcome]:
        essay, text, readable = new.essay, new.text, new.digest != NO_TEXT
        stem = storable(essay.id).strip()[:LONGEST_NAME] or "essay"
        key = self._namesakes.setdefault(stem, _Namesakes(stem, self._rows)).key_for(text)
        row = self._rows.get(key)
        outcome: Outcome = "unreadable" if not readable else "added" if key == stem else "second"
        if row is None:
            blank: dict[str, Any] = {name: {} for name in ("scores", "highlights", "feedback", "baseline")}
            row = EssayRow(
                id=new_id(), key=key, position=next(self._positions), version=0, comment="", checked=False, **blank
            )
            self._fill(row, new)
        elif readable and row.text != text:
            outcome, row.checked, row.highlights = "repaired", False, {}
            row.version += 1
            self._fill(row, new)
            if stale := self._db.get(SuggestionRow, row.id):
                self._db.delete(stale)
            discard_model(self._db, self._assignment)  # a round under way still has the empty text
        elif readable:
            outcome = "unchanged"
        self._mark(row, essay)
        return row, outcome

    def _fill(self, row: EssayRow, new: _Newcomer) -> None:
        essay = new.essay
        cells = {name.casefold(): cell for name, cell in essay.extra.items()}
        names = (tidy(str(cells.get(column) or "")) for column in NAME_COLUMNS)
        row.assignment_id, row.name = self._assignment.id, next(filter(None, names), row.key)[:LONGEST_NAME]
        row.text, row.digest, row.extra = new.text, new.digest, dict(essay.extra)
        row.flags, row.functions = [asdict(flag) for flag in essay.flags], [asdict(span) for span in essay.functions]
        self._rows[row.key] = row
        if len(self._rows) > MOST_ESSAYS:
            raise LimitError(f"An assignment may hold {MOST_ESSAYS:,} essays, so none were added. Split the class.")
        self._db.add(row)

    def _join(self, sheet: ScoreSheet) -> list[EssayRow]:
        scored = []
        for row in self._rows.values():
            bare = Essay(row.key, row.text, extra=row.extra)
            essay = sheet.join(bare, *aliases(bare))
            self._problems += [Problem(flag.kind, flag.message) for flag in essay.flags]
            if essay.scores:
                self._mark(row, essay)
                scored.append(row)
        self._problems += [Problem(flag.kind, flag.message) for flag in sheet.finish()]
        return scored

    def _mark(self, row: EssayRow, essay: Essay) -> None:
        if not essay.scores and essay.spans is None:
            return
        score_store = self._score_store
        own = score_store.read(row)
        for column, score in essay.scores.items():
            if own.scores.get(column, score) != score:
                cause = f"{row.name} keeps your {own.scores[column]:g} for {column}, and not {score:g}."
                self._problems.append(Problem("score_kept", cause))
        spans = essay.spans or ()
        topics = [topic.id for topic in score_store.rubric.topics] if essay.spans is not None else []
        highlights = {topic: tuple(span for span in spans if span.label == topic) for topic in topics}
        marks = replace(own, scores={**essay.scores, **own.scores}, highlights={**highlights, **own.highlights})
        if marks != own:
            try:
                score_store.write(row, marks)
            except InputError as error:
                raise InputError(f"Essay {row.key}: {error}") from error
            if essay.scores.keys() - own.scores.keys():  # given out of our sight, so neither blind nor sighted
                given = score_store.filed(own.scores)
                row.baseline = {slot: score for slot, score in row.baseline.items() if slot in given}
            row.taught, row.blind = row.taught or now(), False
            row.checked = row.checked or (not row.flags and marks.scores.keys() >= score_store.slots.keys())
            row.version += 1

    def _arrival(self, row: EssayRow, outcome: Outcome) -> Arrival:
        messages, scores = tuple(flag["message"] for flag in row.flags), len(self._score_store.scores(row.scores))
        return Arrival(row.id, row.key, row.name, outcome, len(row.text.split()), scores, messages)


def _upload(row: UploadRow) -> Upload:
    arrivals = ARRIVALS.validate_python(row.arrivals)
    return Upload(row.id, row.created, tuple(row.files), arrivals, tuple(row.problems), tuple(row.notes))
