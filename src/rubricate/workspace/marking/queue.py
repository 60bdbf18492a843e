"""Which essay comes next, and which are scored blind."""

import math
from collections.abc import Sequence

from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.views import Joined, entry_of, joined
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
            score_store, everything = ScoreStore.of(assignment), joined(db, assignment, EssayRow.counts)
            entries = [entry_of(score_store, rows) for rows in in_queue_order(everything)]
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
            score_store, everything = ScoreStore.of(assignment), joined(db, assignment, EssayRow.counts)
            wanted = max(count - sum(essay.blind for essay, *_ in everything), 0)
            unseen = [e for e in blind_candidates(everything) if not (e.opened or e.taught or e.checked or e.blind)]
            for essay in unseen[:wanted]:
                essay.blind = True
                essay.version += 1  # a tab that shows its suggestions cannot save a blind score
            return [entry_of(score_store, rows) for rows in everything if rows[0].blind]


def blind_candidates(everything: Sequence[Joined]) -> list[EssayRow]:
    """Essays with suggestions, in the order of a lottery: their ids are random."""
    return sorted((essay for essay, found, *_ in everything if found and found.scores), key=lambda essay: essay.id)


def in_queue_order(everything: Sequence[Joined]) -> list[Joined]:
    """The lottery's first tenth goes last. Otherwise the queue would leave only easy essays for a blind sample."""
    reserved = {essay.id for essay in blind_candidates(everything)[: min(len(everything) // 10, MOST_RESERVED)]}

    def place(rows: Joined) -> tuple[bool, bool, float, float]:
        essay, found, _, _ = rows
        rank = found.rank if found and found.rank is not None else math.inf
        return essay.id in reserved, not (found and found.disputed), rank, -found.priority if found else 0

    return sorted((rows for rows in everything if not rows[0].checked), key=place)
