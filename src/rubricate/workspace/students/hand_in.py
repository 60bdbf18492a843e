"""An essay that a student hands in themselves. What cannot be read is refused at once, while they can mend it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.errors import InputError, ignore
from rubricate.essay import Essay
from rubricate.formats.sources import Source
from rubricate.formats.submissions.entries import Entry
from rubricate.formats.submissions.joining import read_submission
from rubricate.formats.submissions.submission import Attachment, Submission
from rubricate.languages import words_for
from rubricate.rubric import Rubric
from rubricate.workspace.records import ConflictError, File, LimitError
from rubricate.workspace.roster.attempts import join
from rubricate.workspace.storage.columns import NO_TEXT, now
from rubricate.workspace.storage.scope import Scope, ask_to_learn
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, MemberRow, OriginalRow, ReleaseRow
from rubricate.workspace.students.student import LONGEST_DRAFT, Proof
from rubricate.workspace.students.unsent import Keeping, keep_typed
from rubricate.workspace.uploads.admission import Newcomer, blank_essay
from rubricate.workspace.uploads.files import HandedIn
from rubricate.workspace.uploads.originals import Originals, set_aside
from rubricate.workspace.uploads.staging import UploadFolder, staged

MOST_ATTEMPTS, MOST_FILES = 10, 5
ARRIVED = "arrived"  # in an essay's `extra`, when the student's own hand-in came


@dataclass(frozen=True, slots=True)
class Receipt:
    """Of the latest attempt. It has no time if the teacher added it, and does not count if an earlier one is marked."""

    text: str
    arrived: datetime | None
    files: tuple[str, ...]
    counts: bool
    released: bool


@dataclass(frozen=True, slots=True)
class Desk:
    """`barred` says why nothing can be handed in now."""

    title: str
    name: str
    language: str
    prompt: str | None
    receipt: Receipt | None
    typed: str
    released: bool
    barred: str


class HandIn:
    def __init__(self, scope: Scope, proof: Proof, *, closed: bool) -> None:
        self._scope, self._proof, self._closed = scope, proof, closed

    def desk(self) -> Desk:
        with self._scope.reading() as (db, assignment):
            student, rubric = self._proof(db), Rubric.stored(assignment.rubric)
            receipt = _receipt(db, student.attempts[-1]) if student.attempts else None
            released, barred = _is_released(db, student), self._barred(db, assignment, student)
            return Desk(
                assignment.title, student.name, rubric.language, rubric.prompt, receipt, student.typed, released, barred
            )

    def keep(self, text: str, seen: str) -> Keeping:
        with self._scope.writing() as (db, assignment):
            return keep_typed(self._admissible(db, assignment, text), text, seen)

    def send(self, text: str = "", files: Sequence[File] = ()) -> None:
        """Files, or else the text. A second click adds nothing."""
        with self._scope.reading() as (db, assignment):
            words = _words(assignment)
            if self._barred(db, assignment, student := self._proof(db)) and _is_latest(student, text):
                return
            key = self._admissible(db, assignment, "" if files else text).key
        if len(files) > MOST_FILES:
            raise LimitError(words["many_files"].format(limit=MOST_FILES))
        with staged(self._scope.store) as stage:
            new = Newcomer.of(_read(stage, key, files, words) if files else HandedIn(Essay(key, text)))
            if new.digest == NO_TEXT:
                raise InputError(words["empty"])
            with self._scope.writing() as (db, assignment):
                if not _is_latest(student := self._proof(db), new.text):
                    _add(db, assignment, self._admissible(db, assignment, ""), new)
                student.typed, essay_id = student.typed if files else "", student.attempts[-1].id
            Originals(self._scope).keep((essay_id, file) for file in new.work.originals)

    def _admissible(self, db: Session, assignment: AssignmentRow, text: str) -> MemberRow:
        if why := self._barred(db, assignment, student := self._proof(db)):
            raise ConflictError(why)
        if len(text) > LONGEST_DRAFT:
            raise LimitError(_words(assignment)["long"].format(count=len(text), limit=LONGEST_DRAFT))
        return student

    def _barred(self, db: Session, assignment: AssignmentRow, student: MemberRow) -> str:
        reasons = {
            "graded": _is_released(db, student),
            "shut": self._closed,
            "many_attempts": len(student.attempts) >= MOST_ATTEMPTS,
        }
        return next((_words(assignment)[why].format(limit=MOST_ATTEMPTS) for why, true in reasons.items() if true), "")


def _read(stage: UploadFolder, key: str, files: Sequence[File], words: dict[str, str]) -> HandedIn:
    entries = [Entry.of(Source(stage.put(file))) for file in files]
    submission = Submission(key, list(map(Attachment, entries)))
    reading = read_submission(submission, ignore)
    if not reading.text.strip():
        raise InputError(words["unreadable"])  # the flags' advice is for a teacher
    flags = tuple(replace(flag, message=stage.plain(flag.message)) for flag in reading.flags)
    essay = Essay(key, reading.text, extra={"files": [entry.name for entry in entries]}, flags=flags)
    return HandedIn(essay, set_aside(stage, submission))


def _add(db: Session, assignment: AssignmentRow, student: MemberRow, new: Newcomer) -> None:
    present = select(EssayRow.key, EssayRow.position).filter_by(assignment_id=assignment.id)
    positions = {row.key: row.position for row in db.execute(present)}
    key = next(key for n in count(1) if (key := new.stem + f" ({n})" * (n > 1)) not in positions)
    new.fill(row := blank_essay(key, max(positions.values(), default=0) + 1, len(positions)), assignment)
    row.extra = row.extra | {ARRIVED: now().isoformat(timespec="seconds")}
    db.add(row)
    join(student, row)
    ask_to_learn(db, assignment)


def _is_latest(student: MemberRow, text: str) -> bool:
    return bool(student.attempts) and student.attempts[-1].text == text


def _is_released(db: Session, student: MemberRow) -> bool:
    return any(db.get(ReleaseRow, essay.id) for essay in student.attempts)


def _receipt(db: Session, essay: EssayRow) -> Receipt:
    files = db.scalars(select(OriginalRow.name).filter_by(essay_id=essay.id).order_by(OriginalRow.name))
    return Receipt(essay.text, arrival(essay), tuple(files), essay.counts, bool(db.get(ReleaseRow, essay.id)))


def arrival(essay: EssayRow) -> datetime | None:
    """A teacher's sheet may have a column of the same name."""
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(str(essay.extra.get(ARRIVED)))).tzinfo:
            return moment
    return None


def _words(assignment: AssignmentRow) -> dict[str, str]:
    return words_for(Rubric.stored(assignment.rubric).language, "hand_in")
