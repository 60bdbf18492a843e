"""The teacher's assignments, and the ways to start one."""

from dataclasses import replace
from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Request, Response, UploadFile

from rubricate.bundles import DEFAULT_EXAMPLE, EXAMPLES, STARTERS, how_to_adapt
from rubricate.errors import Problem
from rubricate.web.cookies import AFTER_NEW
from rubricate.web.dependencies import OwnAssignments, SignedIn, Text
from rubricate.web.limits import Turn
from rubricate.web.pages.signing_in import OWN_PATH
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.web.rubric_form import RubricFields, sent_rubric
from rubricate.web.rubric_form.grids import edited
from rubricate.web.transfers import received
from rubricate.workspace import (
    Assignment,
    Assignments,
    InputError,
    example_essays,
    example_rubric,
    rubric_from_file,
    rubric_from_text,
    starter_rubric,
)

Way = Literal["write", "paste", "import", "reuse"]
UNSAVED = "This rubric is not saved yet. Check the grid against your own, then create the assignment."

router = APIRouter()


@router.get("/")
def home(request: Request, assignments: OwnAssignments) -> Response:
    teacher = assignments.teacher
    others = [None] if teacher.course else teacher.courses
    elsewhere = {course: listed for course in others if (listed := assignments.of(course).all())}
    return render(request, "home.html", assignments=assignments.all(), elsewhere=elsewhere, examples=EXAMPLES)


def _form(
    request: Request, assignments: Assignments, way: Way, error: InputError | None = None, **typed: object
) -> Response:
    typed = {"title": "", "text": "", "earlier": "", "form": RubricFields()} | typed
    status = status_of(error) if error else 200
    return render(request, "new.html", status, way=way, assignments=assignments.all(), error=error, **typed)


def waiting_page(request: Request) -> str | None:
    """Where a teacher was choosing an assignment, if they left there to make one."""
    return path if OWN_PATH.fullmatch(path := unquote(AFTER_NEW.read(request))) else None


def _created(request: Request, assignment: Assignment) -> Response:
    if (waiting := waiting_page(request)) and assignment.course == request.state.teacher.course:
        return redirect(request, f"{waiting}?made={assignment.id}")
    count = len(assignment.rubric.criteria)
    notice = f"The rubric is saved, with {count} {'criterion' if count == 1 else 'criteria'}. Now add the essays."
    if assignment.course:
        return redirect(request, f"/assignments/{assignment.id}/lms", "The rubric is saved.")
    return redirect(request, f"/assignments/{assignment.id}/uploads", notice)


@router.get("/new")
def new(
    request: Request, assignments: OwnAssignments, way: Way = "write", earlier: str = "", starter: str = ""
) -> Response:
    if not starter:
        return _form(request, assignments, way, earlier=earlier)
    rubric = starter_rubric(starter)
    notice = f"This starter is not saved yet. {how_to_adapt(rubric)} Then create the assignment."
    return _form(request, assignments, "write", form=RubricFields().opened(rubric), notice=notice)


@router.get("/new/starters")
def starters(request: Request, teacher: SignedIn) -> Response:
    rubrics = {name: starter_rubric(name) for name in STARTERS}
    return render(request, "starters.html", starters=STARTERS, rubrics=rubrics, examples=EXAMPLES)


@router.post("/new/write")
def write(
    request: Request, assignments: OwnAssignments, form: Annotated[RubricFields, Depends(sent_rubric)], title: Text = ""
) -> Response:
    try:
        return _created(request, assignments.create(title, form.rubric()))
    except InputError as error:
        return _form(request, assignments, "write", error, title=title, form=form)


@router.post("/new/paste")
def paste(
    request: Request,
    assignments: OwnAssignments,
    turn: Turn,
    title: Text = "",
    text: Text = "",
    html: UploadFile | None = None,
) -> Response:
    try:
        form = _read(RubricFields(), text=text, html=html)
    except InputError as error:
        return _form(request, assignments, "paste", error, title=title, text=text)
    return _form(request, assignments, "write", title=title, form=form, notice=UNSAVED)


@router.post("/new/import")
def import_file(
    request: Request, assignments: OwnAssignments, turn: Turn, title: Text = "", file: UploadFile | None = None
) -> Response:
    try:
        if not (file and file.filename):
            raise InputError("Choose the file that holds the rubric.")
        form = _read(RubricFields(), file)
    except InputError as error:
        return _form(request, assignments, "import", error, title=title)
    return _form(request, assignments, "write", title=title, form=form, notice=UNSAVED)


@router.post("/rubric-editor")
def editor(
    request: Request,
    teacher: SignedIn,
    turn: Turn,
    form: Annotated[RubricFields, Depends(sent_rubric)],
    edit: Text = "",
    text: Text = "",
    file: UploadFile | None = None,
    html: UploadFile | None = None,
) -> Response:
    """The editor again, after a change of shape, an import or a paste. Nothing is saved."""
    focus = ""
    if edit == "read":
        form, focus = _read(form, file, text, html), "grid-heading"
    elif edit:
        grids, focus = edited(form.grids, edit)
        form = replace(form, grids=grids)
    return render(request, "rubric_editor.html", form=form, focus=focus)


def _read(
    form: RubricFields, file: UploadFile | None = None, text: str = "", html: UploadFile | None = None
) -> RubricFields:
    notes: list[Problem] = []
    if files := received(file):
        return form.opened(rubric_from_file(files[0], notes.append), notes)
    return form.opened(rubric_from_text(text, notes.append, b"".join(own.data for own in received(html))), notes)


@router.post("/new/reuse")
def reuse(request: Request, assignments: OwnAssignments, title: Text = "", earlier: Text = "") -> Response:
    try:
        return _created(request, assignments.reuse(title, earlier))
    except InputError as error:
        return _form(request, assignments, "reuse", error, title=title, earlier=earlier)


@router.post("/new/example")
def example(request: Request, assignments: OwnAssignments, name: Text = DEFAULT_EXAMPLE) -> Response:
    rubric = example_rubric(name)
    classwork = assignments.open(assignments.create(f"Example: {EXAMPLES[name].title}", rubric).id)
    classwork.intake.upload([example_essays(name), example_essays(name, scored=True)])
    notice = (
        "The example's essays are model-written. Most come with model-labelled scores, which stand in for yours. "
        "The rest wait for your review."
    )
    return redirect(request, f"/assignments/{classwork.id}", notice)
