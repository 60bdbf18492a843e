"""The LMS's students, on an assignment's class list."""

from collections.abc import Callable, Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.lti.roles import Person
from rubricate.workspace.roster.lists import Listing
from rubricate.workspace.roster.members import LTI
from rubricate.workspace.roster.roster import Roster
from rubricate.workspace.storage.columns import digest
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.tables import MemberRow, TeachingRow

LONGEST_SHOWN = 12  # characters of an id


def user_of(ids: list[str]) -> str | None:
    return next((id.removeprefix(f"{LTI}:") for id in ids if id.startswith(f"{LTI}:")), None)


def student_in(db: Session, assignment_id: str, is_meant: Callable[[str], bool]) -> MemberRow | None:
    listed = db.execute(select(MemberRow.id, MemberRow.ids).filter_by(assignment_id=assignment_id))
    return next((db.get(MemberRow, id) for id, ids in listed.all() if (user := user_of(ids)) and is_meant(user)), None)


def enrol(scope: Scope, user: str, person: Person) -> None:
    """One who has opened the activity, whether or not the roster has come."""
    with scope.reading() as (db, assignment):
        if (known := student_in(db, assignment.id, user.__eq__)) and (known.name != known.key or not person.full_name):
            return
    Roster(scope).add([_listing(user, person)])


def take_roster(scope: Scope, people: Mapping[str, Person]) -> None:
    """It also ends the access of a teacher who has left. Moodle lists a teacher who cannot edit as a learner."""
    with scope.writing() as (db, _):
        teachers = db.scalars(select(TeachingRow).filter_by(course_id=scope.teacher_id)).all()
        for teaching in teachers:
            if teaching.enrolled and teaching.user not in people:
                db.delete(teaching)
            teaching.enrolled = teaching.user in people
    staff = {teaching.user for teaching in teachers}
    Roster(scope).match([_listing(user, own) for user, own in people.items() if own.learns and user not in staff])


def _listing(user: str, person: Person) -> Listing:
    """The key is never a bare number, which an export to a file could take for the student's number there."""
    return Listing(
        person.full_name, f"lms-{user if len(user) <= LONGEST_SHOWN else digest(user)[:8]}", [f"{LTI}:{user}"]
    )
