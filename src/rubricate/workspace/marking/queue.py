"""Which essay comes next, and which are scored blind."""

import math
from collections.abc import Sequence

from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.views import Joined, entry_of, joined
from rubricate.workspace.records import EssaySummary
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.tables import EssayRow

BLIND_SAMPLE = 5
MOST_RESERVED = 2 * BLIND_SAMPLE


class Queue:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def entries(self) -> list[EssaySummary]:
        """The unchecked essays: any blind sample, then the flagged, then those that would teach the model most."""
        with self._scope.reading() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            return [entry_of(score_store, rows) for rows in in_queue_order(joined(db, assignment, EssayRow.counts))]

    def draw_blind(self, count: int = BLIND_SAMPLE) -> list[EssaySummary]:
        """Withhold the suggestions of a random few unscored essays until they are checked. Gives all that wait."""
        with self._scope.writing() as (db, assignment):
            score_store, everything = ScoreStore.of(assignment), joined(db, assignment, EssayRow.counts)
            wanted = max(count - sum(essay.blind for essay, *_ in everything), 0)
            for essay in [e for e in blind_candidates(everything) if not (e.taught or e.checked or e.blind)][:wanted]:
                essay.blind = True
                essay.version += 1  # a tab that shows its suggestions cannot save a blind score
            return [entry_of(score_store, rows) for rows in everything if rows[0].blind]


def blind_candidates(everything: Sequence[Joined]) -> list[EssayRow]:
    """Essays with suggestions, in the order of a lottery: their ids are random."""
    return sorted((essay for essay, found, *_ in everything if found and found.scores), key=lambda essay: essay.id)


def in_queue_order(everything: Sequence[Joined]) -> list[Joined]:
    """The lottery's first tenth goes last. Otherwise the queue would leave only easy essays for a blind sample."""
    reserved = {essay.id for essay in blind_candidates(everything)[: min(len(everything) // 10, MOST_RESERVED)]}

    def place(rows: Joined) -> tuple[bool, bool, bool, float, float]:
        essay, found, _, _ = rows
        flagged = bool(essay.flags or (found and found.flags))
        rank = found.rank if found and found.rank is not None else math.inf
        return not essay.blind, not flagged, essay.id in reserved, rank, -found.priority if found else 0

    return sorted((rows for rows in everything if not rows[0].checked), key=place)
