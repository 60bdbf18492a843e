"""Zips, read in memory and within limits. DOCX and ODT files are zips too."""

import shutil
import zlib
from io import BytesIO
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from rubricate.errors import InputError
from rubricate.formats.documents import limits
from rubricate.formats.documents.limits import within

_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, OverflowError, ValueError, zlib.error)


class _Metered:
    """ZipFile takes in its whole list of entries with one read, before they can be counted."""

    def __init__(self, stream: BinaryIO, place: str) -> None:
        self._stream, self._place = stream, place

    def read(self, size: int = -1, /) -> bytes:
        within(size, limits.MOST_DIRECTORY_BYTES, "bytes in its list of entries", self._place)
        return self._stream.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def open_zip(stream: BinaryIO, place: str) -> ZipFile:
    metered: Any = _Metered(stream, place)
    try:
        archive = ZipFile(metered)
    except _DAMAGE as error:
        fix = "Download it again, or save it again with no password."
        raise InputError(f"{place} is damaged, encrypted, or not what its name says. {fix}") from error
    within(len(archive.infolist()), limits.MOST_ENTRIES, "entries", place)
    return archive


def unpack(archive: ZipFile, info: ZipInfo, place: str, limit: int) -> bytes:
    """An entry never yields more than the size that it declares, so that size can be trusted."""
    within(info.file_size, limit, "bytes when unpacked", place)
    if info.flag_bits & 1:
        raise InputError(f"{place} is encrypted. Unpack the zip with its password, and give the folder.")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack with no bound on memory
        raise InputError(f"{place} is compressed in an unusual way. Unpack the zip, and give the folder.")
    data = BytesIO()
    try:
        with archive.open(info) as stream:
            shutil.copyfileobj(stream, data)
    except _DAMAGE as error:
        raise InputError(f"{place} is damaged. Download it again.") from error
    return data.getvalue()
