"""The one door to an assignment's rows: every transaction begins by checking whose it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session, undefer

from rubricate.workspace.records import NotFoundError
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import ActivityRow, AssignmentRow, EssayRow, ModelRow, TeacherRow

NO_ASSIGNMENT = "There is no such assignment. It may have been deleted."


@dataclass(frozen=True, slots=True)
class Scope:
    store: Store
    teacher_id: str
    assignment_id: str

    @contextmanager
    def reading(self) -> Iterator[tuple[Session, AssignmentRow]]:
        with self.store.reading() as db:
            yield db, self._assignment(db)

    @contextmanager
    def writing(self) -> Iterator[tuple[Session, AssignmentRow]]:
        """One teacher's writes take turns, because a change to one assignment can reach those that learn from it."""
        with self.store.writing() as db:
            take_turn(db, self.teacher_id)
            yield db, self._assignment(db)

    def _assignment(self, db: Session) -> AssignmentRow:
        if row := db.scalar(select(AssignmentRow).filter_by(id=self.assignment_id, teacher_id=self.teacher_id)):
            return row
        raise NotFoundError(NO_ASSIGNMENT)


def take_turn(db: Session, teacher_id: str) -> None:
    """Wait for this teacher's other writes, and hold up their next until the commit."""
    db.execute(select(TeacherRow.id).filter_by(id=teacher_id).with_for_update(key_share=True))


def essay_of(db: Session, assignment: AssignmentRow, essay_id: str) -> EssayRow:
    if row := db.scalar(select(EssayRow).filter_by(id=essay_id, assignment_id=assignment.id)):
        return row
    raise NotFoundError("There is no such essay. It may have been deleted.")


def essays_of(db: Session, *assignment_ids: str, texts: bool = False) -> list[EssayRow]:
    query = select(EssayRow).where(EssayRow.assignment_id.in_(assignment_ids))
    query = query.order_by(EssayRow.assignment_id, EssayRow.position)
    return list(db.scalars(query.options(undefer(EssayRow.text)) if texts else query))


def learners_from(db: Session, assignment: AssignmentRow) -> list[AssignmentRow]:
    """The assignment, and those that reuse its model."""
    rows = db.scalars(select(AssignmentRow).filter_by(teacher_id=assignment.teacher_id))
    return [row for row in rows if assignment.id in (row.id, *row.ancestors)]


def ask_to_learn(db: Session, assignment: AssignmentRow) -> None:
    """It commits with its cause, so a restart cannot lose it. However often it is called, one more round follows."""
    for learner in learners_from(db, assignment):
        learner.wanted += 1


def ask_to_send(db: Session, assignment_id: str) -> None:
    """For when an LMS may no longer have what is released. Like `ask_to_learn`, it commits with its cause."""
    db.execute(
        update(ActivityRow).filter_by(assignment_id=assignment_id).values(due=now(), asked=ActivityRow.asked + 1)
    )


def discard_model(db: Session, assignment: AssignmentRow) -> None:
    """Also the one that is being trained."""
    db.execute(delete(ModelRow).filter_by(assignment_id=assignment.id))
    assignment.reading = []
    assignment.epoch += 1
    assignment.wanted += 1
