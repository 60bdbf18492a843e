"""The class at a glance, and how the background work is getting on."""

from fastapi import APIRouter, Request, Response

from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.report.summary import Summary
from rubricate.web.dependencies import OwnClasswork
from rubricate.web.limits import Turn
from rubricate.web.rendering import redirect, render
from rubricate.workspace import Status

router = APIRouter(prefix="/assignments/{assignment_id}")


@router.get("")
def overview(request: Request, classwork: OwnClasswork, turn: Turn) -> Response:
    assignment, reviews = classwork.get(), classwork.reviews.all()
    rubric = reviews[0].rubric if reviews else assignment.rubric
    columns, summary = columns_of(rubric), Summary(rubric)
    rows = [(review, Scorecard.of(review.result, columns)) for review in reviews]
    for review, card in rows:
        summary.add(review.result, card)
    return render(
        request,
        "class.html",
        assignment=assignment,
        rubric=rubric,
        rows=rows,
        columns=columns,
        column_of={column.id: column for column in columns},
        summary=summary,
        insights=summary.classroom.insights(),
    )


@router.get("/progress")
def progress(classwork: OwnClasswork) -> Status:
    return classwork.status()


@router.post("/retry")
def retry(request: Request, classwork: OwnClasswork) -> Response:
    classwork.retrain()
    return redirect(request, f"/assignments/{classwork.id}")
