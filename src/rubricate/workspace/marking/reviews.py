"""The teacher's pass over the essays."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from rubricate.result import Result
from rubricate.workspace.marking.agreement import note_baseline
from rubricate.workspace.marking.checkpoints import displace, reinstate
from rubricate.workspace.marking.entries import entries_of
from rubricate.workspace.marking.overview import ClassOverview, overview_of
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.suggestions import filled
from rubricate.workspace.marking.views import reviews_of
from rubricate.workspace.records import ConflictError, EssaySummary, Marks, Review
from rubricate.workspace.storage.scope import Scope, ask_to_learn, essay_of
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, SuggestionRow


class Reviews:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def entries(self, *, every_attempt: bool = False) -> list[EssaySummary]:
        """The essays that count, in the order of arrival. Much quicker than `all`."""
        with self._scope.reading() as (db, assignment):
            return entries_of(db, assignment, every_attempt or EssayRow.counts)

    def overview(self) -> ClassOverview:
        with self._scope.reading() as (db, assignment):
            return overview_of(db, assignment)

    def get(self, essay_id: str) -> Review:
        with self._scope.reading() as (db, assignment):
            return _review(db, assignment, essay_of(db, assignment, essay_id))

    def all(self) -> list[Review]:
        with self._scope.reading() as (db, assignment):
            return reviews_of(db, assignment, EssayRow.counts)

    def among(self, essay_ids: Collection[str]) -> list[Review]:
        """Those that are still there, in the order of arrival."""
        with self._scope.reading() as (db, assignment):
            return reviews_of(db, assignment, EssayRow.id.in_(essay_ids))

    def results(self) -> list[Result]:
        """For the exports."""
        return [review.result for review in self.all()]

    def save(
        self,
        essay_id: str,
        version: int,
        marks: Marks,
        *,
        checked: bool | None = True,
        seen: Result | None = None,
        scores_alone: bool = False,
    ) -> Review:
        """Replace the teacher's marks, if the essay is still at `version`; otherwise raise ConflictError.

        To accept a suggestion, put it in `marks`. Checking a blind essay reveals its suggestions. Checking any
        other keeps its highlights and feedback as they are: as in `seen`, if the teacher had an earlier suggestion.
        `scores_alone` says that they had no highlights or feedback before them. If `checked` is None, the scores
        decide it.
        """
        with self._scope.writing() as (db, assignment):
            essay, score_store = essay_of(db, assignment, essay_id), ScoreStore.of(assignment)
            if essay.version != version:
                raise ConflictError(
                    "This essay or its rubric was changed elsewhere, perhaps in another tab, so this was not saved."
                )
            checked = score_store.is_finished(essay, marks.scores) if checked is None else checked
            record_marks(
                db, assignment, score_store, essay, marks, checked=checked, seen=seen, scores_alone=scores_alone
            )
            return _review(db, assignment, essay)


def record_marks(
    db: Session,
    assignment: AssignmentRow,
    score_store: ScoreStore,
    essay: EssayRow,
    marks: Marks,
    *,
    checked: bool,
    seen: Result | None = None,
    scores_alone: bool = False,
) -> None:
    """What `Reviews.save` does, inside the caller's transaction. Every route by which a teacher scores ends here."""
    before, was_checked = score_store.read(essay), essay.checked
    if scores_alone and marks != before:
        displace(db, essay, score_store)
    score_store.write(essay, marks)
    essay.reopened = essay.reopened and (scores_alone or not checked)
    checked = checked and not essay.reopened
    after, newly_read = score_store.read(essay), False
    if (suggestion := db.get(SuggestionRow, essay.id)) and not essay.blind:
        kept = checked and (not scores_alone or (suggestion.kept and after == before))
        newly_read, suggestion.kept = kept and not suggestion.kept, kept
        if seen and not scores_alone:
            filled(suggestion, seen, score_store.rubric)
    if (after.scores, after.highlights) != (before.scores, before.highlights):
        note_baseline(db, assignment, score_store, essay, before.scores)
        ask_to_learn(db, assignment)
    if essay.blind and checked:
        essay.blind, essay.blind_scores = False, essay.scores
    essay.checked = checked
    essay.version += newly_read or (after, checked) != (before, was_checked)
    if not scores_alone:
        essay.displaced = {}
    elif after != before:
        reinstate(db, essay, score_store)


def _review(db: Session, assignment: AssignmentRow, essay: EssayRow) -> Review:
    return reviews_of(db, assignment, EssayRow.id == essay.id)[0]
