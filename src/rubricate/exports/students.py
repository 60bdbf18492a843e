"""A file for each student."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from rubricate.exports.word import word_document
from rubricate.files import replacing
from rubricate.formats.names import distinct
from rubricate.report.authors import author
from rubricate.report.handout import Handout
from rubricate.result import Result
from rubricate.rubric import Rubric

FORMATS: dict[str, Callable[[Handout], bytes]] = {
    "html": lambda handout: handout.html().encode(),
    "docx": word_document,
}
LONGEST_NAME = 120  # bytes


def write_student_files(
    path: Path, results: Sequence[Result], rubric: Rubric, formats: tuple[str, ...] = tuple(FORMATS)
) -> None:
    """`path` is a zip or a folder. The word "feedback" keeps a file from taking an essay's name, or a device's."""
    stems = distinct(f"{file_name(f'{author(result)} {result.id}', 'essay')} feedback" for result in results)
    pairs = zip(stems, (Handout.of(result, rubric) for result in results), strict=True)
    files = ((f"{stem}.{kind}", FORMATS[kind](handout)) for stem, handout in pairs for kind in formats)
    if path.suffix.lower() == ".zip":
        write_zip(path, files)
    else:
        for name, data in files:
            with replacing(path / name) as scratch:
                scratch.write_bytes(data)


def write_zip(path: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with replacing(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)


def file_name(text: str, otherwise: str) -> str:
    """Letters, digits, spaces, hyphens and underscores alone."""
    kept = "".join(
        letter if letter in "-_" or unicodedata.category(letter)[0] in "LMN" else " "
        for letter in unicodedata.normalize("NFC", text)
    )
    return re.sub(" +", " ", kept).strip(" -").encode()[:LONGEST_NAME].decode(errors="ignore") or otherwise
