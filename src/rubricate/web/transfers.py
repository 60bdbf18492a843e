"""Files on their way in and out."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from fastapi import Response, UploadFile

from rubricate.exports.students import file_name
from rubricate.workspace import File, Workspace

Said = TypeVar("Said")


def received(*uploads: UploadFile | None) -> list[File]:
    """A file field that was left empty arrives as a file with no name."""
    return [File(upload.filename, upload.file.read()) for upload in uploads if upload and upload.filename]


def written(workspace: Workspace, suffix: str, write: Callable[[Path], Said]) -> tuple[bytes, Said]:
    """What a writer of files writes, and what it returns. Nothing stays on disk."""
    with workspace.store.scratch() as folder:
        said = write(path := folder / f"export{suffix}")
        return path.read_bytes(), said


def attachment(data: bytes, stem: str, suffix: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(file_name(stem, 'export') + suffix)}"
    return Response(data, media_type="application/octet-stream", headers={"Content-Disposition": disposition})
