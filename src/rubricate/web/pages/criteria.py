"""Marking one criterion across the class, and the check of consistency."""

from typing import Annotated

from fastapi import APIRouter, Body, Form, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from rubricate.grading.scorecard import Column, Score, columns_of
from rubricate.insights.excerpts import excerpt_of, is_answer
from rubricate.web.dependencies import OwnClasswork, Text, Ticked
from rubricate.web.rendering import redirect, render
from rubricate.web.review_sheet import MOST_BUTTONS
from rubricate.workspace.marking.class_scores import EditOutcome, ScoreEdit
from rubricate.workspace.marking.criteria import column_at
from rubricate.workspace.marking.fields import figure

MOST_AT_ONCE = 500

router = APIRouter(prefix="/assignments/{assignment_id}")


class ScoreEdits(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    version: int
    edits: Annotated[list[ScoreEdit], Field(max_length=MOST_AT_ONCE)]


def _buttons(column: Column) -> dict[str, str]:
    """Each score with its name. Empty where the score is better typed."""
    levels = column.scale.levels
    return {figure(level): Score(column, level).level for level in levels} if len(levels) <= MOST_BUTTONS else {}


def _show(request: Request, work: OwnClasswork, template: str, **context: object) -> Response:
    assignment = work.get()
    columns = columns_of(assignment.rubric)
    tools = {"buttons": {column.id: _buttons(column) for column in columns}, "figure": figure, "is_answer": is_answer}
    return render(request, f"criteria/{template}.html", 200, assignment=assignment, columns=columns, **tools, **context)


@router.get("/criteria")
def next_criterion(request: Request, work: OwnClasswork) -> Response:
    if number := work.criteria.first_unfinished():
        return redirect(request, f"/assignments/{work.id}/criteria/{number}")
    return _show(request, work, "nothing")


@router.get("/criteria/{criterion}")
def groups(request: Request, work: OwnClasswork, criterion: int) -> Response:
    return _show(request, work, "groups", sheet=work.criteria.groups(criterion))


@router.post("/criteria/{criterion}/regroup")
def regroup(request: Request, work: OwnClasswork, criterion: int) -> Response:
    work.criteria.regroup(criterion)
    notice = "The groups follow the latest suggestions. What you have scored is at the end."
    return redirect(request, f"/assignments/{work.id}/criteria/{criterion}", notice)


@router.get("/criteria/{criterion}/essays/{essay_id}")
def whole_essay(request: Request, work: OwnClasswork, criterion: int, essay_id: str) -> Response:
    """For a dialog over the list. The suggested evidence stays marked, whatever score the teacher has given."""
    review = work.reviews.get(essay_id)
    column, result = column_at(columns_of(review.rubric), criterion), review.suggestion or review.result
    excerpt = excerpt_of(result, column.id, review.marks.highlights.get(column.id))
    marked, originals = excerpt.spans if excerpt.found else (), work.originals.names(essay_id)
    return _show(request, work, "essay", review=review, column=column, marked=marked, originals=originals)


@router.post("/criteria/scores")
def score(work: OwnClasswork, body: ScoreEdits) -> list[EditOutcome]:
    return work.criteria.score(body.version, body.edits)


@router.post("/criteria/seen")
def note_seen(work: OwnClasswork, essays: Annotated[list[str], Body(max_length=MOST_AT_ONCE)]) -> None:
    work.criteria.note_seen(essays)


@router.get("/consistency")
def consistency(request: Request, work: OwnClasswork) -> Response:
    return _show(request, work, "consistency", pairs=work.consistency.pairs())


@router.get("/consistency/count")
def count_pairs(work: OwnClasswork) -> int:
    return sum(not pair.accepted for pair in work.consistency.pairs())


@router.post("/consistency")
def accept_pair(
    request: Request,
    work: OwnClasswork,
    version: Annotated[int, Form()],
    criterion: Annotated[int, Form()],
    one: Text,
    other: Text,
    accepted: Ticked = False,
) -> Response:
    work.consistency.accept(version, criterion, (one, other), accepted=accepted)
    notice = "Both scores stand. To look again, find the pair at the end." if accepted else "The pair is listed again."
    return redirect(request, f"/assignments/{work.id}/consistency", notice)
