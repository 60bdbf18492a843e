"""Which essay comes next, and which are scored blind."""

import math
from collections.abc import Sequence

from rubricate.workspace.marking.entries import Entries, Line, entries_of, lines_of
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import EssaySummary, Review
from rubricate.workspace.storage.scope import Scope, essay_of
from rubricate.workspace.storage.tables import EssayRow

BLIND_SAMPLE = 5
MOST_RESERVED = 2 * BLIND_SAMPLE


class ReviewQueue:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def entries(self) -> list[EssaySummary]:
        """The unchecked essays: any blind sample, the flagged, the disputed, then those that would teach most."""
        with self._scope.reading() as (db, assignment):
            lines = in_queue_order(lines_of(db, assignment, EssayRow.counts))
            entries = map(Entries(ScoreStore.of(assignment)).of, lines)
            return sorted(entries, key=lambda entry: (not entry.blind, not entry.flags))

    def note_opened(self, review: Review) -> None:
        """Once its page has shown its suggestions, an essay cannot be scored blind."""
        with self._scope.reading() as (db, assignment):
            if not review.suggestion or essay_of(db, assignment, review.id).opened:
                return
        with self._scope.writing() as (db, assignment):
            essay_of(db, assignment, review.id).opened = True

    def draw_blind(self, count: int = BLIND_SAMPLE) -> list[EssaySummary]:
        """Withhold the suggestions of a random few unopened essays until they are checked. Gives all that wait."""
        with self._scope.writing() as (db, assignment):
            lines = lines_of(db, assignment, EssayRow.counts, also=(EssayRow.opened, EssayRow.taught))
            wanted = max(count - sum(line.blind for line in lines), 0)
            unseen = [e for e in blind_candidates(lines) if not (e.opened or e.taught or e.checked or e.blind)]
            for line in unseen[:wanted]:
                essay = essay_of(db, assignment, line.id)
                essay.blind = True
                essay.version += 1  # a tab that shows its suggestions cannot save a blind score
            return entries_of(db, assignment, EssayRow.counts, EssayRow.blind)


def blind_candidates(lines: Sequence[Line]) -> list[Line]:
    """Essays with suggestions, in the order of a lottery: their ids are random."""
    return sorted((line for line in lines if line.suggested), key=lambda line: line.id)


def in_queue_order(lines: Sequence[Line]) -> list[Line]:
    """The lottery's first tenth goes last. Otherwise the queue would leave only easy essays for a blind sample."""
    reserved = {line.id for line in blind_candidates(lines)[: min(len(lines) // 10, MOST_RESERVED)]}

    def place(line: Line) -> tuple[bool, bool, float, float]:
        rank = math.inf if line.rank is None else line.rank
        return line.id in reserved, not line.disputed, rank, -(line.priority or 0)

    return sorted((line for line in lines if not line.checked), key=place)
