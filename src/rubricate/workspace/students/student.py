"""A student's feedback and drafts. Drafts are kept apart from essays, and no model learns from one."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from rubricate.errors import InputError
from rubricate.essay import Essay, carried
from rubricate.languages import words_for
from rubricate.revision.drafts import compare
from rubricate.rubric import Rubric
from rubricate.text.document import tidy
from rubricate.workspace.assignments.deletion import forget_replies, forget_vectors
from rubricate.workspace.marking.rulings import to_assess
from rubricate.workspace.marking.score_store import RESULT, ScoreStore
from rubricate.workspace.records import ConflictError, Draft, LimitError, NotFoundError, StudentPage
from rubricate.workspace.storage.columns import digest, storable
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import AssignmentRow, DraftRow, EssayRow, MemberRow, ReleaseRow
from rubricate.workspace.students.practice import copied_answer, readvised, veiled
from rubricate.workspace.students.releases import students_result, students_rubric
from rubricate.workspace.students.unsent import Keeping, keep_typed
from rubricate.workspace.training.models import Models

LONGEST_DRAFT = 50_000  # characters


Proof = Callable[[Session], MemberRow]  # finds the student who is asking, or raises a NotFoundError


def by_link(token: str) -> Proof:
    def find(db: Session) -> MemberRow:
        if linked := db.scalar(select(EssayRow).filter_by(link=digest(token))):
            return linked.student
        raise NotFoundError("This link does not work, or no longer does. Ask your teacher for a new one.")

    return find


class Student:
    """The proof is checked again at every call."""

    def __init__(self, store: Store, models: Models, proof: Proof) -> None:
        self._models, self._proof = models, proof
        with store.reading() as db:
            assignment = db.get_one(AssignmentRow, self._essay(db).assignment_id)
            self._scope = Scope(store, assignment.teacher_id, assignment.id)

    def page(self) -> StudentPage:
        with self._scope.reading() as (db, assignment):
            essay = self._essay(db)
            if (release := db.get(ReleaseRow, essay.id)) is None:
                return StudentPage(assignment.title, essay.student.name, None, None, None, (), 0)
            student, rubric, drafts = essay.student, Rubric.stored(release.rubric), drafts_of(db, assignment, essay)
            result = replace(RESULT.validate_python(release.result), id=student.name, extra={"student": student.name})
            left = max(assignment.draft_limit - len(drafts), 0)
            return StudentPage(
                assignment.title, student.name, rubric, result, release.created, drafts, left, student.typed
            )

    def keep(self, text: str, seen: str) -> Keeping:
        with self._scope.writing() as (db, assignment):
            essay = self._essay(db)
            _check_open(db, assignment, essay, text)
            return keep_typed(essay.student, text, seen)

    def submit(self, text: str) -> Draft:
        """Assess a draft, and compare it with the one before. A refused draft does not count toward the limit."""
        text = storable(text)
        with self._scope.reading() as (db, assignment):
            key, previous, number = self._turn(db, assignment, text)
            refusal = _refusals(assignment)
            assess = self._models.assess_drafts if assignment.reads_drafts else self._models.assess
            first = to_assess(ScoreStore.of(assignment), self._essay(db))
        pair = [Essay(key, own, overruled=carried(first.overruled, first.text, own)) for own in (previous, text)]
        try:
            model = self._models.get(self._scope)
        except ConflictError as error:
            raise ConflictError(refusal["not_ready"]) from error
        if sentence := copied_answer(text, previous, model.rubric):
            raise InputError(refusal["copied"].format(sentence=sentence))
        before, after = assess(model, [*pair])
        try:
            with self._scope.writing() as (db, assignment):
                if self._turn(db, assignment, text)[2] != number:
                    raise ConflictError(refusal["crossed"])
                essay = self._essay(db)
                row = DraftRow(essay_id=essay.id, number=number, rubric=students_rubric(model.rubric))
                row.before, row.result = (RESULT.dump_python(students_result(own)) for own in (before, after))
                db.add(row)
                essay.student.typed = ""
                return drafts_of(db, assignment, essay)[-1]
        except InputError as error:  # no row will lead a later deletion to these vectors
            forget_vectors([previous, text], [model.rubric.language])
            forget_replies([previous, text] if isinstance(error, NotFoundError) else [text])
            raise

    def _essay(self, db: Session) -> EssayRow:
        """The attempt that is released, or else the one that counts."""
        if attempts := self._proof(db).attempts:
            return max(attempts, key=lambda own: (db.get(ReleaseRow, own.id) is not None, own.counts))
        raise NotFoundError("Nothing has been handed in.")

    def _turn(self, db: Session, assignment: AssignmentRow, text: str) -> tuple[str, str, int]:
        """The essay's key, its latest text, and the number of the next draft, if that may be `text`."""
        essay = self._essay(db)
        drafts, refusal = _draft_rows(db, essay), _refusals(assignment)
        _check_open(db, assignment, essay, text)
        previous = drafts[-1].result["text"] if drafts else essay.text
        if not tidy(text):
            raise InputError(refusal["empty"])
        if text.strip().splitlines() == previous.strip().splitlines():
            raise InputError(refusal["same"])
        return essay.student.key, previous, len(drafts) + 2


def _check_open(db: Session, assignment: AssignmentRow, essay: EssayRow, text: str) -> None:
    refusal = _refusals(assignment)
    if not assignment.draft_limit or db.get(ReleaseRow, essay.id) is None:
        raise ConflictError(refusal["closed"])
    if (db.scalar(select(func.count()).where(DraftRow.essay_id == essay.id)) or 0) >= assignment.draft_limit:
        raise LimitError(refusal["used_up"])
    if len(text) > LONGEST_DRAFT:
        raise LimitError(refusal["long"].format(count=len(text), limit=LONGEST_DRAFT))


def _refusals(assignment: AssignmentRow) -> dict[str, str]:
    return words_for(Rubric.stored(assignment.rubric).language, "refusal")


def _draft_rows(db: Session, essay: EssayRow) -> list[DraftRow]:
    return list(db.scalars(select(DraftRow).filter_by(essay_id=essay.id).order_by(DraftRow.number)))


def drafts_of(db: Session, assignment: AssignmentRow, essay: EssayRow) -> tuple[Draft, ...]:
    replaced, drafts = ScoreStore.of(assignment).read(essay).feedback.keys(), list[Draft]()
    release = db.get(ReleaseRow, essay.id)
    told = {(item["kind"], item["topic"]) for item in release.result["feedback"]} if release else set()
    for row in _draft_rows(db, essay):
        rubric = veiled(Rubric.stored(row.rubric))
        before, result = (readvised(RESULT.validate_python(own), rubric, replaced) for own in (row.before, row.result))
        revision = compare(before, result, rubric)
        if not drafts:  # the first draft's advice is what was released, and not what the model would say now
            given = tuple(own for own in revision.advice if (own.advice.kind, own.advice.topic) in told)
            revision = replace(revision, advice=given)
        drafts.append(Draft(row.number, row.created, rubric, before, result, revision))
    return tuple(drafts)
