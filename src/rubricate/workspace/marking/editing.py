"""The review page's writes: keeping what is typed, saving it field by field, and taking a save back."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from rubricate.errors import InputError
from rubricate.grading.clashes import Clash, find_clashes
from rubricate.grading.marks import Marks
from rubricate.result import Result
from rubricate.rubric import Rubric
from rubricate.workspace.marking.bank import bank_words
from rubricate.workspace.marking.fields import (
    Edits,
    FieldEdit,
    Fields,
    disputed,
    edited,
    edits_between,
    fields_of,
    marks_of,
    off_scale,
    scores_under,
)
from rubricate.workspace.marking.reviews import record_marks
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.unsaved import BrowserTab, Unsaved, keep_unsaved, unsaved_rows
from rubricate.workspace.records import ConflictError
from rubricate.workspace.storage.scope import Scope, essay_of
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, SuggestionRow, UndoRow, UnsavedRow, new_id


class NeedsLookError(InputError):
    """A score is off its scale, or clashes with the teacher's words or highlights."""


@dataclass(frozen=True, slots=True)
class SaveRequest:
    """A page's `edits`, and what it had on screen.

    `shown` are the suggested scores, as fields, and `seen` is the suggestion. The teacher was `warned` of some clashes.
    `base` is what was saved when the page was opened.
    """

    tab: BrowserTab
    edits: Edits
    version: int
    rubric_version: int
    overrulings: tuple[str, ...] = ()
    shown: Fields = field(default_factory=dict)
    seen: Result | None = None
    warned: Collection[Clash] = ()
    base: Fields | None = None


class Editing:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def unsaved(self, essay_id: str) -> Unsaved:
        with self._scope.reading() as (db, assignment):
            essay = essay_of(db, assignment, essay_id)
            return Unsaved.of(unsaved_rows(db, essay), fields_of(ScoreStore.of(assignment).read(essay)))

    def unfinished(self) -> list[str]:
        """The ids of the essays that count, and have changes that are not saved."""
        with self._scope.reading() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            query = select(EssayRow, UnsavedRow).join(UnsavedRow).order_by(EssayRow.position)
            found = db.execute(query.where(EssayRow.assignment_id == assignment.id, EssayRow.counts))
            return [
                essay.id
                for essay, rows in groupby(found, lambda row: row[0])
                if Unsaved.of([row[1] for row in rows], fields_of(score_store.read(essay))).edits
            ]

    def keep(self, essay_id: str, tab: BrowserTab, edits: Edits) -> None:
        with self._scope.writing() as (db, assignment):
            keep_unsaved(db, essay_of(db, assignment, essay_id), tab, edits)

    def save(self, essay_id: str, sent: SaveRequest) -> tuple[str, ...]:
        """Change the edited fields alone, and accept the shown scores where the teacher has given none anywhere.

        Gives the names of the columns that still need a score. A ConflictError if one of those fields, or the rubric,
        was changed elsewhere.
        """
        with self._scope.writing() as (db, assignment):
            essay, score_store = essay_of(db, assignment, essay_id), ScoreStore.of(assignment)
            rubric, before, moved = score_store.rubric, score_store.read(essay), essay.version != sent.version
            saved = fields_of(before)
            if disputed(saved, sent.edits) or _is_outdated(assignment, essay, sent):
                raise ConflictError("This essay or its rubric was changed elsewhere, so this was not saved.")
            fields = {**sent.shown, **edited(saved, sent.edits)}
            marks = marks_of(fields, rubric, len(essay.text))
            if _was_unseen(db, essay, sent, marks, rubric):
                raise ConflictError("This essay was scored elsewhere, and its feedback has changed. Look it over.")
            if off_scale(fields, rubric) or set(new_clashes(rubric, before, marks, fields)) - set(sent.warned):
                raise NeedsLookError("Look at the scores again before you save.")
            missing = tuple(own.name for own in score_store.columns if own.weight and own.id not in marks.scores)
            undo = _standing(db, assignment, essay)
            seen = _still_valid(db, essay, sent.seen, moved)
            record_marks(
                db, assignment, score_store, essay, marks, checked=not missing, seen=seen, scores_alone=not sent.seen
            )
            if not missing:  # even with no suggestion on it, this is the page that shows all the teacher's words
                essay.reopened, essay.checked = False, True
            undo.edits, undo.typed = edits_between(saved, fields_of(score_store.read(essay))), list(sent.edits)
            if undo.edits or essay.checked != undo.was_checked:  # a save that is sent twice is undone once
                essays = select(EssayRow.id).filter_by(assignment_id=assignment.id)
                db.execute(delete(UndoRow).where(UndoRow.essay_id.in_(essays)))
                db.add(undo)
            keep_unsaved(db, essay, sent.tab, {})
            bank_words(db, assignment, score_store, essay, fields)
            return missing

    def reopen(self, essay_id: str) -> None:
        """Back to the queue, with its marks. Until it is saved again, it goes out only as an unchecked one would."""
        with self._scope.writing() as (db, assignment):
            if (essay := essay_of(db, assignment, essay_id)).checked:
                essay.reopened, essay.checked, essay.version = True, False, essay.version + 1

    def last_saved(self) -> tuple[str, str] | None:
        """The id of the essay whose save can be undone, and its student's name."""
        with self._scope.reading() as (db, assignment):
            own = EssayRow.assignment_id == assignment.id, UndoRow.rubric_version == assignment.version
            essay = db.scalar(select(EssayRow).join(UndoRow).where(*own))
            return (essay.id, essay.student.name) if essay else None

    def undo(self, essay_id: str) -> bool:
        """Go back to just before the last save, with what was typed kept as unsaved. False if it was not this essay's.

        A field that was changed again since stays as it is.
        """
        with self._scope.writing() as (db, assignment):
            essay, score_store = essay_of(db, assignment, essay_id), ScoreStore.of(assignment)
            if (undo := db.get(UndoRow, essay.id)) is None or undo.rubric_version != assignment.version:
                return False
            # While the blind test goes on, its results are not shown, so a slip can be put right.
            testing = db.scalar(select(EssayRow.id).filter_by(assignment_id=assignment.id, blind=True))
            again = undo.was_blind and testing is not None
            saved = fields_of(score_store.read(essay))
            done = {name: FieldEdit(was, now) for name, (was, now) in undo.edits.items() if saved.get(name) == now}
            fields = edited(saved, {name: FieldEdit(now, was) for name, (was, now) in done.items()})
            marks = marks_of(fields, score_store.rubric, len(essay.text))
            record_marks(
                db, assignment, score_store, essay, marks, checked=undo.was_checked, scores_alone=not undo.was_read
            )
            essay.reopened, essay.checked = undo.was_reopened, undo.was_checked
            essay.blind, essay.blind_scores = (True, {}) if again else (essay.blind, essay.blind_scores)
            keep_unsaved(db, essay, BrowserTab(new_id()), {name: done[name] for name in undo.typed if name in done})
            db.delete(undo)
            return True


def new_clashes(rubric: Rubric, saved: Marks, marks: Marks, fields: Fields) -> list[Clash]:
    """One that was saved has been seen."""
    known = find_clashes(rubric, saved, {})
    written_at = {**saved.scores, **scores_under("written", fields, rubric)}
    return [clash for clash in find_clashes(rubric, marks, written_at) if clash not in known]


def _is_outdated(assignment: AssignmentRow, essay: EssayRow, sent: SaveRequest) -> bool:
    """Whether the page's suggestions must not be accepted any more."""
    if essay.blind and essay.version != sent.version:
        return True
    return (assignment.version, tuple(own["id"] for own in essay.overruled)) != (sent.rubric_version, sent.overrulings)


def _was_unseen(db: Session, essay: EssayRow, sent: SaveRequest, marks: Marks, rubric: Rubric) -> bool:
    """Feedback follows the scores, so one that was given out of sight brings feedback that nobody has read."""
    if sent.base is None or not sent.seen or ((suggestion := db.get(SuggestionRow, essay.id)) and suggestion.kept):
        return False
    shown = scores_under("score", {**sent.shown, **edited(sent.base, sent.edits)}, rubric)
    return any(marks.scores.get(column, score) != score for column, score in shown.items())


def _standing(db: Session, assignment: AssignmentRow, essay: EssayRow) -> UndoRow:
    suggestion = db.get(SuggestionRow, essay.id)
    return UndoRow(
        essay_id=essay.id,
        rubric_version=assignment.version,
        was_checked=essay.checked,
        was_reopened=essay.reopened,
        was_blind=essay.blind,
        was_read=bool(suggestion and suggestion.kept),
    )


def _still_valid(db: Session, essay: EssayRow, seen: Result | None, moved: bool) -> Result | None:
    """A suggestion that another tab has fixed meanwhile stays."""
    suggestion = db.get(SuggestionRow, essay.id)
    return None if moved and suggestion and suggestion.kept else seen
