"""Changing the rubric midway. The teacher decides what becomes of any score that no longer fits."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response

from rubricate.grading.scorecard import columns_of
from rubricate.languages import counted
from rubricate.web.dependencies import OwnClasswork
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.web.rubric_form import RubricFields, sent_rubric
from rubricate.web.transfers import attachment
from rubricate.workspace import Assignment, ConflictError, InputError, rubric_to_text
from rubricate.workspace.records import Conversion

CONVERSIONS: tuple[Conversion, ...] = ("stretch", "keep")

router = APIRouter(prefix="/assignments/{assignment_id}")


def _page(request: Request, assignment: Assignment, form: RubricFields, status: int = 200, **shown: object) -> Response:
    shown = {"version": assignment.version, "stranded": ()} | shown
    return render(request, "rubric.html", status, assignment=assignment, form=form, **shown)


@router.get("/rubric")
def edit(request: Request, classwork: OwnClasswork) -> Response:
    assignment = classwork.get()
    return _page(request, assignment, RubricFields.of(assignment.rubric))


@router.post("/rubric")
def save(
    request: Request,
    classwork: OwnClasswork,
    form: Annotated[RubricFields, Depends(sent_rubric)],
    version: Annotated[int, Form()],
    fates: Annotated[list[str], Form(default_factory=list)],
) -> Response:
    """Each of `fates` is "stretch", "keep" or "aside", a colon, and the column whose scores it is for."""
    assignment = classwork.get()
    decided = {column: fate for fate, _, column in (each.partition(":") for each in fates)}
    conversions = {column: how for column in decided for how in CONVERSIONS if decided[column] == how}
    try:
        if version != assignment.version:
            raise ConflictError(
                "The rubric was changed elsewhere, so this was not saved. "
                "Your version is still below: open Rubric in a new tab, and copy your changes across."
            )
        rubric = form.rubric(assignment.rubric)
        aside = classwork.preview_rubric(rubric).set_aside
        if aside.keys() - decided.keys():
            old = (column for column in columns_of(assignment.rubric) if column.id in aside)
            stranded = [(each, aside[each.id], rubric.scales.get(each.id), decided.get(each.id)) for each in old]
            return _page(request, assignment, form, 409, stranded=stranded)
        change = classwork.change_rubric(rubric, version, conversions=conversions, set_aside=True)
    except InputError as error:
        return _page(request, assignment, form, status_of(error), version=version, error=error)
    counts = {"kept": change.kept, "converted": change.converted, "restored": change.restored}
    counts["set aside"] = sum(change.set_aside.values())
    said = [f"{counted(count, 'score')} of yours {what}." for what, count in counts.items() if count]
    return redirect(request, f"/assignments/{classwork.id}", " ".join(["The rubric is saved.", *said]))


@router.get("/rubric.yaml")
def download(classwork: OwnClasswork) -> Response:
    assignment = classwork.get()
    return attachment(rubric_to_text(assignment.rubric).encode(), f"{assignment.title} rubric", ".yaml")
