"""Which assignment an activity in the LMS opens.

The LMS keeps the id that a teacher's choice was given, and names it at each launch. Only the first activity to name
it gets it, and only in the same course. So a copy of an activity or a course opens no work and gets no grades.
"""

from collections.abc import Mapping
from typing import Any

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from rubricate.grading.scorecard import columns_of
from rubricate.lti.launches import Launch
from rubricate.lti.services import SCORE
from rubricate.rubric import Rubric
from rubricate.workspace import Assignment
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.scope import Scope, ask_to_send, take_turn
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import ActivityRow, DeliveryRow, TeachingRow

PARAMETER = "rubricate_activity"
MOST_POINTS = 100  # Moodle takes whole points up to this, unless its admin says otherwise


def named_by(launch: Launch) -> str:
    return str(launch.custom.get(PARAMETER, "")) if isinstance(launch.custom, dict) else ""


def place_of(launch: Launch) -> dict[str, Any]:
    """The columns of an ActivityRow that a launch gives."""
    assert launch.link
    column = launch.column
    graded = column and column.lineitem and SCORE in column.scope
    return {"link": launch.link.id} | (
        {"line_item": column.lineitem, "scopes": column.scope} if column and graded else {"line_item": "", "scopes": []}
    )


def opened(store: Store, course_id: str, launch: Launch) -> ActivityRow | None:
    """The activity, brought up to date. A whole class can open one with nothing to write."""
    place = place_of(launch)
    with store.reading() as db:
        present, chosen = _candidates(db, course_id, launch)
    if not chosen and (not present or all(getattr(present, name) == value for name, value in place.items())):
        return present
    with store.writing() as db:
        take_turn(db, course_id)
        present, chosen = _candidates(db, course_id, launch)
        if present and chosen:  # the teacher has chosen again
            if chosen.assignment_id == present.assignment_id:
                db.delete(chosen)
                present.chosen, chosen = chosen.chosen, None
            else:
                db.delete(present)
            db.flush()
        if activity := chosen or present:
            if place["line_item"] != activity.line_item:  # another column, which has none of the grades
                db.execute(delete(DeliveryRow).filter_by(activity_id=activity.id))
            for name, value in place.items():
                setattr(activity, name, value)
            db.flush()
            ask_to_send(db, activity.assignment_id)
        return activity


def _candidates(db: Session, course_id: str, launch: Launch) -> tuple[ActivityRow | None, ActivityRow | None]:
    own = select(ActivityRow).filter_by(course_id=course_id)
    chosen = db.scalar(own.filter_by(id=named_by(launch), link=None))
    return db.scalar(own.filter_by(link=place_of(launch)["link"])), chosen


def original_of(store: Store, launch: Launch, course_id: str, teacher_id: str) -> dict[str, Any]:
    """Of a copied activity: whether it names a `foreign` course's assignment, and which, if the teacher taught that."""
    with store.reading() as db:
        if not (named := db.get(ActivityRow, named_by(launch))):
            return {}
        taught = db.scalar(select(TeachingRow).filter_by(course_id=named.course_id, teacher_id=teacher_id))
        return {"foreign": named.course_id != course_id} | ({"original": named.assignment_id} if taught else {})


def choose(scope: Scope, id: str, place: Mapping[str, Any]) -> None:
    """With no `place`, the first launch that names the `id` gives it one. The same choice twice is made once."""
    with scope.writing() as (db, assignment):
        if not db.get(ActivityRow, id):
            if place:
                db.execute(delete(ActivityRow).filter_by(course_id=scope.teacher_id, link=place["link"]))
            closed = any(own.closed for own in activities_of(db, assignment.id))
            db.add(ActivityRow(id=id, course_id=scope.teacher_id, assignment_id=assignment.id, closed=closed, **place))
            db.flush()
            ask_for_roster(db, assignment.id)


def activities_of(db: Session, assignment_id: str) -> list[ActivityRow]:
    """The latest first."""
    return list(
        db.scalars(select(ActivityRow).filter_by(assignment_id=assignment_id).order_by(ActivityRow.chosen.desc()))
    )


def graded_in(db: Session, assignment_id: str) -> ActivityRow | None:
    """Grades go to one column alone, or they would count twice."""
    return next((activity for activity in activities_of(db, assignment_id) if activity.line_item), None)


def ask_for_roster(db: Session, assignment_id: str) -> None:
    for activity in activities_of(db, assignment_id)[:1]:
        activity.roster_due, activity.roster_tries = now(), 0
        db.flush()
    ask_to_send(db, assignment_id)


def set_closed(scope: Scope, closed: bool) -> None:
    with scope.writing() as (db, assignment):
        db.execute(update(ActivityRow).filter_by(assignment_id=assignment.id).values(closed=closed))


def deep_link(
    registration: Registration, deployment: str, settings: Any, id: str, assignment: Assignment, launch_url: str
) -> str:
    """The signed answer that makes the activity, with a column in the gradebook."""
    column = LineItem().set_label(assignment.title).set_score_maximum(_points(assignment.rubric))
    resource = DeepLinkResource().set_url(launch_url).set_title(assignment.title).set_lineitem(column)
    link = DeepLink(registration, deployment, settings)
    claims = link.get_message_jwt([resource.set_custom_params({PARAMETER: id})])
    return str(link.encode_jwt({name: own for name, own in claims.items() if own is not None}))  # type: ignore[no-untyped-call]


def _points(rubric: Rubric) -> int:
    """The LMS scales each grade to them."""
    total = float(sum(column.weight * column.scale.max for column in columns_of(rubric)))
    return int(total) if total.is_integer() and 0 < total <= MOST_POINTS else MOST_POINTS
