"""Scores that are given from a list of the class, with the rest of each essay out of sight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy.orm import Session

from rubricate.workspace.marking.entries import entries_of
from rubricate.workspace.marking.reviews import record_marks
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import ConflictError, EssaySummary
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, SuggestionRow

# Why an essay must be opened on its own page.
Hold = Literal["blind", "flagged", "unassessed"]


@dataclass(frozen=True, slots=True)
class ScoreEdit:
    """`was` is the teacher's own score as they saw it, and `suggested` the model's. None is no score."""

    essay: str
    column: str
    was: float | None
    score: float | None
    suggested: float | None = None


@dataclass(frozen=True, slots=True)
class EditOutcome:
    """`score` is the teacher's now.

    `unread`: this edit changed feedback that they had read. `reopened`: the essay waits for its own page even so.
    """

    state: Literal["saved", "same", "changed", "gone"] | Hold
    score: float | None = None
    unread: bool = False
    reopened: bool = False


def hold_on(entry: EssaySummary) -> Hold | None:
    if entry.blind:
        return "blind"
    if entry.flags and not entry.checked:
        return "flagged"
    return None if entry.assessed else "unassessed"


def edit_scores(scope: Scope, rubric_version: int, edits: Sequence[ScoreEdit]) -> list[EditOutcome]:
    """Each edit is made only if the score is still what it `was`, so it is safe to send twice, and in reverse."""
    with scope.writing() as (db, assignment):
        if assignment.version != rubric_version:
            raise ConflictError("The rubric was changed elsewhere, so this was not saved. Reload the page.")
        score_store, named = ScoreStore.of(assignment), EssayRow.id.in_([edit.essay for edit in edits])
        found = {entry.id: entry for entry in entries_of(db, assignment, EssayRow.counts, named)}
        return [
            _edit(db, assignment, score_store, found[edit.essay], edit) if edit.essay in found else EditOutcome("gone")
            for edit in edits
        ]


def _edit(
    db: Session, assignment: AssignmentRow, score_store: ScoreStore, entry: EssaySummary, edit: ScoreEdit
) -> EditOutcome:
    essay, suggestion = db.get_one(EssayRow, entry.id), db.get(SuggestionRow, entry.id)
    marks = score_store.read(essay)
    now = marks.scores.get(edit.column)
    if now == edit.score:
        return EditOutcome("same", now)
    if now != edit.was:
        return EditOutcome("changed", now)
    if edit.score is not None and (hold := hold_on(replace(entry, checked=essay.checked, blind=essay.blind))):
        return EditOutcome(hold, now)
    scores = {id: score for id, score in {**marks.scores, edit.column: edit.score}.items() if score is not None}
    checked, was_read = score_store.is_finished(essay, scores), bool(suggestion and suggestion.kept)
    record_marks(db, assignment, score_store, essay, replace(marks, scores=scores), checked=checked, scores_alone=True)
    if now is None and edit.suggested is not None and (slot := score_store.slots[edit.column]) in essay.baseline:
        essay.baseline = essay.baseline | {slot: edit.suggested}  # the list keeps its suggestions as the model moves on
    unread = was_read and not (suggestion and suggestion.kept)
    return EditOutcome("saved", score_store.read(essay).scores.get(edit.column), unread, essay.reopened)
