"""Courses, and the accounts of those who teach them. An account is never found by a name or an email address."""

from itertools import count

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from rubricate.lti.launches import Launch, RefusedError
from rubricate.lti.platforms import Platform
from rubricate.text.document import tidy
from rubricate.workspace import ConflictError, Teacher
from rubricate.workspace.accounts import login_for
from rubricate.workspace.storage.columns import LONGEST_NAME, now
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import (
    AssignmentRow,
    CourseRow,
    IdentityRow,
    PlatformRow,
    TeacherRow,
    TeachingRow,
    new_id,
)


def admit_teacher(store: Store, platform: Platform, launch: Launch) -> tuple[str, str]:
    """The ids of their account and of the course. Either is made if it is new."""
    assert launch.context
    with store.writing() as db:
        db.execute(select(PlatformRow.id).filter_by(id=platform.id).with_for_update(key_share=True))  # one at a time
        if not (course := _course(db, platform, launch)):
            account = _account(db, f"course-{new_id()}")
            db.add(course := CourseRow(id=account, platform_id=platform.id, context=launch.context.id, roster_url=""))
        course.title = tidy(launch.context.title or launch.context.label or "Your course")[:LONGEST_NAME]
        roster_url = launch.memberships.context_memberships_url if launch.memberships else None
        course.roster_url = roster_url if roster_url and "://" in roster_url else course.roster_url
        db.flush()
        if not (identity := db.get(IdentityRow, (platform.id, launch.user))):
            account = _account(db, f"{launch.full_name or 'Teacher'} ({platform.host})")
            db.add(identity := IdentityRow(platform_id=platform.id, user=launch.user, teacher_id=account))
        db.merge(TeachingRow(course_id=course.id, teacher_id=identity.teacher_id, user=launch.user, seen=now()))
        return identity.teacher_id, course.id


def admit_other(store: Store, platform: Platform, launch: Launch) -> str | None:
    """The course's id, if a teacher has ever opened it. Whoever comes this way no longer teaches it."""
    with store.reading() as db:
        course = _course(db, platform, launch)
        teaching = select(TeachingRow).filter_by(course_id=course and course.id, user=launch.user)
        taught = db.scalar(teaching)
    if course and taught:
        with store.writing() as db:
            db.execute(delete(TeachingRow).filter_by(course_id=course.id, user=launch.user))
    if not launch.learns:
        raise RefusedError(
            "rubricate is for a course's teachers and students, and the LMS says that you are neither here."
        )
    return course.id if course else None


def join(store: Store, visitor: Teacher, own: Teacher) -> None:
    """From now on the LMS opens `own`. The caller has seen someone sign in to both."""
    if not visitor.in_lms or own.in_lms:
        raise ConflictError("Only an account that an LMS made can be joined, and only to one that it did not make.")
    with store.writing() as db:
        for table in (IdentityRow, TeachingRow):
            db.execute(update(table).filter_by(teacher_id=visitor.id).values(teacher_id=own.id))
        if not db.scalar(select(AssignmentRow.id).filter_by(teacher_id=visitor.id)):
            db.execute(delete(TeacherRow).filter_by(id=visitor.id))


def joined_to(store: Store, teacher: Teacher) -> list[str]:
    """The addresses of the LMSs that open this account."""
    with store.reading() as db:
        query = select(PlatformRow.addresses).join(IdentityRow).where(IdentityRow.teacher_id == teacher.id)
        return [addresses[0] for addresses in db.scalars(query)]


def _course(db: Session, platform: Platform, launch: Launch) -> CourseRow | None:
    assert launch.context
    return db.scalar(select(CourseRow).filter_by(platform_id=platform.id, context=launch.context.id))


def _account(db: Session, stem: str) -> str:
    names = (stem + f" {n}" * (n > 1) for n in count(1))
    name = next(name for name in names if not db.scalar(select(TeacherRow.id).filter_by(login=login_for(name))))
    db.add(row := TeacherRow(name=name, login=login_for(name), in_lms=True))
    db.flush()
    return row.id
