"""The filled sheet. It holds only what is to change, since an LMS takes every cell that it is sent as the new truth."""

from dataclasses import dataclass
from pathlib import Path

from rubricate.errors import InputError, Problem
from rubricate.exports.comments import comment_for, reads_the_same
from rubricate.exports.gradebook import Gradebook
from rubricate.exports.grid import GridRow
from rubricate.exports.releasing import Omission, Release
from rubricate.files import AnyPath, explained, replacing
from rubricate.report.handout import Handout

GRADES_ONLY = "grades-only"


@dataclass(frozen=True, slots=True)
class FilledSheet:
    """One file to upload, which changes the grades of so many `students`, and perhaps their `comments`."""

    data: bytes
    students: int
    comments: bool


@dataclass(frozen=True, slots=True)
class Filling:
    """Only a sheet with no column for comments leaves a comment as it is, so a class can need a `second`.

    `kept` are the students whose comment is not replaced.
    """

    first: FilledSheet
    second: FilledSheet | None
    kept: tuple[Omission, ...]


def fill_gradebook(released: Release) -> Filling:
    if (book := released.book) is None:
        raise ValueError("The release was made without a gradebook.")
    commented, bare, kept = [], [], []
    for grade in released.grades:
        if not (student := grade.student):
            continue
        new = not student.grade or book.would_change(student, grade.share)
        row = student.line.changed({book.grade: book.mark(grade.share)} if new else {})
        if book.comment is not None:
            old, comment = row[book.comment], comment_for(Handout.of(grade.result, released.rubric), book.grid.encoding)
            same = reads_the_same(old, comment)
            if not same and (not old or released.consent.replace_comments):
                format = {} if book.comment_format is None else {book.comment_format: "HTML"}
                commented.append(row.changed({book.comment: comment} | format))
                continue
            if new or not same:
                kept.append((student.label, new))
        if new:
            bare.append(row)
    second = _sheet(book, bare, comments=False) if commented and bare else None
    first = _sheet(book, commented or bare, comments=bool(commented))
    return Filling(first, second, tuple(Omission(who, _kept(new and bool(second))) for who, new in kept))


def write_gradebook(path: AnyPath, released: Release) -> list[Omission]:
    """Any second sheet goes to `second_sheet(path)`. Returns those whose comment is kept."""
    return list(write_filling(Path(path), released).kept)


def write_filling(path: Path, released: Release) -> Filling:
    filling, beside = fill_gradebook(released), second_sheet(path)
    for own in (path, beside):
        if (
            released.book
            and own.exists()
            and released.book.grid.path.exists()
            and own.samefile(released.book.grid.path)
        ):
            raise InputError(f"{own} is the sheet that was read, and would be lost. Give the filled copy another name.")
    with replacing(path) as scratch:
        scratch.write_bytes(filling.first.data)
        if filling.second:
            with replacing(beside) as other:
                other.write_bytes(filling.second.data)
        else:
            with explained(beside, "write"):  # an earlier run's grades must not be uploaded with these
                beside.unlink(missing_ok=True)
    return filling


def second_sheet(path: AnyPath) -> Path:
    path = Path(path)
    return path.parent / f"{path.stem}-{GRADES_ONLY}{path.suffix}"


def _sheet(book: Gradebook, rows: list[GridRow], comments: bool) -> FilledSheet:
    columns = sorted({*book.columns, *(book.comment_columns if comments else ())})
    if columns[0] == book.comment:  # where Moodle would overlook it
        columns = [*columns[1:], columns[0]]
    data = book.grid.excerpt([*book.heading, *sorted(rows, key=lambda row: row.number)], columns)
    return FilledSheet(data, len(rows), comments)


def _kept(in_second: bool) -> Problem:
    second = f'Graded in the second sheet, whose name ends in "{GRADES_ONLY}": upload that too.'
    return Problem("other_comment", f"{second if in_second else 'Graded.'} The comment that was there is kept.")
