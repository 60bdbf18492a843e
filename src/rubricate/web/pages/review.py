"""Checking the essays one by one."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response

from rubricate.grading.scorecard import columns_of
from rubricate.web.dependencies import OwnClasswork
from rubricate.web.rendering import redirect, render
from rubricate.web.review_form import ReviewForm
from rubricate.web.review_sheet import ReviewView
from rubricate.web.trends import AgreementSummary
from rubricate.workspace import ConflictError, InputError, Review

router = APIRouter(prefix="/assignments/{assignment_id}")


@dataclass
class QueuePass:
    """One pass through the queue. The essays that were `skipped` travel in the address, so each tab has its own."""

    request: Request
    work: OwnClasswork
    skipped: str = ""

    def path(self, page: str, skipping: str = "") -> str:
        skipped = " ".join(dict.fromkeys([*self.skipped.split(), *skipping.split()]))
        return f"/assignments/{self.work.id}/{page}" + (f"?{urlencode({'skipped': skipped})}" if skipped else "")

    def show(self, review: Review, form: ReviewForm, status: int = 200, error: str | None = None) -> Response:
        return render(
            self.request,
            "review/page.html",
            status,
            **self.around(),
            **_essay(review, form),
            saved=ReviewForm.saved(review),
            originals=self.work.originals.names(review.id),
            status_code=status,
            error=error,
        )

    def around(self) -> dict[str, object]:
        learning = self.work.learning()
        assignment = self.work.get()
        return {
            "assignment": assignment,
            "columns": columns_of(assignment.rubric),
            "path": self.path,
            "learning": learning,
            "blind_reading": AgreementSummary(learning.blind),
            "sighted_reading": AgreementSummary(learning.sighted),
        }


async def _sent(request: Request) -> ReviewForm:
    return ReviewForm.sent(await request.form())


Here = Annotated[QueuePass, Depends()]
Sent = Annotated[ReviewForm, Depends(_sent)]


@router.get("/review")
def next_essay(here: Here) -> Response:
    queue, skipped = here.work.queue.entries(), here.skipped.split()
    if entry := next((entry for entry in queue if entry.id not in skipped), None):
        return redirect(here.request, here.path(f"essays/{entry.id}"))
    return render(here.request, "review/finished.html", 200, left=len(queue), **here.around())


@router.get("/essays/{essay_id}")
def essay(here: Here, essay_id: str) -> Response:
    review = here.work.reviews.get(essay_id)
    return here.show(review, ReviewForm.saved(review))


@router.post("/essays/{essay_id}/preview")
def preview(here: Here, essay_id: str, form: Sent) -> Response:
    """The highlights, total and feedback that the form would give. Nothing is saved."""
    return render(here.request, "review/preview.html", 200, **_essay(here.work.reviews.get(essay_id), form))


@router.post("/essays/{essay_id}")
def save(here: Here, essay_id: str, form: Sent) -> Response:
    reviews, accepted = here.work.reviews, form.accepting()
    review = reviews.get(essay_id)
    if form.version == review.version and form.wrong(review.rubric.scales):
        return here.show(review, form, 422, "Nothing was saved, because a score is not on its scale.")
    missing = [column.name for column in ReviewView.of(review, accepted).card.missing]
    try:
        reviews.save(
            essay_id,
            form.version,
            accepted.marks(review),
            checked=not missing,
            seen=form.suggestion(review),
            scores_alone=not form.seen,
        )
    except ConflictError:
        review = reviews.get(essay_id)
        return here.show(review, form.over(ReviewForm.saved(review)), 409)
    except InputError as error:
        return here.show(review, form, 422, str(error))
    if missing:
        notice = f"Saved so far. To finish this essay, score {', '.join(missing)}. Or skip it for now."
        return redirect(here.request, here.path(f"essays/{essay_id}"), notice)
    return redirect(here.request, here.path("review"))


def _essay(review: Review, form: ReviewForm) -> dict[str, object]:
    sheet = ReviewView.of(review, form)
    return {"review": review, "rubric": review.rubric, "blind": review.blind, "form": form, "sheet": sheet}
