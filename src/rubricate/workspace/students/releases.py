"""What students get to see, and the links that they see it by."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from rubricate.grading.marks import scores_in
from rubricate.grading.rule import ONLY_CHECKED, Consent, for_student, held_back
from rubricate.result import Result
from rubricate.rubric import Rubric
from rubricate.workspace.assignments.rubrics import rubric_to_data
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.views import reviews_of
from rubricate.workspace.occasions import Occasion
from rubricate.workspace.records import StudentLink
from rubricate.workspace.storage.columns import digest
from rubricate.workspace.storage.scope import Scope, ask_to_send, essay_of, essays_of
from rubricate.workspace.storage.store import in_turns
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, MemberRow, ReleaseRow


class Releases:
    """Without `essay_ids`, each call is for the whole class."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def publish(self, essay_ids: Collection[str] | None = None, consent: Consent = ONLY_CHECKED) -> int:
        """Release what may go out, as it stands, and say how many. Later changes wait for the next release.

        A student who was withdrawn by name is left out until they are named here.
        """
        if essay_ids is not None:
            with self._scope.writing() as (db, assignment):
                for essay in _chosen(db, assignment, essay_ids):
                    essay.withdrawn = False
        with self._scope.reading() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            chosen = EssayRow.id.in_([essay.id for essay in _chosen(db, assignment, essay_ids)])
            reviews = reviews_of(db, assignment, chosen)
        rubric = score_store.rubric
        ready = [
            review
            for review in reviews
            if review.counts
            and not review.withdrawn
            and (review.checked or review.suggestion)
            and not held_back(review.result, rubric, consent, total=False)
        ]
        # One that is up to date is left alone, so that a second click takes nothing back.
        fresh = [review for review in ready if consent.unseen or review.outdated or not review.released]
        shown, versions = students_rubric(rubric), {review.id: review.version for review in fresh}
        for batch in in_turns(fresh):
            results = {own.id: students_result(for_student(own.result, rubric, consent)) for own in batch}
            with self._scope.writing() as (db, assignment):
                still = set(db.scalars(select(EssayRow.id).where(EssayRow.id.in_(results), ~EssayRow.withdrawn)))
                _unpublish(db, assignment, [own.student_id for own in batch])
                db.add_all(
                    ReleaseRow(essay_id=id, version=versions[id], rubric=shown, result=result, scores=scores_in(result))
                    for id, result in results.items()
                    if id in still
                )
        return len(ready)

    def withdraw(self, essay_ids: Collection[str] | None = None) -> None:
        with self._scope.writing() as (db, assignment):
            essays = _chosen(db, assignment, essay_ids)
            _unpublish(db, assignment, [essay.student_id for essay in essays])
            for essay in essays if essay_ids is not None else ():
                essay.withdrawn = True

    def superseded(self) -> set[str]:
        """The students whose released attempt is no longer the one that counts."""
        with self._scope.reading() as (db, assignment):
            released = select(EssayRow.student_id).join(ReleaseRow)
            return set(db.scalars(released.where(EssayRow.assignment_id == assignment.id, ~EssayRow.counts)))

    def issue_links(
        self, essay_ids: Collection[str] | None = None, *, renew: bool = False, occasion: Occasion | None = None
    ) -> list[StudentLink]:
        """A link for each student who has none. With `renew`, for the others too, whose old links stop working."""
        occasion, links = occasion or Occasion(), []
        with self._scope.writing() as (db, assignment):
            new = occasion.is_new(db, assignment.teacher_id)
            for essay in _chosen(db, assignment, essay_ids):
                student, token = essay.student, occasion.token(essay.student_id)
                if new and (renew or not any(own.link for own in student.attempts)):
                    _revoke(student)
                    essay.link = digest(token)
                if any(own.link == digest(token) for own in student.attempts):
                    links.append(StudentLink(essay.id, student.key, student.name, token))
        return links

    def revoke_links(self, essay_ids: Collection[str] | None = None) -> None:
        with self._scope.writing() as (db, assignment):
            for essay in _chosen(db, assignment, essay_ids):
                _revoke(essay.student)


def _revoke(student: MemberRow) -> None:
    for essay in student.attempts:
        essay.link = None


def _unpublish(db: Session, assignment: AssignmentRow, student_ids: Collection[str]) -> None:
    """Whichever of their attempts was released."""
    theirs = select(EssayRow.id).where(EssayRow.student_id.in_(student_ids))
    db.execute(delete(ReleaseRow).where(ReleaseRow.essay_id.in_(theirs)))
    ask_to_send(db, assignment.id)


def students_rubric(rubric: Rubric) -> dict[str, Any]:
    """Without the references, which are the answers and may be other students' words."""
    return rubric_to_data(rubric.without_references(lambda _: True).model_copy(update={"sources": ()}))


def students_result(result: Result) -> Result:
    """Without what is for the teacher alone."""
    return replace(result, flags=(), priority=0, extra={}, second_reading=None)


def _chosen(db: Session, assignment: AssignmentRow, essay_ids: Collection[str] | None) -> list[EssayRow]:
    if essay_ids is None:
        return [essay for essay in essays_of(db, assignment.id) if essay.counts]
    return [essay_of(db, assignment, id) for id in dict.fromkeys(essay_ids)]
