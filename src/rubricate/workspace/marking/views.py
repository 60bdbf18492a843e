"""From rows to the records that a teacher sees."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session, joinedload, undefer

from rubricate.essay import standing_flags
from rubricate.grading.marks import awaiting_check, merge
from rubricate.grading.scorecard import Scorecard
from rubricate.people import name_in
from rubricate.result import CHECKED, TEACHER, UNCHECKED, Authorship, OrganizationResult, Result, TopicResult
from rubricate.rubric import Rubric
from rubricate.workspace.marking.rulings import overrulings_of, rulings_in, without_overruled
from rubricate.workspace.marking.score_store import FLAGS, RESULT, ScoreStore
from rubricate.workspace.records import Assignment, Course, EssaySummary, Review, ScoreSummary, Status
from rubricate.workspace.storage.tables import (
    ActivityRow,
    AssignmentRow,
    CourseRow,
    DeliveryRow,
    DraftRow,
    EssayRow,
    MemberRow,
    ReleaseRow,
    SheetRow,
    SuggestionRow,
)

Joined = tuple[EssayRow, SuggestionRow | None, ReleaseRow | None, int]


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


def joined(db: Session, assignment: AssignmentRow, *conditions: Any, whole: bool = False) -> list[Joined]:
    """In the order of their arrival. `whole` fetches the texts and results too."""
    own = (EssayRow.assignment_id == assignment.id, *conditions)
    drafts = Counter(db.scalars(select(DraftRow.essay_id).join(EssayRow).where(*own)))
    query = select(EssayRow, SuggestionRow, ReleaseRow).select_from(EssayRow).outerjoin(SuggestionRow)
    query = query.outerjoin(ReleaseRow).where(*own).order_by(EssayRow.position)
    query = query.options(joinedload(EssayRow.student).selectinload(MemberRow.attempts))
    if whole:
        query = query.options(undefer(EssayRow.text), undefer(SuggestionRow.result))
    return [(essay, suggestion, release, drafts[essay.id]) for essay, suggestion, release in db.execute(query)]


def entry_of(score_store: ScoreStore, rows: Joined) -> EssaySummary:
    essay, suggestion, release, drafts = rows
    shown = None if essay.blind else suggestion
    suggested, provisional = (shown.scores, shown.provisional) if shown else ({}, [])
    source: Authorship = CHECKED if _is_read(essay, shown) else UNCHECKED
    found = {c: TopicResult(score, provisional=c in provisional, source=source) for c, score in suggested.items()}
    card = Scorecard.add_up(found, score_store.scores(essay.scores), score_store.columns)
    scores = {
        s.column.id: ScoreSummary(
            s.value,
            None if s.value is None else TEACHER if s.source == TEACHER else "model",
            suggested.get(s.column.id),
            s.provisional,
            s.source,
        )
        for s in card.scores
    }
    flags = FLAGS.validate_python(essay.flags + (suggestion.flags if suggestion else []))  # a blind essay's too
    return EssaySummary(
        essay.id,
        essay.student.key,
        essay.student.name,
        essay.student_id,
        essay.counts,
        essay.version,
        scores,
        total=card.total,
        flags=standing_flags(flags, rulings_in(score_store, essay.overruled)),
        assessed=suggestion is not None,
        checked=essay.checked,
        blind=essay.blind,
        released=release.created if release else None,
        outdated=release is not None and (release.version != essay.version or not _same(release.scores, card)),
        withdrawn=essay.withdrawn,
        linked=any(own.link for own in essay.student.attempts),
        drafts=drafts,
    )


def _is_read(essay: EssayRow, suggestion: SuggestionRow | None) -> bool:
    """Whether the teacher finished with the essay while they had this suggestion before them."""
    return essay.checked and suggestion is not None and suggestion.kept


def _same(released: Mapping[str, float], card: Scorecard) -> bool:
    now = {score.column.id: score for score in card.scores}
    return all(column in now and now[column].value == value for column, value in released.items()) and all(
        score.value is None or score.column.id in released for score in card.counting
    )


def extra_of(essay: EssayRow) -> dict[str, Any]:
    """What came with the essay, but for whose it is: there the class list has the last word."""
    student, extra = essay.student, dict(essay.extra)
    if extra.get("lms"):
        extra = {name: cell for name, cell in extra.items() if name not in ("lms", "group")}
    extra |= student.extra
    renamed = student.name != (name_in(extra) or extra.get("group") or student.key)
    return extra | {"student": student.name} if renamed else extra


def review_of(score_store: ScoreStore, rows: Joined) -> Review:
    essay, suggestion, _, _ = rows
    entry, marks = entry_of(score_store, rows), score_store.read(essay)
    extra = extra_of(essay)
    base = Result(entry.key, essay.text, {}, (), (), OrganizationResult(), None, entry.flags, (), extra)
    if suggestion:
        found = without_overruled(RESULT.validate_python(suggestion.result), rulings_in(score_store, essay.overruled))
        if essay.blind:  # the sentences and paragraphs alone, with nothing of what the model made of them
            sentences = tuple(replace(s, function=None, strength=dict.fromkeys(s.strength, 0)) for s in found.sentences)
            paragraphs = tuple(replace(paragraph, function=None) for paragraph in found.paragraphs)
            base = replace(base, sentences=sentences, paragraphs=paragraphs)
        else:
            base = replace(found, id=entry.key, flags=entry.flags, extra=extra)
    result = merge(score_store.rubric, base, marks, checked=_is_read(essay, suggestion))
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
