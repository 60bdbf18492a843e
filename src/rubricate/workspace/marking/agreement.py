"""How often the model's suggestions have matched this teacher's scores."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.scale import Scale
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import AgreementHistory, AgreementRate, BlindEssay
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, SuggestionRow

SHORTEST_RUN, MOST_RUNS = 5, 8
STEPS_OF_CONTINUOUS = 10

Gaps = Mapping[str, int]  # for one essay: the steps between suggestion and score, by column


def note_baseline(
    db: Session, assignment: AssignmentRow, score_store: ScoreStore, essay: EssayRow, before: Mapping[str, float]
) -> None:
    """Record when the new scores were given, and what was suggested, unless the model may have learned from a copy.

    A blind essay's whole suggestion stays as it is, since a later one would only repeat the teacher's scores.
    """
    copies = select(EssayRow.id).where(
        EssayRow.assignment_id.in_([assignment.id, *assignment.ancestors]),
        EssayRow.digest == essay.digest,
        EssayRow.id != essay.id,
        EssayRow.taught.is_not(None),
    )
    time, given = now(), score_store.scores(essay.scores).items() - before.items()
    essay.scored_at = essay.scored_at | score_store.filed({column: time.timestamp() for column, _ in given})
    first = [column for column, _ in given if column not in before]
    if first and (suggestion := db.get(SuggestionRow, essay.id)) and not db.scalar(copies):
        suggested = {column: score for column, score in suggestion.scores.items() if column in first}
        essay.baseline = essay.baseline | score_store.filed(suggested)
        suggestion.sealed = suggestion.sealed or essay.blind
    essay.taught = essay.taught or time


def blind_essays(score_store: ScoreStore, essays: Sequence[EssayRow]) -> tuple[BlindEssay, ...]:
    """The latest first."""
    found = []
    for essay in sorted((own for own in essays if own.blind_scores), key=lambda own: own.taught or now(), reverse=True):
        own, said = score_store.scores(essay.blind_scores), score_store.scores(essay.baseline)
        if both := [column for column in own if column in said]:
            found.append(
                BlindEssay(essay.id, essay.student.name, {c: own[c] for c in both}, {c: said[c] for c in both})
            )
    return tuple(found)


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
