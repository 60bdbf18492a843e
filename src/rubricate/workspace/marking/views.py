"""From rows to the records that a teacher sees."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer

from rubricate.grading.marks import awaiting_check, merge
from rubricate.people import name_in
from rubricate.result import OrganizationResult, Result
from rubricate.rubric import Rubric
from rubricate.workspace.marking.entries import entries_of
from rubricate.workspace.marking.rulings import overrulings_of, rulings_in, without_overruled
from rubricate.workspace.marking.score_store import RESULT, ScoreStore
from rubricate.workspace.records import Assignment, Course, EssaySummary, Review, Status
from rubricate.workspace.storage.tables import (
    ActivityRow,
    AssignmentRow,
    CourseRow,
    DeliveryRow,
    EssayRow,
    MemberRow,
    ReleaseRow,
    SheetRow,
    SuggestionRow,
)


def status_of(row: AssignmentRow) -> Status:
    busy = row.finished < row.wanted
    stage, done, total = (row.progress or ("Waiting to start", 0, 0)) if busy else ("", 0, 0)
    return Status(busy, stage, done, total, row.error, row.round, *row.reading)


def assignment_of(db: Session, row: AssignmentRow) -> Assignment:
    own = (EssayRow.assignment_id == row.id, EssayRow.counts)
    counts = select(
        func.count(),
        func.count(SuggestionRow.essay_id),
        func.count().filter(EssayRow.checked),
        func.count(ReleaseRow.essay_id),
    ).select_from(EssayRow)
    found = db.execute(counts.outerjoin(SuggestionRow).outerjoin(ReleaseRow).where(*own))
    rubric, reuses = Rubric.stored(row.rubric), next(iter(row.ancestors), None)
    return Assignment(
        row.id,
        row.title,
        rubric,
        row.version,
        row.created,
        reuses,
        row.draft_limit,
        status_of(row),
        *found.one(),
        _questions(db, row),
        row.reads_drafts,
        *_in_lms(db, row),
    )


def _in_lms(db: Session, row: AssignmentRow) -> tuple[Course | None, int]:
    if not (course := db.get(CourseRow, row.teacher_id)):
        return None, 0
    troubled = select(func.count()).select_from(DeliveryRow).join(ActivityRow).filter_by(assignment_id=row.id)
    return Course(course.id, course.title), db.scalar(troubled.where(DeliveryRow.problem != "")) or 0


def _questions(db: Session, row: AssignmentRow) -> int:
    students = select(func.count()).where(MemberRow.assignment_id == row.id, MemberRow.unsure | MemberRow.undecided)
    sheets = select(func.count()).where(SheetRow.assignment_id == row.id)
    return sum(db.scalar(query) or 0 for query in (students, sheets))


def reviews_of(db: Session, assignment: AssignmentRow, *conditions: Any) -> list[Review]:
    """In the order of their arrival."""
    score_store, entries = ScoreStore.of(assignment), {own.id: own for own in entries_of(db, assignment, *conditions)}
    query = select(EssayRow, SuggestionRow).select_from(EssayRow).outerjoin(SuggestionRow)
    query = query.where(EssayRow.assignment_id == assignment.id, *conditions).order_by(EssayRow.position)
    found = db.execute(query.options(undefer(EssayRow.text), undefer(SuggestionRow.result)))
    return [_review(score_store, entries[essay.id], essay, suggestion) for essay, suggestion in found]


def extra_of(entry: EssaySummary, essays: Mapping[str, Any], students: Mapping[str, Any]) -> dict[str, Any]:
    """What came with the essay, but for whose it is: there the class list has the last word."""
    extra = dict(essays)
    if extra.get("lms"):
        extra = {name: cell for name, cell in extra.items() if name not in ("lms", "group")}
    extra |= students
    renamed = entry.name != (name_in(extra) or extra.get("group") or entry.key)
    return extra | {"student": entry.name} if renamed else extra


def _review(score_store: ScoreStore, entry: EssaySummary, essay: EssayRow, suggestion: SuggestionRow | None) -> Review:
    marks, extra = score_store.read(essay), extra_of(entry, essay.extra, essay.student.extra)
    base = Result(entry.key, essay.text, {}, (), (), OrganizationResult(), None, entry.flags, (), extra)
    if suggestion:
        found = without_overruled(RESULT.validate_python(suggestion.result), rulings_in(score_store, essay.overruled))
        if essay.blind:  # the sentences and paragraphs alone, with nothing of what the model made of them
            sentences = tuple(replace(s, function=None, strength=dict.fromkeys(s.strength, 0)) for s in found.sentences)
            paragraphs = tuple(replace(paragraph, function=None) for paragraph in found.paragraphs)
            base = replace(base, sentences=sentences, paragraphs=paragraphs)
        else:
            base = replace(found, id=entry.key, flags=entry.flags, extra=extra)
    result = merge(score_store.rubric, base, marks, checked=bool(essay.checked and suggestion and suggestion.kept))
    return Review(
        **{field.name: getattr(entry, field.name) for field in fields(entry)},
        rubric=score_store.rubric,
        result=awaiting_check(result) if essay.reopened else result,
        suggestion=base if suggestion and not essay.blind else None,
        marks=marks,
        reopened=essay.reopened,
        overrulings=overrulings_of(score_store, essay),
        echoes=bool(essay.checked and suggestion and suggestion.scores and not (suggestion.kept or suggestion.sealed)),
    )
