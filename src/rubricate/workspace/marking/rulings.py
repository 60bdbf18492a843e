"""How the teacher's rulings are filed: under their topics' keys, as marks are, so that they outlast a rename."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from rubricate.essay import Essay, Ruling
from rubricate.result import Result
from rubricate.workspace.marking.score_store import FLAGS, ScoreStore
from rubricate.workspace.records import Overruling
from rubricate.workspace.storage.tables import EssayRow

RULINGS = TypeAdapter(tuple[Ruling, ...])
_SCORES = ("with_it", "without")


def file_rulings(score_store: ScoreStore, rulings: Iterable[Ruling]) -> Any:
    keyed = tuple(replace(own, topic=own.topic and score_store.keys[own.topic]) for own in rulings)
    return RULINGS.dump_python(keyed, mode="json")


def rulings_in(score_store: ScoreStore, filed: Sequence[Mapping[str, Any]]) -> tuple[Ruling, ...]:
    """Those on a topic that the rubric has lost are left out, until it comes back."""
    if not filed:
        return ()
    topics = {None: None} | {key: column for column, key in score_store.keys.items()}
    found = RULINGS.validate_python([ruling for own in filed for ruling in own["rulings"]])
    return tuple(replace(own, topic=topics[own.topic]) for own in found if own.topic in topics)


def overrulings_of(score_store: ScoreStore, essay: EssayRow) -> tuple[Overruling, ...]:
    """An essay that waits to be scored blind keeps the model's scores to itself."""
    return tuple(
        Overruling(own["id"], rulings, *(score_store.scores({} if essay.blind else own[key]) for key in _SCORES))
        for own in essay.overruled
        if (rulings := rulings_in(score_store, [own]))
    )


def without_overruled(result: Result, rulings: Sequence[Ruling]) -> Result:
    """A tab that was opened before a ruling can save the suggestion that it had."""
    topics = dict(result.topics)
    for ruling in rulings:
        if ruling.topic in topics:
            found = topics[ruling.topic]
            left = tuple(own for own in found.misconceptions if not any(map(own.overlaps, ruling.passages)))
            topics[ruling.topic] = replace(found, misconceptions=left)
    return replace(result, topics=topics)


def to_assess(score_store: ScoreStore, row: EssayRow) -> Essay:
    """Without the teacher's marks, which would take the place of the suggestions."""
    flags, overruled = FLAGS.validate_python(row.flags), rulings_in(score_store, row.overruled)
    return Essay(row.id, row.text, flags=flags, overruled=overruled)
