"""Which of the teacher's scores the model learns from."""

from collections.abc import Sequence
from dataclasses import replace

from rubricate.essay import Essay
from rubricate.workspace.marking.rulings import rulings_in
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.storage.tables import EssayRow


def divide(score_store: ScoreStore, rows: Sequence[EssayRow]) -> tuple[list[EssayRow], list[EssayRow]]:
    """The marked essays that teach, in the order of their scoring, and those that wait.

    While the teacher agrees with everything, the model has nothing to mend, and stays as it is. Those scores wait for
    the next correction, and are learned with it: corrections alone would teach that the model is always wrong.
    """
    marked = [row for row in rows if score_store.scores(row.scores) or any(score_store.read(row).highlights.values())]
    marked.sort(key=lambda row: (row.taught is not None, row.taught, row.position))
    end = max((n for n, row in enumerate(marked, 1) if _is_news(score_store, row)), default=0)
    return marked[:end], marked[end:]


def lesson(score_store: ScoreStore, row: EssayRow) -> Essay:
    suggested, overruled = score_store.scores(row.baseline), rulings_in(score_store, row.overruled)
    return replace(score_store.training_essay(row), suggested=suggested, overruled=overruled)


def _is_news(score_store: ScoreStore, row: EssayRow) -> bool:
    """A blind score is, even where it agrees: no suggestion swayed it."""
    corrected = score_store.scores(row.scores).items() - score_store.scores(row.baseline).items()
    return bool(corrected or row.highlights or row.blind_scores)
