"""Canvas's gradebook export."""

import re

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

ROLES = {"id": ("ID",), "name": ("Student", "LastName"), "first": ("FirstName",)}
ASSIGNMENT = re.compile(r"(?P<title>.+) \((?P<id>\d+)\)", re.DOTALL)
CLOSED = {"EX": "The student is excused.", "N/A": "Canvas shows N/A: not assigned, or still anonymous."}


def read(grid: Grid, header: GridRow, rows: list[GridRow], layout: Layout) -> Gradebook | None:
    at = find_columns(header, ROLES, layout)
    if "id" not in at or "name" not in at:
        return None
    column = choose_assignment(grid.path, header, ASSIGNMENT, layout)
    students = [
        StudentRow(
            row,
            id=row[at["id"]].removesuffix(".0"),  # as a spreadsheet may save it
            name=", ".join(filter(None, (row[at["name"]], row[at.get("first")]))),
            grade=row[column],
            closed=CLOSED.get(row[column].upper(), ""),
        )
        for row in rows
        if row[at["id"]]
    ]
    # The row of points is told by its shape, since its label may be translated.
    above = [row for row in rows if students and row.number < students[0].line.number]
    maximum = next((row[column] for row in above if row[at["name"]]), "")
    decimal = decimal_of(grid, [maximum, *(student.grade for student in students)])
    points = points_of(grid.path, maximum, layout) if students else 0
    return Gradebook("canvas", grid, students, column, points, decimal=decimal)
