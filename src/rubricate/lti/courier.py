"""The job that fetches rosters and posts grades. Its work is kept in the database, so a restart loses nothing."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from threading import Event, Lock, Thread

from sqlalchemy import delete, or_, select, update

from rubricate.errors import InputError
from rubricate.lti.activities import graded_in
from rubricate.lti.deliveries import plan
from rubricate.lti.fetching import PassingError, session_for
from rubricate.lti.keys import Keys
from rubricate.lti.platforms import Platforms
from rubricate.lti.rosters import take_roster
from rubricate.lti.sending import Sending, next_try
from rubricate.lti.services import Services
from rubricate.workspace import NotFoundError
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import ActivityRow, CourseRow, DeliveryRow, PlatformRow

LEASE = timedelta(seconds=90)  # longer than any one step, so that two servers never work on one activity
SECONDS_BETWEEN_LOOKS, SECONDS_TO_STOP = 0.5, 5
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
    """All that is due now. An activity that meets a fault of our own keeps its lease, and so holds up no other."""
    stopping, free = stopping or Event(), or_(ActivityRow.leased.is_(None), ActivityRow.leased < now())
    with store.reading() as db:
        due = (
            select(ActivityRow.id)
            .join(CourseRow)
            .join(PlatformRow)
            .where(ActivityRow.due <= now(), ~PlatformRow.removed)
        )
        waiting = db.scalars(due.where(free).order_by(ActivityRow.due)).all()
    for id in waiting:
        with store.writing() as db:
            claim = update(ActivityRow).filter_by(id=id).where(free).values(leased=now() + LEASE)
            activity = None if stopping.is_set() else db.scalar(claim.returning(ActivityRow))
        if activity:
            with suppress(NotFoundError):  # it was deleted meanwhile
                Trip(store, activity, stopping).run()


class Trip:
    def __init__(self, store: Store, activity: ActivityRow, stopping: Event) -> None:
        self._store, self._activity, self._stopping = store, activity, stopping
        self._scope, self._leased, self._renewing = (
            Scope(store, activity.course_id, activity.assignment_id),
            activity.leased,
            Lock(),
        )

    def run(self) -> None:
        activity = self._activity
        with self._scope.reading() as (db, assignment):
            course, graded = db.get_one(CourseRow, activity.course_id), graded_in(db, assignment.id)
        platform = Platforms(self._store).get(course.platform_id)
        with session_for(platform.origins) as session:
            lms = Services(Keys(self._store).signing_for(platform), session)
            moments = [self._roster(lms, course.roster_url)]
            if graded and graded.id == activity.id and self._held():
                plan(self._scope, activity.id)
                moments.append(Sending(self._store, activity, lms, self._held).run())
            elif graded and graded.id != activity.id:  # the grades have moved to a later activity
                with self._store.writing() as db:
                    db.execute(delete(DeliveryRow).filter_by(activity_id=activity.id))
        later = now() if self._stopping.is_set() else min(filter(None, moments), default=None)
        with self._store.writing() as db:
            own = update(ActivityRow).filter_by(id=activity.id, leased=self._leased)
            db.execute(own.filter_by(asked=activity.asked).values(due=later))  # unless more was asked for meanwhile
            db.execute(own.values(leased=None))

    def _roster(self, lms: Services, url: str) -> datetime | None:
        activity, later, problem = self._activity, None, "" if url else NO_ROSTER
        if not activity.roster_due or activity.roster_due > now():
            return activity.roster_due
        try:
            if url:
                take_roster(self._scope, lms.roster(url))
        except InputError as error:
            problem = str(error)
            if isinstance(error, PassingError) and activity.roster_tries < MOST_ROSTER_TRIES:
                later = next_try(activity.roster_tries, error)
        with self._store.writing() as db:
            own = update(ActivityRow).filter_by(id=activity.id, roster_due=activity.roster_due)
            db.execute(own.values(roster_due=later, roster_tries=activity.roster_tries + 1, roster_problem=problem))
        return later

    def _held(self) -> bool:
        with self._renewing:
            if self._leased and self._leased - now() < LEASE * 0.9:
                with self._store.writing() as db:
                    own = update(ActivityRow).filter_by(id=self._activity.id, leased=self._leased)
                    self._leased = db.scalar(own.values(leased=now() + LEASE).returning(ActivityRow.leased))
            return self._leased is not None and not self._stopping.is_set()
