"""The job that fetches rosters and posts grades. Its work is kept in the database, so a restart loses nothing."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event, Thread

from sqlalchemy import delete, select, update

from rubricate.errors import InputError
from rubricate.lti.activities import graded_in
from rubricate.lti.deliveries import plan
from rubricate.lti.fetching import PassingError, session_for
from rubricate.lti.keys import Keys
from rubricate.lti.platforms import Platforms
from rubricate.lti.rosters import take_roster
from rubricate.lti.sending import Sending, next_try
from rubricate.lti.services import Services
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import ActivityRow, CourseRow, DeliveryRow, PlatformRow

SECONDS_BETWEEN_LOOKS, SECONDS_TO_STOP = 0.5, 5
AFTER_A_FAULT = timedelta(minutes=1)
MOST_ROSTER_TRIES = 8
NO_ROSTER = "The LMS does not share its roster with rubricate, so students are listed once they open the activity."

log = logging.getLogger(__name__)


@contextmanager
def running(store: Store) -> Iterator[None]:
    stopping = Event()

    def run() -> None:
        while not stopping.wait(SECONDS_BETWEEN_LOOKS):
            try:
                work(store, stopping)
            except Exception as error:  # the thread must outlive a full disk, or a database that is away
                log.warning("Sending to the LMS is held up: %s", type(error).__name__)

    (thread := Thread(target=run, daemon=True)).start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(SECONDS_TO_STOP)


def work(store: Store, stopping: Event | None = None) -> None:
    """All that is due now. An activity that meets a fault is put off, so that it holds up no other."""
    stopping = stopping or Event()
    with store.reading() as db:
        due = (
            select(ActivityRow).join(CourseRow).join(PlatformRow).where(ActivityRow.due <= now(), ~PlatformRow.removed)
        )
        waiting = db.scalars(due.order_by(ActivityRow.due)).all()
    for activity in waiting:
        later: datetime | None = now() + AFTER_A_FAULT
        try:
            later = now() if stopping.is_set() else _attend(store, activity, stopping)
        finally:
            with store.writing() as db:  # unless more was asked for meanwhile
                db.execute(update(ActivityRow).filter_by(id=activity.id, asked=activity.asked).values(due=later))


def _attend(store: Store, activity: ActivityRow, stopping: Event) -> datetime | None:
    """Says when there will be more to do."""
    scope = Scope(store, activity.course_id, activity.assignment_id)
    with scope.reading() as (db, assignment):
        course, graded = db.get_one(CourseRow, activity.course_id), graded_in(db, assignment.id)
    platform = Platforms(store).get(course.platform_id)
    with session_for(platform.origins) as session:
        lms = Services(Keys(store).signing_for(platform), session)
        moments = [_roster(scope, activity, lms, course.roster_url)]
        if activity.line_item:
            superseded = not graded or graded.id != activity.id
            plan(scope, activity.id, emptying=superseded)
            moments.append(Sending(store, activity, lms, stopping).run())
            if superseded:  # its column may well have been deleted, so a refusal is of no interest
                with store.writing() as db:
                    db.execute(delete(DeliveryRow).filter_by(activity_id=activity.id, due=None))
    return min(filter(None, moments), default=None)


def _roster(scope: Scope, activity: ActivityRow, lms: Services, url: str) -> datetime | None:
    if not activity.roster_due or activity.roster_due > now():
        return activity.roster_due
    later, problem = None, "" if url else NO_ROSTER
    try:
        if url:
            take_roster(scope, lms.roster(url))
    except InputError as error:
        problem = str(error)
        if isinstance(error, PassingError) and activity.roster_tries < MOST_ROSTER_TRIES:
            later = next_try(activity.roster_tries, error)
    with scope.store.writing() as db:
        own = update(ActivityRow).filter_by(id=activity.id, roster_due=activity.roster_due)
        db.execute(own.values(roster_due=later, roster_tries=activity.roster_tries + 1, roster_problem=problem))
    return later
