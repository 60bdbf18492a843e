"""One round of posting an activity's grades.

A grade carries the time at which the teacher decided it, so an LMS refuses it if it has a later one. And where the LMS
shows its grades, one that rubricate did not put there is left alone until the teacher says otherwise.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from threading import Event
from typing import Any

from sqlalchemy import func, select, update

from rubricate.lti.deliveries import share_of
from rubricate.lti.fetching import LONGEST_WAIT, BusyError, LmsError, OutdatedError, PassingError
from rubricate.lti.services import RESULTS, Services
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import ActivityRow, DeliveryRow, ReleaseRow

AT_ONCE = 4
MOST_TRIES = 80  # about three days
SAME = 0.0051  # of the points: an LMS may round a grade to a whole percent
IN_THE_WAY = "The LMS has a different grade."
STILL_THERE = "The LMS took it, but still shows its own grade. Clear the override or lock there, and send again."
LATER_THERE = "The LMS has a later grade for this student."


def next_try(tries: int, error: PassingError) -> datetime:
    asked = error.seconds if isinstance(error, BusyError) else 0
    return now() + timedelta(seconds=max(asked, min(2 ** (tries + 1), LONGEST_WAIT)))


def _is_same(share: float, other: float | None) -> bool:
    return other is not None and abs(share - other) < SAME


class Sending:
    def __init__(self, store: Store, activity: ActivityRow, lms: Services, stopping: Event) -> None:
        self._store, self._activity, self._lms, self._stopping = store, activity, lms, stopping
        self._present: Mapping[str, float] | None = None
        self._pause: PassingError | None = None
        self._replaced: list[DeliveryRow] = []

    def run(self) -> datetime | None:
        """Says when there will be more to do."""
        own = DeliveryRow.activity_id == self._activity.id
        with self._store.reading() as db:
            rows = db.scalars(select(DeliveryRow).where(own, DeliveryRow.due <= now())).all()
        if rows and RESULTS in self._activity.scopes:
            try:
                self._present = self._lms.grades(self._activity.line_item)
            except PassingError as error:
                self._pause = error
        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(self._send, rows))
        self._confirm(self._replaced)
        with self._store.reading() as db:
            return db.scalar(select(func.min(DeliveryRow.due)).where(own))

    def _send(self, row: DeliveryRow) -> None:
        if self._pause:
            return self._retry(row, self._pause)
        share, there = share_of(row.grade), (self._present or {}).get(row.user)
        ours = row.ours if share is None or share in row.ours else [*row.ours, share]
        if there is not None and not any(_is_same(there, own) for own in (*ours, row.found)):
            return self._record(row, due=None, problem=IN_THE_WAY, found=there)
        if self._stopping.is_set() or not self._is_current(row):
            return None
        self._record(row, ours=ours)  # first, since the LMS may take it though its answer is lost
        try:
            self._lms.post(self._activity.line_item, row.user, row.grade, row.decided, again=row.taken is not None)
        except OutdatedError as error:
            if self._present is None:
                return self._record(row, due=None, problem=LATER_THERE)
            # What it has is our own, so only its clock is in the way. The next round looks again before it posts.
            passing = PassingError(str(error))
            return self._retry(row, passing, decided=next_try(row.tries, passing))
        except PassingError as error:
            self._pause = error if isinstance(error, BusyError) else self._pause
            return self._retry(row, error)
        except LmsError as error:
            return self._record(row, due=None, problem=str(error), found=None, ours=row.ours)
        if row.found is not None:
            self._replaced.append(row)
        return self._record(row, due=None, problem="", found=None, taken=now(), ours=[] if share is None else [share])

    def _confirm(self, replaced: Sequence[DeliveryRow]) -> None:
        """Moodle takes a grade, and goes on showing one that was typed into its gradebook."""
        with suppress(PassingError):
            shown = self._lms.grades(self._activity.line_item) if replaced else None
            for row in replaced:
                if shown and row.user in shown and _is_same(shown[row.user], row.found):
                    self._record(row, problem=STILL_THERE)

    def _is_current(self, row: DeliveryRow) -> bool:
        """If the teacher has withdrawn or changed it in this very round, the next round sends that."""
        with self._store.reading() as db:
            return not row.released or row.released == db.scalar(
                select(ReleaseRow.created).filter_by(essay_id=row.essay_id)
            )

    def _retry(self, row: DeliveryRow, error: PassingError, **more: Any) -> None:
        due = next_try(row.tries, error) if row.tries < MOST_TRIES else None
        self._record(row, due=due, tries=row.tries + 1, problem=str(error), **more)

    def _record(self, row: DeliveryRow, **values: Any) -> None:
        with self._store.writing() as db:
            db.execute(update(DeliveryRow).filter_by(activity_id=row.activity_id, user=row.user).values(**values))
