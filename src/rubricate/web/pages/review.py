"""Checking the essays one by one."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response

from rubricate.grading.scorecard import columns_of
from rubricate.web.dependencies import Fields, OwnClasswork, Text
from rubricate.web.notices import Notices
from rubricate.web.refusals import status_of, wants_json
from rubricate.web.rendering import redirect, render
from rubricate.web.review_form import ReviewForm
from rubricate.web.review_sheet import ReviewView
from rubricate.web.trends import AgreementSummary
from rubricate.workspace import ConflictError, InputError, Review
from rubricate.workspace.marking.editing import NeedsLookError

router = APIRouter(prefix="/assignments/{assignment_id}")


@dataclass
class QueuePass:
    """One pass through the queue. The essays that were `skipped` travel in the address, so each tab has its own."""

    request: Request
    work: OwnClasswork
    skipped: str = ""

    def path(self, page: str, skipping: str = "", stopped: str = "") -> str:
        skipped = " ".join(dict.fromkeys([*self.skipped.split(), *skipping.split()]))
        query = urlencode({name: value for name, value in (("skipped", skipped), ("stopped", stopped)) if value})
        return f"/assignments/{self.work.id}/{page}" + (f"?{query}" if query else "")

    def show(self, essay_id: str, stopped: str = "", status: int = 200, error: str | None = None) -> Response:
        """`stopped` is why a save did not go through: a "conflict", or a score that needs another "look"."""
        work, rubric_version = self.work, self.work.get().version
        review = work.reviews.get(essay_id)
        form = ReviewForm.opened(review, work.editing.unsaved(essay_id), rubric_version)
        work.queue.note_opened(review)
        return render(
            self.request,
            "review/page.html",
            status,
            **self.around(),
            **_essay(review, form),
            notices=Notices.of(review),
            originals=work.originals.names(review.id),
            last_saved=work.editing.last_saved(),
            stopped=stopped,
            error=error,
        )

    def go(self, path: str, notice: str = "") -> Response:
        """The page's script sends the form itself, so that it outlasts a server that dies. It is told where to go."""
        response: Response = redirect(self.request, path, notice)
        if wants_json(self.request):
            response.status_code = 204
        return response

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


def _sent(fields: Fields) -> ReviewForm:
    return ReviewForm.sent(fields)


Here = Annotated[QueuePass, Depends()]
Sent = Annotated[ReviewForm, Depends(_sent)]


@router.get("/review")
def next_essay(here: Here) -> Response:
    """An essay that was checked comes round again while it has changes that are not saved."""
    work, skipped = here.work, here.skipped.split()
    queue = dict.fromkeys([*(entry.id for entry in work.queue.entries()), *work.editing.unfinished()])
    if essay_id := next((id for id in queue if id not in skipped), None):
        return redirect(here.request, here.path(f"essays/{essay_id}"))
    context = {"left": len(queue), "last_saved": work.editing.last_saved(), **here.around()}
    return render(here.request, "review/finished.html", 200, **context)


@router.get("/essays/{essay_id}")
def essay(here: Here, essay_id: str, stopped: str = "") -> Response:
    return here.show(essay_id, stopped)


@router.post("/essays/{essay_id}/unsaved")
def keep(here: Here, essay_id: str, form: Sent) -> Response:
    """Keep what is typed, and give the highlights, total and feedback that saving it would."""
    here.work.editing.keep(essay_id, form.tab, form.edits)
    return render(here.request, "review/preview.html", 200, **_essay(here.work.reviews.get(essay_id), form))


@router.post("/essays/{essay_id}")
def save(here: Here, essay_id: str, form: Sent) -> Response:
    work, page = here.work, f"essays/{essay_id}"
    review = work.reviews.get(essay_id)
    try:
        missing = work.editing.save(essay_id, form.request(review))
    except InputError as error:
        work.editing.keep(essay_id, form.tab, form.edits)
        stopped = {ConflictError: "conflict", NeedsLookError: "look"}.get(type(error), "")
        if not wants_json(here.request):
            return here.show(essay_id, stopped, status_of(error), None if stopped else str(error))
        if not stopped:
            raise
        return here.go(here.path(page, stopped=stopped))
    if missing:
        return here.go(here.path(page), f"Saved so far. To finish this essay, score {', '.join(missing)}. Or skip it.")
    if review.blind and not work.learning().blind_waiting:
        return here.go(here.path("learning"), "The blind test is over. From here on, Review shows suggestions again.")
    return here.go(here.path("review"))


@router.post("/essays/{essay_id}/discard")
def discard(here: Here, essay_id: str, form: Sent, only: Text = "") -> Response:
    """All that is not saved, or `only` one field."""
    edits = {name: edit for name, edit in form.edits.items() if only and name != only}
    here.work.editing.keep(essay_id, form.tab, edits)
    return here.go(here.path(f"essays/{essay_id}"))


@router.post("/essays/{essay_id}/reopen")
def reopen(here: Here, essay_id: str) -> Response:
    here.work.editing.reopen(essay_id)
    return here.go(here.path(f"essays/{essay_id}"))


@router.post("/essays/{essay_id}/undo")
def undo(here: Here, essay_id: str) -> Response:
    undone = here.work.editing.undo(essay_id)
    notice = "The save is undone. Your marks are as they were just before." if undone else "There is no save to undo."
    return here.go(here.path(f"essays/{essay_id}"), notice)


def _essay(review: Review, form: ReviewForm) -> dict[str, object]:
    sheet = ReviewView.of(review, form)
    return {"review": review, "rubric": review.rubric, "blind": review.blind, "form": form, "sheet": sheet}
