"""Blackboard's "Work Offline" sheet."""

import re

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


def read(grid: Grid, header: GridRow, rows: list[GridRow], layout: Layout) -> Gradebook | None:
    at = find_columns(header, ROLES, layout)
    if "id" not in at or not any(re.search(r"\|\d+$", cell) for cell in header.cells):
        return None
    column = choose_assignment(grid.path, header, ASSIGNMENT, layout)
    match = ASSIGNMENT.fullmatch(header[column])
    if match and match["shown"].casefold() in NOT_POINTS:
        raise InputError(
            f"{grid.path}: {quoted(match['title'])} is shown as {match['shown']}, not as points. "
            "Set its primary display to Score, and download the sheet again."
        )
    students = [
        StudentRow(
            row,
            id=row[at["id"]],
            name=f"{row[at.get('first')]} {row[at.get('name')]}".strip(),
            grade="" if row[column].casefold() in UNGRADED else row[column],
            closed="The student is exempt." if row[column].casefold() == "exempt" else "",
        )
        for row in rows
        if row[at["id"]]
    ]
    maximum = match["points"] if match else ""
    points = points_of(grid.path, maximum, layout)
    decimal = decimal_of(grid, [*(student.grade for student in students), maximum])
    return Gradebook("blackboard", grid, students, column, points, {}, decimal, at.get("comment"), at.get("format"))
