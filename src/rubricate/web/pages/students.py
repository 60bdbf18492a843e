"""What students get: released feedback, private links and more drafts. Without `essay`, each is for the class."""

import csv
import io
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from rubricate.formats.results import safe_cell
from rubricate.grading.rule import Consent
from rubricate.languages import counted
from rubricate.report.comparison import Comparison
from rubricate.web.dependencies import Chosen, Once, OwnClasswork, Ticked
from rubricate.web.limits import Turn
from rubricate.web.rendering import absolute, redirect, render
from rubricate.workspace import Classwork
from rubricate.workspace.assignments.teacher import MOST_DRAFTS

router = APIRouter(prefix="/assignments/{assignment_id}/students")


def _back(request: Request, classwork: Classwork, notice: str) -> Response:
    return redirect(request, f"/assignments/{classwork.id}/students", notice)


@router.get("")
def students(request: Request, classwork: OwnClasswork) -> Response:
    entries = classwork.reviews.entries()
    return render(
        request,
        "students.html",
        assignment=classwork.get(),
        entries=entries,
        unfinished=classwork.editing.unfinished(),
        superseded=classwork.releases.superseded(),
        most_drafts=MOST_DRAFTS,
    )


@router.post("/release")
def release(
    request: Request,
    classwork: OwnClasswork,
    turn: Turn,
    essay: Chosen = None,
    unchecked: Ticked = False,
    unproven: Ticked = False,
    unseen: Ticked = False,
) -> Response:
    count = classwork.releases.publish(essay, Consent(unchecked=unchecked, provisional=unproven, unseen=unseen))
    notice = f"Feedback is released for {counted(count, 'essay')}." if count else "Nothing was ready to release."
    if essay and not count:
        notice = "The essay is not checked yet. It will be included the next time that you release the class."
    if unchecked and not essay and (left := classwork.get().essays - count):
        why = "flagged, withdrawn or not scored yet" + (
            "" if unproven else ", or the model is not yet Fair on every topic"
        )
        notice += f" Held back: {left:,}. They are {why}."
    return _back(request, classwork, notice)


@router.post("/withdraw")
def withdraw(request: Request, classwork: OwnClasswork, essay: Chosen = None) -> Response:
    classwork.releases.withdraw(essay)
    return _back(request, classwork, "The feedback is withdrawn.")


@router.post("/links")
def issue_links(
    request: Request, classwork: OwnClasswork, once: Once, essay: Chosen = None, renew: Ticked = False
) -> Response:
    links = classwork.releases.issue_links(essay, renew=renew, occasion=once)
    if not links:
        return _back(request, classwork, "No link was made. To replace one that exists, revoke it first.")
    rows = [(link.name, link.key, absolute(request, f"/s/{link.token}")) for link in links]
    sheet = io.StringIO()
    csv.writer(sheet).writerows([("student", "id", "link"), *(map(safe_cell, row) for row in rows)])
    local = request.app.state.settings.public_url is None
    return render(request, "links.html", assignment=classwork.get(), rows=rows, sheet=sheet.getvalue(), local=local)


@router.post("/revoke")
def revoke_links(request: Request, classwork: OwnClasswork, essay: Chosen = None) -> Response:
    classwork.releases.revoke_links(essay)
    return _back(request, classwork, "That link no longer works." if essay else "The links no longer work.")


@router.post("/drafts")
def allow_drafts(
    request: Request, classwork: OwnClasswork, limit: Annotated[int, Form()], reader: Ticked = False
) -> Response:
    classwork.update(draft_limit=limit, reads_drafts=reader and request.app.state.workspace.reader is not None)
    return _back(request, classwork, f"Each student may send {counted(limit, 'draft') if limit else 'no drafts'}.")


@router.get("/{essay_id}/drafts")
def drafts(request: Request, classwork: OwnClasswork, essay_id: str, number: int = 0) -> Response:
    """The latest, unless one has that number."""
    sent = classwork.drafts(essay_id)
    draft = next((draft for draft in sent if draft.number == number), sent[-1] if sent else None)
    return render(
        request,
        "student_drafts.html",
        assignment=classwork.get(),
        essay=classwork.reviews.get(essay_id),
        drafts=sent,
        draft=draft,
        comparison=draft and Comparison.of(draft.before, draft.result, draft.rubric, draft.number),
    )
