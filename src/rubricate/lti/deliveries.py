"""The grades that the LMS should have, which are the released ones, and how each has fared."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.exports.comments import plain_comment
from rubricate.grading.rule import Consent, held_back
from rubricate.lti.activities import graded_in
from rubricate.lti.rosters import user_of
from rubricate.report.handout import Handout
from rubricate.rubric import Rubric
from rubricate.workspace.marking.score_store import RESULT
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.scope import Scope, ask_to_send
from rubricate.workspace.storage.tables import DeliveryRow, EssayRow, MemberRow, ReleaseRow
from rubricate.workspace.students.hand_in import arrival

APART = timedelta(seconds=1.05)  # Moodle refuses a grade that is not a whole second later than its last
RELEASED = Consent(provisional=True, flagged=True)  # the teacher's consent was asked for at the release

Fate = Literal["refused", "retrying", "unmatched", "sending", "taken", "unreleased", "absent"]


@dataclass(frozen=True, slots=True)
class Dispatch:
    """One student's grade. `found` is the share that the LMS has, where that is in the way."""

    name: str
    user: str | None
    arrived: datetime | None
    undecided: bool
    fate: Fate = "absent"
    points: tuple[float, float] | None = None
    problem: str = ""
    found: float | None = None
    withdrawn: bool = False


def share_of(grade: dict[str, Any]) -> float | None:
    return grade["earned"] / grade["possible"] if grade else None


def plan(scope: Scope, activity_id: str, *, emptying: bool) -> None:
    """Bring the deliveries into line with the releases, or with none. A release that changes nothing sends nothing."""
    with scope.reading() as (db, assignment):
        known, released = _deliveries(db, activity_id), {} if emptying else _released(db, assignment.id)
        changed = {user: own for user, own in released.items() if user not in known or known[user].released != own[1]}
        grades = {user: _grade(db, essay_id) for user, (essay_id, _) in changed.items()}
    if not changed and all(user in released or not row.released for user, row in known.items()):
        return
    with scope.writing() as (db, assignment):
        known, released = _deliveries(db, activity_id), {} if emptying else _released(db, assignment.id)
        for user, (grade, problem) in grades.items():
            if released.get(user) == changed[user]:
                db.add(row := known.get(user) or DeliveryRow(activity_id=activity_id, user=user, grade={}, ours=[]))
                row.essay_id, row.released = changed[user]
                if problem or grade != row.grade:
                    _queue(row, grade, changed[user][1], problem)
        for user, row in known.items():
            if row.released and user not in released:
                row.released = None
                _queue(row, {}, now(), "")
                row.due = row.due if row.ours else None  # it was never sent


def send_again(scope: Scope, users: Collection[str] | None, *, overwrite: bool) -> int:
    """Without `users`, all that the LMS has not taken. To `overwrite` is to replace the grade that was found there."""
    with scope.writing() as (db, assignment):
        activity = graded_in(db, assignment.id)
        rows = _deliveries(db, activity.id).values() if activity else ()
        asked = [row for row in rows if (row.user in users if users else row.problem)]
        ready = [
            row for row in asked if (row.grade or not row.released) and (_in_the_way(row) is not None) == overwrite
        ]
        for row in ready:
            _queue(row, row.grade, now(), "", row.found)
        ask_to_send(db, assignment.id)
        return len(ready)


def dispatches(db: Session, assignment_id: str) -> list[Dispatch]:
    activity = graded_in(db, assignment_id)
    rows, released = _deliveries(db, activity.id) if activity else {}, _released(db, assignment_id)
    counting = db.scalars(select(EssayRow).filter_by(assignment_id=assignment_id, counts=True))
    arrivals, found = {essay.student_id: arrival(essay) for essay in counting}, []
    for student in db.scalars(select(MemberRow).filter_by(assignment_id=assignment_id).order_by(MemberRow.name)):
        own = Dispatch(student.name, user_of(student.ids), arrivals.get(student.id), student.undecided)
        handed_in = student.id in arrivals
        if own.user is None:
            found += [replace(own, fate="unmatched")] * handed_in
            continue
        row, moment = rows.get(own.user), released[own.user][1] if own.user in released else None
        if (row and row.released) != moment:
            found.append(replace(own, fate="sending"))
        elif row and (moment or row.due or row.problem):
            found.append(_under_way(own, row))
        else:
            found.append(replace(own, fate="unreleased" if handed_in else "absent"))
    return found


def _under_way(own: Dispatch, row: DeliveryRow) -> Dispatch:
    fate: Fate = ("retrying" if row.problem else "sending") if row.due else ("refused" if row.problem else "taken")
    points = (row.grade["earned"], row.grade["possible"]) if row.grade else None
    return replace(
        own, fate=fate, points=points, problem=row.problem, found=_in_the_way(row), withdrawn=not row.released
    )


def _in_the_way(row: DeliveryRow) -> float | None:
    return None if row.due else row.found


def _queue(row: DeliveryRow, grade: dict[str, Any], decided: datetime, problem: str, over: float | None = None) -> None:
    row.grade, row.problem, row.found, row.tries = grade, problem, over, 0
    row.decided = max(decided, row.taken + APART) if row.taken else decided
    row.due = None if problem else row.decided


def _deliveries(db: Session, activity_id: str) -> dict[str, DeliveryRow]:
    return {row.user: row for row in db.scalars(select(DeliveryRow).filter_by(activity_id=activity_id))}


def _released(db: Session, assignment_id: str) -> dict[str, tuple[str, datetime]]:
    """For each of the LMS's students, the essay that is released, and when."""
    query = (
        select(MemberRow.ids, EssayRow.id, ReleaseRow.created).select_from(ReleaseRow).join(EssayRow).join(MemberRow)
    )
    rows = db.execute(query.where(EssayRow.assignment_id == assignment_id).order_by(ReleaseRow.created))
    return {user: (essay_id, moment) for ids, essay_id, moment in rows if (user := user_of(ids))}


def _grade(db: Session, essay_id: str) -> tuple[dict[str, Any], str]:
    """What the student's own page shows, or why that is no grade."""
    release = db.get_one(ReleaseRow, essay_id)
    result, rubric = RESULT.validate_python(release.result), Rubric.stored(release.rubric)
    if problem := held_back(result, rubric, RELEASED):
        return {}, str(problem)
    handout, arrived = Handout.of(result, rubric), arrival(db.get_one(EssayRow, essay_id))
    points = {"earned": round(max(handout.card.earned, 0), 6), "possible": round(handout.card.possible, 6)}
    return points | {
        "comment": plain_comment(handout),
        "arrived": arrived and arrived.isoformat(timespec="milliseconds"),
    }, ""
