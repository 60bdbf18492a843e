"""The model's suggestions in the database. One that the teacher or the student has seen stays, whatever is learned."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import delete, exists, false, select
from sqlalchemy.orm import Session, undefer

from rubricate.essay import Essay
from rubricate.grading.marks import scores_in
from rubricate.insights.likeness import signature_of
from rubricate.insights.synopsis import Synopsis
from rubricate.result import Result
from rubricate.rubric import Rubric
from rubricate.workspace.marking.score_store import RESULT
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, ReleaseRow, SuggestionRow


def filled(row: SuggestionRow, result: Result, rubric: Rubric) -> SuggestionRow:
    row.synopsis = asdict(Synopsis.of(result, signature_of(result.text, rubric)))
    row.result, row.scores = RESULT.dump_python(result, mode="json"), scores_in(result)
    row.provisional = [id for id, topic in result.topics.items() if topic.provisional]
    row.disputed = bool(result.second_reading and any(own.differs for own in result.second_reading.opinions.values()))
    return row


def suggestion_of(essay: Essay, result: Result, rubric: Rubric) -> SuggestionRow:
    flags = [flag for flag in result.flags if flag not in essay.flags]
    return filled(SuggestionRow(essay_id=essay.id, flags=flags, priority=result.priority), result, rubric)


def store_suggestions(db: Session, rows: Sequence[SuggestionRow]) -> None:
    own = SuggestionRow.essay_id.in_([row.essay_id for row in rows])
    unseen = ~(SuggestionRow.kept | SuggestionRow.sealed) & ~exists().where(
        ReleaseRow.essay_id == SuggestionRow.essay_id
    )
    old = delete(SuggestionRow).where(own, unseen).returning(SuggestionRow.essay_id, SuggestionRow.rank)
    ranks = {row.essay_id: row.rank for row in db.execute(old)}
    kept = set(db.scalars(select(SuggestionRow.essay_id).where(own)))
    for row in rows:
        if row.essay_id not in kept:
            row.rank = ranks.get(row.essay_id)
            db.add(row)


def carry_suggestions(db: Session, assignment: AssignmentRow, heirs: Mapping[str, str] | None, dropped: bool) -> None:
    """Into a new rubric, the kept and sealed ones alone, and only if there are `heirs` from old column to new.

    `dropped` says that some column has none.
    """

    def renamed(found: Mapping[str, Any]) -> dict[str, Any]:
        return {heirs[column]: value for column, value in found.items() if heirs and column in heirs}

    own = select(EssayRow.id).filter_by(assignment_id=assignment.id)
    frozen = SuggestionRow.kept | SuggestionRow.sealed
    staying = frozen & SuggestionRow.essay_id.in_(own.filter_by(checked=True)) if heirs else false()
    db.execute(delete(SuggestionRow).where(SuggestionRow.essay_id.in_(own), ~staying))
    if heirs and (any(old != new for old, new in heirs.items()) or dropped):
        rubric = Rubric.stored(assignment.rubric)
        for row in db.scalars(select(SuggestionRow).where(staying).options(undefer(SuggestionRow.result))):
            result = RESULT.validate_python(row.result)
            sentences = tuple(replace(sentence, strength=renamed(sentence.strength)) for sentence in result.sentences)
            result = replace(result, topics=renamed(result.topics), sentences=sentences, second_reading=None)
            filled(row, result, rubric)
