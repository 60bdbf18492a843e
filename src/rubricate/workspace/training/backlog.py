"""The requests that rounds have left for the second reader. They are sent apart from the rounds, so that none waits."""

import logging
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from threading import Lock

from sqlalchemy import select

from rubricate.reader.asking import MOST_IN_A_ROW, OF_THE_ESSAY, fetch
from rubricate.reader.cache import ReplyCache
from rubricate.reader.client import ChatClient, Fault
from rubricate.reader.deferring import DeferringReader
from rubricate.reader.request import ReadingRequest
from rubricate.reader.settings import SecondReader
from rubricate.workspace.records import NotFoundError
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import AssignmentRow

REPLIES_PER_ROUND = 20
SECONDS_OF_REST = 300

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Errand:
    """One assignment's requests. They hold for its `epoch`, which a deletion or a new rubric ends."""

    scope: Scope
    epoch: int
    requests: dict[str, ReadingRequest]
    done: int = 0
    failures: int = 0  # in a row


class Backlog:
    """The assignments take turns, a request each. It is lost in a restart, and a round finds it again."""

    def __init__(self, reader: SecondReader) -> None:
        self._reader, self._client, self._lock = reader, ChatClient(reader), Lock()
        self._errands: deque[Errand] = deque()
        self._faults: defaultdict[str, dict[str, Fault]] = defaultdict(dict)  # by assignment, and then by request
        self._sent: dict[str, float] = {}  # when each assignment last had a request

    def resume(self, store: Store) -> None:
        with store.writing() as db:
            for assignment in db.scalars(select(AssignmentRow)):
                assignment.wanted += bool(assignment.reading)

    def reader(self, scope: Scope) -> DeferringReader:
        """For one round. What failed for a fault of the server's is tried again once the assignment has had a rest."""
        with self._lock:
            faults = self._faults[scope.assignment_id]
            if time.monotonic() - self._sent.get(scope.assignment_id, 0) > SECONDS_OF_REST:
                for key in [key for key, fault in faults.items() if fault not in OF_THE_ESSAY]:
                    del faults[key]
            return DeferringReader.of(self._reader, dict(faults))

    def take(self, scope: Scope, epoch: int, reader: DeferringReader) -> list[int]:
        """A round's requests, in place of the last round's. Gives the numbers that are done and in all, if any wait."""
        with self._lock:
            errand = next((own for own in self._errands if (own.scope, own.epoch) == (scope, epoch)), None)
            if errand is None and reader.deferred:
                self._errands.append(errand := Errand(scope, epoch, {}))
            if errand is None:
                return []
            failed = self._faults[scope.assignment_id]  # perhaps during the round
            errand.requests = {key: request for key, request in reader.deferred.items() if key not in failed}
            return [errand.done, errand.done + len(errand.requests)]

    def work_once(self) -> bool:
        """False if nothing waits."""
        with self._lock:
            if not self._errands:
                return False
            self._errands.rotate(-1)
            errand = self._errands[-1]
            waiting = next(iter(errand.requests.items()), None)
        if waiting and self._holds(errand):
            self._send(errand, *waiting)
        if not self._report(errand):
            with self._lock:
                self._errands.remove(errand)
        return True

    def _send(self, errand: Errand, key: str, request: ReadingRequest) -> None:
        cache = ReplyCache()
        outcome = "" if cache.get([key]) else fetch(self._client, key, request)
        if not self._holds(errand):  # its essay may have been deleted meanwhile
            cache.forget([key])
        elif not isinstance(outcome, Fault) and not cache.get([key]):
            outcome = Fault.NOT_KEPT  # or each round would ask for it again
        with self._lock:
            self._sent[errand.scope.assignment_id] = time.monotonic()
            failed = isinstance(outcome, Fault) and outcome not in OF_THE_ESSAY
            errand.failures, errand.done = (errand.failures + 1) * failed, errand.done + 1
            for own in [*errand.requests] if errand.failures >= MOST_IN_A_ROW else [key]:
                errand.requests.pop(own, None)
                if isinstance(outcome, Fault):
                    self._faults[errand.scope.assignment_id][own] = outcome
        if failed:
            log.warning("The second reader was not used: %s.", outcome)

    def _holds(self, errand: Errand) -> bool:
        try:
            with errand.scope.reading() as (_, assignment):
                return assignment.epoch == errand.epoch
        except NotFoundError:
            return False

    def _report(self, errand: Errand) -> bool:
        """Whether it goes on. Now and then, and at the end, a round puts the replies to use."""
        try:
            with errand.scope.writing() as (_, assignment):
                if assignment.epoch != errand.epoch:
                    return False
                left = len(errand.requests)
                assignment.reading = [errand.done, errand.done + left] if left else []
                assignment.wanted += not left or errand.done % REPLIES_PER_ROUND == 0
                return left > 0
        except NotFoundError:
            return False
