"""Asking for background work. The request commits with the change that caused it, so a restart cannot lose it."""

from sqlalchemy import delete
from sqlalchemy.orm import Session

from rubricate.workspace.scope import learners_from
from rubricate.workspace.tables import AssignmentRow, ModelRow


def ask_to_learn(db: Session, assignment: AssignmentRow) -> None:
    """However often this is called while a round runs, one more round follows."""
    for learner in learners_from(db, assignment):
        learner.wanted += 1


def discard_model(db: Session, assignment: AssignmentRow) -> None:
    """Also the one that is being trained."""
    db.execute(delete(ModelRow).filter_by(assignment_id=assignment.id))
    assignment.epoch += 1
    assignment.wanted += 1
