"""Blackboard's "Work Offline" sheet."""

import re
from dataclasses import replace

from rubricate.errors import InputError
from rubricate.exports.gradebook import (
    Gradebook,
    Layout,
    StudentRow,
    choose_assignment,
    decimal_of,
    find_columns,
    points_of,
)
from rubricate.exports.grid import Grid, GridRow
from rubricate.formats.names import quoted

ROLES = {
    "id": ("Username",),
    "first": ("First Name",),
    "name": ("Last Name",),
    "comment": ("Feedback to Learner",),
    "format": ("Feedback Format",),
}
ASSIGNMENT = re.compile(r"(?P<title>.+) \[[^\[\]:]+: (?P<points>[\d.,]+) ?(?P<shown>[^\[\]]*)\] *\|(?P<id>\d+)")
NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")
UNGRADED = ("needs grading", "needs marking")
NUMBERED = re.compile(r"\|\d+$")  # as the header of every Grade Center column ends
NOTES = {"notes": ("Grading Notes", "Marking Notes"), "format": ("Notes Format",)}


def students_in(header: GridRow, rows: list[GridRow], layout: Layout) -> list[StudentRow] | None:
    at = find_columns(header, ROLES, layout)
    if "id" not in at or not any(map(NUMBERED.search, header.cells)):
        return None
    return [
        StudentRow(row, row[at["id"]], f"{row[at.get('first')]} {row[at.get('name')]}".strip())
        for row in rows
        if row[at["id"]]
    ]


def is_certain(header: GridRow, students: list[StudentRow]) -> bool:
    return True


def read(grid: Grid, header: GridRow, students: list[StudentRow], layout: Layout) -> Gradebook:
    at, column = find_columns(header, ROLES, layout), choose_assignment(grid.path, header, ASSIGNMENT, layout)
    match = ASSIGNMENT.fullmatch(header[column])
    if match and match["shown"].casefold() in NOT_POINTS:
        raise InputError(
            f"{grid.path}: {quoted(match['title'])} is shown as {match['shown']}, not as points. "
            "Set its primary display to Score, and download the sheet again."
        )
    students = [_graded(student, student.line[column]) for student in students]
    maximum = match["points"] if match else ""
    # Comments belong to the grade column before them.
    end = next((n for n, cell in enumerate(header.cells) if n > column and NUMBERED.search(cell)), len(header.cells))
    own = GridRow(header.number, ("",) * column + header.written[column:end], header.end)
    comments, notes = find_columns(own, ROLES, layout), find_columns(own, NOTES, Layout())
    comment, format = comments.get("comment"), comments.get("format")
    return Gradebook(
        "blackboard",
        grid,
        students,
        column,
        points_of(grid.path, maximum, layout),
        decimal=decimal_of(grid, [*(student.grade for student in students), maximum]),
        comment=comment,
        comment_format=format,
        heading=[header],
        columns=[column, *(at[role] for role in ("name", "first", "id") if role in at)],
        comment_columns=[n for n in (*notes.values(), comment, format) if n is not None],
    )


def _graded(student: StudentRow, cell: str) -> StudentRow:
    closed = "The student is exempt." if cell.casefold() == "exempt" else ""
    return replace(student, grade="" if cell.casefold() in UNGRADED else cell, closed=closed)
