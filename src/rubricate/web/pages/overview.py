"""The class at a glance, and how the background work is getting on."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from markupsafe import Markup, escape

from rubricate.grading.scorecard import Score, Scorecard, columns_of
from rubricate.web.dependencies import OwnClasswork
from rubricate.web.limits import Turn
from rubricate.web.rendering import redirect, render
from rubricate.workspace import Status

router = APIRouter(prefix="/assignments/{assignment_id}")


class ScoreCells:
    """A class has thousands of cells and few different scores, so each is drawn once, with a gap for its link."""

    def __init__(self) -> None:
        self._drawn: dict[object, str] = {}

    def __call__(self, card: Scorecard, link: str, draw: Callable[[Score, str], str]) -> Markup:
        cells = []
        for score in card.scores:
            if (key := (score.column.id, score.value, score.provisional, score.source)) not in self._drawn:
                self._drawn[key] = draw(score, "\0")
            cells.append(self._drawn[key])
        return Markup("".join(cells).replace("\0", escape(link)))


@router.get("")
def overview(request: Request, classwork: OwnClasswork, turn: Turn) -> Response:
    found = classwork.reviews.overview()
    columns = columns_of(found.rubric)
    return render(
        request,
        "class.html",
        assignment=classwork.get(),
        rubric=found.rubric,
        rows=found.rows,
        columns=columns,
        cells=ScoreCells(),
        column_of={column.id: column for column in columns},
        summary=found.summary,
        insights=found.summary.classroom.insights(),
    )


@router.get("/progress")
def progress(classwork: OwnClasswork) -> Status:
    return classwork.status()


@router.post("/retry")
def retry(request: Request, classwork: OwnClasswork) -> Response:
    classwork.retrain()
    return redirect(request, f"/assignments/{classwork.id}")
