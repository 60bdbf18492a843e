"""Adding essays, seeing what became of each file, and getting it back."""

from typing import Annotated

from fastapi import APIRouter, File, Request, Response, UploadFile

from rubricate.formats.detection import suffix_of
from rubricate.languages import counted
from rubricate.web.dependencies import OwnClasswork, Text
from rubricate.web.limits import Turn
from rubricate.web.refusals import status_of
from rubricate.web.rendering import redirect, render
from rubricate.web.settings import MEGABYTE
from rubricate.web.transfers import attachment, received
from rubricate.workspace import Classwork, InputError

router = APIRouter(prefix="/assignments/{assignment_id}")


def _page(request: Request, classwork: Classwork, error: InputError | None = None, text_column: str = "") -> Response:
    return render(
        request,
        "uploads.html",
        status_of(error) if error else 200,
        assignment=classwork.get(),
        uploads=classwork.intake.uploads(),
        megabytes=request.app.state.settings.upload_limit / MEGABYTE,
        text_column=text_column,
        error=error,
    )


@router.get("/uploads")
def uploads(request: Request, classwork: OwnClasswork) -> Response:
    return _page(request, classwork)


@router.post("/uploads")
def upload(
    request: Request,
    classwork: OwnClasswork,
    turn: Turn,
    files: Annotated[list[UploadFile], File(default_factory=list)],
    text_column: Text = "",
) -> Response:
    try:
        classwork.intake.upload(received(*files), text_column=text_column.strip() or None)
    except InputError as error:
        return _page(request, classwork, error, text_column)
    return redirect(request, f"/assignments/{classwork.id}/uploads")


@router.post("/uploads/{upload_id}/delete")
def take_back(request: Request, classwork: OwnClasswork, upload_id: str) -> Response:
    gone, kept = classwork.take_back(upload_id)
    notice = f"Deleted {counted(gone, 'essay')}." + (f" Kept {kept:,} that you have scored or marked." if kept else "")
    return redirect(request, f"/assignments/{classwork.id}/uploads", notice)


@router.get("/essays/{essay_id}/originals/{original_id}")
def original(classwork: OwnClasswork, essay_id: str, original_id: str) -> Response:
    """Only ever as a download, since a student's file must not run as one of our pages."""
    file = classwork.originals.get(essay_id, original_id)
    suffix = suffix_of(file.name)
    return attachment(file.data, file.name[: len(file.name) - len(suffix)], suffix)
