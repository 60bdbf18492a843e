"""The files that an LMS takes back. Each writer returns whatever it left out, beyond the release's own omissions."""

import csv
import html
import re
from pathlib import Path

from rubricate.errors import InputError, Problem
from rubricate.exports.releasing import Omission, Release
from rubricate.exports.students import FORMATS, file_name, write_zip
from rubricate.files import UNWRITABLE, replacing
from rubricate.formats.results import safe_cell
from rubricate.grading.scorecard import Score
from rubricate.report.handout import Handout
from rubricate.report.rendering import number
from rubricate.result import UNCHECKED
from rubricate.rubric import gist


def write_gradebook(path: Path, released: Release) -> list[Omission]:
    """A copy of the teacher's sheet in which only grades and comments differ."""
    if (book := released.book) is None:
        raise ValueError("The release was made without a gradebook.")
    if path.exists() and book.grid.path.exists() and path.samefile(book.grid.path):
        raise InputError(f"{path} is the sheet that was read, and would be lost. Give the filled copy another name.")
    changes: dict[int, dict[int, str]] = {}
    kept = []
    for grade in released.grades:
        if student := grade.student:
            cells = changes[student.line.number] = {}
            if not student.grade or book.would_change(student, grade.share):
                cells[book.grade] = book.mark(grade.share)
            if book.comment is not None:
                comment = _comment(Handout.of(grade.result, released.rubric), book.grid.encoding)
                if student.line[book.comment] in ("", comment) or released.consent.replace_comments:
                    cells[book.comment] = comment
                    if book.comment_format is not None:
                        cells[book.comment_format] = "HTML"
                else:
                    why = Problem("other_comment", "Graded, but the comment that was there is kept.")
                    kept.append(Omission(f"{grade.name} ({grade.id})" if grade.name else grade.id, why))
    with replacing(path) as scratch:
        scratch.write_bytes(book.grid.filled(changes))
    return kept


def write_canvas_rubric(path: Path, released: Release) -> list[Omission]:
    """Canvas's rubric assessment import. It takes no byte order mark."""
    grades, omitted = released.numbered("canvas")
    topics = released.rubric.topics
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        rows = csv.writer(stream)
        parts = ("Rating", "Points", "Comments")
        rows.writerow(["Student Id", *(f"{topic.name} - {part}" for topic in topics for part in parts)])
        for grade in grades:
            handout = Handout.of(grade.result, released.rubric)
            row: list[object] = [grade.id]
            for score in handout.card.topics:
                notes = [note for note in handout.notes if note.topic == score.column.id]
                unchecked = score.unchecked or any(note.source == UNCHECKED for note in notes)
                said = [*(handout.notices if unchecked else ()), *(note.quoted for note in notes)]
                rating = score.level if score.level in score.column.levels else ""
                row += [rating, "" if score.value is None else number(score.value), safe_cell("\n".join(said))]
            rows.writerow(row)
    return omitted


def write_moodle_feedback(path: Path, released: Release, formats: tuple[str, ...] = ("docx",)) -> list[Omission]:
    """A zip for Moodle's "Upload multiple feedback files in a zip"."""
    grades, omitted = released.numbered("moodle")
    stems = (
        f"{file_name(grade.name.replace('_', ' '), 'Participant')}_{grade.id}_assignsubmission_file_feedback"
        for grade in grades
    )
    handouts = (Handout.of(grade.result, released.rubric) for grade in grades)
    pairs = zip(stems, handouts, strict=True)
    write_zip(path, ((f"{stem}.{kind}", FORMATS[kind](handout)) for stem, handout in pairs for kind in formats))
    return omitted


def _score_line(handout: Handout, score: Score) -> str:
    """An id such as d3 means nothing to a student, so the description goes with it."""
    about = gist(score.column.description)
    name = f"{score.column.name} ({about})" if about else score.column.name
    return f"{name}: {handout.points(score)}"


def _comment(handout: Handout, encoding: str) -> str:
    scores = [_score_line(handout, score) for score in handout.card.scores]
    blocks = [
        [*scores, handout.total],
        list(handout.notices),
    ]
    for heading, notes in handout.grouped(handout.notes).items():
        blocks.append([f"{heading}:"])
        blocks += [[f"{n}. {note.quoted}" if note.first else note.quoted] for n, note in enumerate(notes, 1)]
    comment = "".join(
        f"<p>{'<br>'.join(html.escape(' '.join(line.split())) for line in block)}</p>" for block in blocks if block
    )
    # PHP reads a backslash before a quotation mark as an escape, and Excel may start a formula after a semicolon.
    comment = UNWRITABLE.sub("\ufffd", comment).replace("\\", "&#92;")
    comment = comment.encode(encoding, "xmlcharrefreplace").decode(encoding)
    return re.sub(r"(?<=;)(?=[-=+@－＝＋＠])", "<wbr>", comment)
