"""How often the model's suggestions have matched this teacher's scores."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from rubricate.scale import Scale
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import AgreementHistory, AgreementRate
from rubricate.workspace.storage.tables import EssayRow

SHORTEST_RUN, MOST_RUNS = 5, 8
STEPS_OF_CONTINUOUS = 10

Gaps = Mapping[str, int]  # for one essay: the steps between suggestion and score, by column


def track(score_store: ScoreStore, essays: Sequence[EssayRow], *, blind: bool) -> AgreementHistory:
    """A blind score counts as it was given, even if the teacher changed it on seeing the suggestion."""
    scales = score_store.rubric.scales
    trials: list[Gaps] = []
    for _, _, essay in sorted((essay.taught, essay.position, essay) for essay in essays if essay.taught):
        if not essay.blind and bool(essay.blind_scores) == blind:
            own, suggested = score_store.scores(essay.blind_scores or essay.scores), score_store.scores(essay.baseline)
            if gaps := {c: _steps(scales[c], own[c], suggested[c]) for c in own.keys() & suggested.keys()}:
                trials.append(gaps)
    columns = {column: _tally([{column: gaps[column]} for gaps in trials if column in gaps]) for column in scales}
    runs = min(len(trials) // SHORTEST_RUN, MOST_RUNS)
    bounds = [len(trials) * n // runs for n in range(runs + 1)] if runs else []
    return AgreementHistory(
        _tally(trials), columns, tuple(_tally(trials[start:end]) for start, end in pairwise(bounds))
    )


def _steps(scale: Scale, one: float, other: float) -> int:
    if scale.levels:
        return abs(scale.levels.index(scale.nearest(one)) - scale.levels.index(scale.nearest(other)))
    return round(abs(one - other) / scale.width * STEPS_OF_CONTINUOUS)


def _tally(trials: Sequence[Gaps]) -> AgreementRate:
    if not (gaps := [gap for trial in trials for gap in trial.values()]):
        return AgreementRate(0, 0, None, None)
    return AgreementRate(len(trials), len(gaps), gaps.count(0) / len(gaps), sum(gap <= 1 for gap in gaps) / len(gaps))
