"""Which of the teacher's scores the model learns from."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rubricate.essay import Essay
from rubricate.workspace.marking.rulings import rulings_in
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.storage.tables import EssayRow


class Lessons:
    """While the teacher agrees with everything, the model has nothing to mend, and stays as it is.

    Those scores wait for the next correction, and are learned with it: corrections alone would teach that the model is
    always wrong.
    """

    def __init__(self, score_store: ScoreStore, rows: Sequence[EssayRow]) -> None:
        self._score_store = score_store
        self._rows = sorted(rows, key=lambda row: (_first_marked(row), row.position))
        self._last_news = max((time for row in rows for time, news in self._times(row) if news), default=-math.inf)

    def essays(self) -> list[Essay]:
        """In the order of their scoring."""
        return [essay for essay in map(self._essay, self._rows) if essay.scores or essay.spans]

    def waiting(self) -> int:
        """The number of essays with a score that waits."""
        return sum(any(time > self._last_news for time, _ in self._times(row)) for row in self._rows)

    def _times(self, row: EssayRow) -> Iterator[tuple[float, bool]]:
        """When each score was given, and whether it is news. A blind one is even where it agrees."""
        for slot in row.scores.keys() & self._score_store.slots.values():
            news = row.scores[slot] != row.baseline.get(slot) or row.blind_scores or row.highlights
            yield _given(row, slot), bool(news)

    def _essay(self, row: EssayRow) -> Essay:
        store = self._score_store
        scores = {slot: score for slot, score in row.scores.items() if _given(row, slot) <= self._last_news}
        suggested, overruled = store.scores(row.baseline), rulings_in(store, row.overruled)
        return replace(store.training_essay(row), scores=store.scores(scores), suggested=suggested, overruled=overruled)


def _first_marked(row: EssayRow) -> float:
    return row.taught.timestamp() if row.taught else 0


def _given(row: EssayRow, slot: str) -> float:
    return float(row.scored_at.get(slot) or _first_marked(row))
