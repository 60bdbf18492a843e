"""How well the model agrees with the teacher."""

from fastapi import APIRouter, Response

from rubricate.web.pages.review import Here
from rubricate.web.rendering import redirect, render

NONE_LEFT = "No essay is left to draw. It must have suggestions, and be one that you have not opened or scored."

router = APIRouter(prefix="/assignments/{assignment_id}")


@router.get("/learning")
def learning(here: Here) -> Response:
    return render(here.request, "review/learning.html", 200, **here.around())


@router.post("/learning/blind")
def draw_blind(here: Here) -> Response:
    if here.work.queue.draw_blind():
        return redirect(here.request, here.path("review"))
    return redirect(here.request, here.path("learning"), NONE_LEFT)
