"""Assignments, and the training of their models."""

from fastapi import APIRouter

from rubricate.web.api.access import TokenAssignments, TokenRoute, TokenWork
from rubricate.web.api.bodies import NewAssignment, Page, Paged
from rubricate.workspace import Assignment, Learning, Status

router = APIRouter(prefix="/assignments", tags=["assignments"], route_class=TokenRoute)


@router.get("")
def list_assignments(assignments: TokenAssignments, window: Paged) -> Page[Assignment]:
    """The newest first."""
    return window.of(assignments.all())


@router.post("", status_code=201)
def create_assignment(assignments: TokenAssignments, body: NewAssignment) -> Assignment:
    """A provisional model is prepared from the rubric in the background."""
    return assignments.create(body.title, body.rubric)


@router.get("/{assignment_id}")
def read_assignment(work: TokenWork) -> Assignment:
    return work.get()


@router.delete("/{assignment_id}", status_code=204)
def delete_assignment(work: TokenWork) -> None:
    """For good, with its essays, scores, drafts, model and cached vectors."""
    work.delete()


@router.post("/{assignment_id}/training", status_code=202)
def train(work: TokenWork) -> Status:
    """New essays and scores start training by themselves. This starts it again, as after an error."""
    return work.retrain()


@router.get("/{assignment_id}/training")
def read_training(work: TokenWork) -> Learning:
    """Progress, and agreement with the teacher. The model is up to date when `status` is not busy and has no error."""
    return work.learning()
