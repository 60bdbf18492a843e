"""Assessing with an assignment's latest model. Nothing that is sent here is kept or learned from."""

from dataclasses import dataclass

from fastapi import APIRouter

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.result import Result
from rubricate.revision.drafts import Revision, compare
from rubricate.web.api.access import TokenRoute, TokenWork
from rubricate.web.api.bodies import Batch, OneDraft, TwoDrafts
from rubricate.web.limits import Turn

router = APIRouter(prefix="/assignments/{assignment_id}", tags=["assessing"], route_class=TokenRoute)


@dataclass(frozen=True, slots=True)
class Assessed:
    results: list[Result]


@dataclass(frozen=True, slots=True)
class Compared:
    before: Result
    after: Result
    revision: Revision


@router.post("/assess")
def assess_batch(work: TokenWork, turn: Turn, body: Batch) -> Assessed:
    """A result for each essay, in order. One that cannot be scored gets a flag and null scores."""
    return Assessed(work.assess(essay.essay() for essay in body.essays))


@router.post("/assess-draft")
def assess_draft(work: TokenWork, turn: Turn, body: OneDraft) -> Result:
    return work.assess([Essay("draft", body.text)])[0]


@router.post("/compare")
def compare_drafts(work: TokenWork, turn: Turn, body: TwoDrafts) -> Compared:
    """What the second draft gained and lost, and which advice it met."""
    before, after = work.assess([Essay("before", body.before), Essay("after", body.after)])
    for draft in (before, after):
        if not draft.sentences:
            raise InputError(f"`{draft.id}` cannot be compared. {' '.join(flag.message for flag in draft.flags)}")
    return Compared(before, after, compare(before, after, work.get().rubric))
