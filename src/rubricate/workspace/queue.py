"""Which essay comes next."""

import math
from collections.abc import Sequence

from rubricate.workspace.tables import EssayRow
from rubricate.workspace.views import Joined

BLIND_SAMPLE = 5
MOST_RESERVED = 2 * BLIND_SAMPLE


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
