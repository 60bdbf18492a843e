"""The essays as a list shows them. They are read as plain columns, which is several times as quick as whole rows."""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session, aliased

from rubricate.essay import standing_flags
from rubricate.grading.scorecard import Score, Scorecard
from rubricate.result import CHECKED, TEACHER, UNCHECKED, Authorship, TopicResult
from rubricate.workspace.marking.rulings import rulings_in
from rubricate.workspace.marking.score_store import FLAGS, ScoreStore
from rubricate.workspace.records import EssaySummary, ScoreSummary
from rubricate.workspace.storage.tables import AssignmentRow, DraftRow, EssayRow, MemberRow, ReleaseRow, SuggestionRow

Line = Any  # a named tuple of the _COLUMNS; a suggestion's and a release's are None where there is none

_attempt = aliased(EssayRow)
_COLUMNS = (
    *(EssayRow.id, EssayRow.student_id, EssayRow.counts, EssayRow.version, EssayRow.digest, EssayRow.flags),
    *(EssayRow.scores, EssayRow.highlights, EssayRow.overruled, EssayRow.checked, EssayRow.blind, EssayRow.withdrawn),
    *(MemberRow.key, MemberRow.name),
    *(
        SuggestionRow.provisional,
        SuggestionRow.kept,
        SuggestionRow.priority,
        SuggestionRow.rank,
        SuggestionRow.disputed,
    ),
    SuggestionRow.scores.label("suggested"),
    SuggestionRow.flags.label("found_flags"),
    ReleaseRow.created.label("released"),
    ReleaseRow.version.label("released_version"),
    ReleaseRow.scores.label("released_scores"),
    exists().where(_attempt.student_id == EssayRow.student_id, _attempt.link.is_not(None)).label("linked"),
    select(func.count()).where(DraftRow.essay_id == EssayRow.id).scalar_subquery().label("drafts"),
)


def lines_of(db: Session, assignment: AssignmentRow, *conditions: Any, also: Sequence[Any] = ()) -> list[Line]:
    """In the order of their arrival."""
    query = select(*_COLUMNS, *also).select_from(EssayRow).join(EssayRow.student)
    query = query.outerjoin(SuggestionRow, SuggestionRow.essay_id == EssayRow.id)
    query = query.outerjoin(ReleaseRow, ReleaseRow.essay_id == EssayRow.id)
    found = db.execute(query.where(EssayRow.assignment_id == assignment.id, *conditions).order_by(EssayRow.position))
    return list(map(_line_type(*found.keys())._make, found))


def entries_of(db: Session, assignment: AssignmentRow, *conditions: Any) -> list[EssaySummary]:
    return list(map(Entries(ScoreStore.of(assignment)).of, lines_of(db, assignment, *conditions)))


@cache
def _line_type(*names: str) -> Any:
    """Its fields are quicker to read than those of SQLAlchemy's rows."""
    return namedtuple("Line", names)


class Entries:
    """A class has few different scores, so each is worked out once."""

    def __init__(self, score_store: ScoreStore) -> None:
        self._score_store, self._score = score_store, cache(self._work_out)

    def of(self, line: Line) -> EssaySummary:
        return self.with_card(line)[0]

    def with_card(self, line: Line) -> tuple[EssaySummary, Scorecard]:
        assessed, own = line.suggested is not None, self._score_store.scores(line.scores)
        suggested, provisional = (line.suggested, line.provisional) if assessed and not line.blind else ({}, ())
        source = CHECKED if line.checked and line.kept else UNCHECKED
        scores = [
            self._score(n, suggested.get(column.id), column.id in provisional, source, own.get(column.id))
            for n, column in enumerate(self._score_store.columns)
        ]
        card = Scorecard.summing([score for score, _ in scores])
        flags = line.flags + (line.found_flags or [])  # a blind essay's too
        rulings, released = rulings_in(self._score_store, line.overruled), line.released is not None
        return EssaySummary(
            line.id,
            line.key,
            line.name,
            line.student_id,
            line.counts,
            line.version,
            {score.column.id: summary for score, summary in scores},
            total=card.total,
            flags=standing_flags(FLAGS.validate_python(flags), rulings) if flags else (),
            assessed=assessed,
            checked=line.checked,
            blind=line.blind,
            released=line.released,
            outdated=released and (line.released_version != line.version or not _same(line.released_scores, card)),
            withdrawn=line.withdrawn,
            linked=line.linked,
            drafts=line.drafts,
        ), card

    def _work_out(
        self, n: int, suggested: float | None, provisional: bool, source: Authorship, own: float | None
    ) -> tuple[Score, ScoreSummary]:
        found = TopicResult() if suggested is None else TopicResult(suggested, provisional=provisional, source=source)
        score = Score.of(self._score_store.columns[n], found, own)
        by: Literal["teacher", "model"] | None
        by = None if score.value is None else TEACHER if score.source == TEACHER else "model"
        return score, ScoreSummary(score.value, by, suggested, score.provisional, score.source)


def _same(released: Mapping[str, float], card: Scorecard) -> bool:
    now = {score.column.id: score for score in card.scores}
    return all(column in now and now[column].value == value for column, value in released.items()) and all(
        score.value is None or score.column.id in released for score in card.counting
    )
