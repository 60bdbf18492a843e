"""The essays that an assignment keeps, with their scores and results."""

from dataclasses import replace

from fastapi import APIRouter

from rubricate.result import Result
from rubricate.web.api.access import TokenRoute, TokenWork
from rubricate.web.api.bodies import NewEssays, Page, Paged, ScoreChange, given
from rubricate.web.limits import Turn
from rubricate.workspace import EssaySummary, Upload

router = APIRouter(prefix="/assignments/{assignment_id}", tags=["essays"], route_class=TokenRoute)


@router.post("/essays", status_code=201)
def add_essays(work: TokenWork, turn: Turn, body: NewEssays) -> Upload:
    """Safe to send twice: an essay with the same id and text is not added again, and no score is replaced."""
    return work.intake.add([essay.essay() for essay in body.essays])


@router.get("/essays")
def list_essays(work: TokenWork, window: Paged) -> Page[EssaySummary]:
    """In the order of arrival. Each score says whether it is the teacher's or the model's."""
    return window.of(work.reviews.entries(every_attempt=True))


@router.get("/essays/{essay_id}")
def read_essay(work: TokenWork, essay_id: str) -> EssaySummary:
    return work.reviews.get(essay_id)


@router.patch("/essays/{essay_id}")
def set_scores(work: TokenWork, essay_id: str, body: ScoreChange) -> EssaySummary:
    """Changes only the scores that are named. The essay counts as checked once every score is the teacher's."""
    review = work.reviews.get(essay_id)
    scores = given({**review.marks.scores, **body.scores})
    return work.reviews.save(
        essay_id, body.version, replace(review.marks, scores=scores), checked=None, scores_alone=True
    )


@router.get("/results")
def list_results(work: TokenWork, turn: Turn, window: Paged) -> Page[Result]:
    """In the order of arrival, with the teacher's scores in place of the model's wherever there are any."""
    page = window.of(work.reviews.entries(every_attempt=True))
    results = [review.result for review in work.reviews.among([entry.id for entry in page.items])]
    return Page(items=results, total=page.total, next_offset=page.next_offset)
