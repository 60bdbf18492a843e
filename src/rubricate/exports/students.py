"""A file for each student."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from rubricate.exports.releasing import Omission, Release, release
from rubricate.exports.word import word_document
from rubricate.files import AnyPath, explained, replacing
from rubricate.formats.names import distinct
from rubricate.grading.rule import Consent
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
    path: AnyPath,
    results: Sequence[Result],
    rubric: Rubric,
    formats: tuple[str, ...] = tuple(FORMATS),
    consent: Consent | None = None,
) -> list[Omission]:
    """Feedback with no gradebook. Returns those who were held back."""
    released = release(results, rubric, consent=consent, graded=False)
    write_feedback_files(path, released, formats)
    return list(released.omissions)


def write_feedback_files(path: AnyPath, released: Release, formats: tuple[str, ...] = tuple(FORMATS)) -> list[Omission]:
    """`path` is a zip or a folder. The word "feedback" keeps a file from taking an essay's name, or a device's."""
    path = Path(path)
    stems = distinct(f"{file_name(f'{author(result)} {result.id}', 'essay')} feedback" for result in released.results)
    going = {stems[grade.position]: grade.result for grade in released.grades}
    handouts = ((stem, Handout.of(result, released.rubric)) for stem, result in going.items())
    files = ((f"{stem}.{kind}", FORMATS[kind](handout)) for stem, handout in handouts for kind in formats)
    if path.suffix.lower() == ".zip":
        write_zip(path, files)
        return []
    for name, data in files:
        with replacing(path / name) as scratch:
            scratch.write_bytes(data)
    with explained(path, "write"):  # an earlier run's file must not go out in place of one that is held back
        for stem, kind in product(set(stems) - going.keys(), FORMATS):
            (path / f"{stem}.{kind}").unlink(missing_ok=True)
    return []


def write_zip(path: AnyPath, files: Iterable[tuple[str, bytes]]) -> None:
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
