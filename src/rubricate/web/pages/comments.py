"""The comment bank."""

from itertools import groupby

from fastapi import APIRouter, Request, Response

from rubricate.grading.scorecard import columns_of
from rubricate.languages import counted
from rubricate.web.dependencies import OwnClasswork, Text, Ticked
from rubricate.web.rendering import redirect, render
from rubricate.workspace.marking.bank import BankedComment
from rubricate.workspace.marking.offers import CommentOffer

router = APIRouter(prefix="/assignments/{assignment_id}")
SAME_CRITERION = " "  # a choice that is no column's id


@router.get("/comments")
def bank(request: Request, work: OwnClasswork) -> Response:
    """This rubric's criteria come first, then no criterion, and then those of other rubrics."""
    assignment = work.get()
    columns = columns_of(assignment.rubric)
    order: dict[str | None, int] = {column.id: column.number for column in columns}
    comments = sorted(work.bank.all(), key=lambda own: (order.get(own.column, len(order) + 1), own.criterion))
    groups = [list(group) for _, group in groupby(comments, lambda own: own.criterion)]
    return render(request, "review/bank.html", assignment=assignment, columns=columns, groups=groups)


@router.post("/comments")
def add(request: Request, work: OwnClasswork, words: Text = "", column: Text = "") -> Response:
    work.bank.add(words, column)
    return redirect(request, f"/assignments/{work.id}/comments", "The comment is in your bank.")


@router.post("/comments/{comment_id}")
def edit(
    request: Request,
    work: OwnClasswork,
    comment_id: str,
    words: Text = "",
    column: Text = "",
    everywhere: Ticked = False,
) -> Response:
    changed = work.bank.edit(comment_id, words, None if column == SAME_CRITERION else column, everywhere=everywhere)
    uses = f", and in {counted(changed, 'essay')}. Students see the change at the next release" if changed else ""
    return redirect(request, f"/assignments/{work.id}/comments", f"Saved in your bank{uses}.")


@router.post("/comments/{comment_id}/delete")
def delete(request: Request, work: OwnClasswork, comment_id: str) -> Response:
    work.bank.delete(comment_id)
    return redirect(request, f"/assignments/{work.id}/comments", "Deleted from your bank. Essays that have it keep it.")


@router.get("/comments.json")
def listed(work: OwnClasswork) -> list[BankedComment]:
    return work.bank.all()


@router.get("/essays/{essay_id}/offers.json")
def offers(work: OwnClasswork, essay_id: str) -> list[CommentOffer]:
    return work.bank.offers(essay_id)
