"""What students get to see, and the links that they see it by."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from sqlalchemy import delete
from sqlalchemy.orm import Session

from rubricate.result import Result
from rubricate.rubric import Rubric
from rubricate.workspace.assignments.rubrics import rubric_to_data
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.views import joined, review_of
from rubricate.workspace.records import StudentLink
from rubricate.workspace.storage.columns import digest, new_token, now
from rubricate.workspace.storage.scope import Scope, essay_of, essays_of
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, ReleaseRow

NAMING = ("lms", "student", "group")


class Releases:
    """Without `essay_ids`, each call is for the whole class."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def publish(self, essay_ids: Collection[str] | None = None, *, unchecked: bool = False) -> int:
        """Release the checked essays as they stand, and say how many. Later changes wait for the next release.

        `unchecked` adds those with suggestions alone, unless they are flagged or wait to be scored blind.
        """
        with self._scope.writing() as (db, assignment):
            score_store, count = ScoreStore.of(assignment), 0
            ids, rubric = (
                [essay.id for essay in _chosen(db, assignment, essay_ids)],
                students_rubric(score_store.rubric),
            )
            for rows in joined(db, assignment, EssayRow.id.in_(ids), whole=True):
                review = review_of(score_store, rows)
                if review.checked or (unchecked and review.suggestion and not review.flags):
                    row = rows[2] or ReleaseRow(essay_id=review.id)
                    row.version, row.created, row.by_teacher = review.version, now(), list(review.marks.scores)
                    row.rubric, row.result = rubric, students_result(review.result)
                    db.add(row)
                    count += 1
            return count

    def withdraw(self, essay_ids: Collection[str] | None = None) -> None:
        with self._scope.writing() as (db, assignment):
            ids = [essay.id for essay in _chosen(db, assignment, essay_ids)]
            db.execute(delete(ReleaseRow).where(ReleaseRow.essay_id.in_(ids)))

    def issue_links(self, essay_ids: Collection[str] | None = None, *, renew: bool = False) -> list[StudentLink]:
        """A link for each essay that has none. With `renew`, for the others too, whose old links stop working."""
        with self._scope.writing() as (db, assignment):
            links = []
            for essay in _chosen(db, assignment, essay_ids):
                if renew or essay.link is None:
                    links.append(StudentLink(essay.id, essay.key, essay.name, new_token()))
                    essay.link = digest(links[-1].token)
            return links

    def revoke_links(self, essay_ids: Collection[str] | None = None) -> None:
        with self._scope.writing() as (db, assignment):
            for essay in _chosen(db, assignment, essay_ids):
                essay.link = None


def students_rubric(rubric: Rubric) -> dict[str, Any]:
    """Without the references, which are the answers and may be other students' words."""
    topics = tuple(topic.model_copy(update={"references": ()}) for topic in rubric.topics)
    return rubric_to_data(rubric.model_copy(update={"topics": topics, "sources": ()}))


def students_result(result: Result) -> Any:
    """Without what is for the teacher alone."""
    return replace(
        result, flags=(), priority=0, extra={key: result.extra[key] for key in NAMING if key in result.extra}
    )


def _chosen(db: Session, assignment: AssignmentRow, essay_ids: Collection[str] | None) -> list[EssayRow]:
    if essay_ids is None:
        return essays_of(db, assignment.id)
    return [essay_of(db, assignment, id) for id in dict.fromkeys(essay_ids)]
