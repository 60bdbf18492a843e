"""Another round for the assignments whose model could not be downloaded, once there is a connection."""

import time

from sqlalchemy import select, update

from rubricate.encoders import hub
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import AssignmentRow

WILL_TRY_AGAIN = (
    "Check that this computer is connected to the internet, and that your school does not block huggingface.co. "
    "rubricate will keep trying."
)
SHORTEST_WAIT, LONGEST_WAIT = 15, 3600  # seconds


class DownloadRetries:
    """A download that breaks off starts from nothing, so the wait doubles with each that does."""

    def __init__(self, store: Store) -> None:
        self._store, self._wait, self._due = store, SHORTEST_WAIT, time.monotonic()

    def retry_if_due(self) -> None:
        if time.monotonic() < self._due:
            return
        stuck = (AssignmentRow.error.endswith(WILL_TRY_AGAIN), AssignmentRow.finished >= AssignmentRow.wanted)
        with self._store.reading() as db:
            waiting = db.scalar(select(AssignmentRow.id).where(*stuck).limit(1))
        if waiting and hub.is_reachable():
            with self._store.writing() as db:
                db.execute(update(AssignmentRow).where(*stuck).values(wanted=AssignmentRow.wanted + 1))
            self._wait = min(2 * self._wait, LONGEST_WAIT)
        else:
            self._wait = SHORTEST_WAIT
        self._due = time.monotonic() + self._wait
