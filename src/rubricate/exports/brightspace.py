"""Brightspace's export of grades."""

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
    in_cell,
    pass_mark,
    points_of,
)
from rubricate.exports.grid import Grid, GridRow

ROLES = {
    "id": ("OrgDefinedId", "Org Defined ID"),
    "username": ("Username",),
    "first": ("First Name",),
    "name": ("Last Name",),
    "end": ("End-of-Line Indicator",),
}
ASSIGNMENT = re.compile(
    r"(?P<id>(?P<title>.+) Points Grade)(?: <(?P<kind>[^<>]*?) ?MaxPoints:(?P<points>[\d.,]+).*>)?", re.IGNORECASE
)


def students_in(header: GridRow, rows: list[GridRow], layout: Layout) -> list[StudentRow] | None:
    at = find_columns(header, ROLES, layout)
    if "end" not in at or not ("id" in at or "username" in at):
        return None
    students = []
    for row in rows:
        id, username = (row[at.get(role)].removeprefix("#") for role in ("id", "username"))
        if id or username:
            name = f"{row[at.get('first')]} {row[at.get('name')]}".strip()
            students.append(StudentRow(row, id or username, name, username=username))
    return students


def is_certain(header: GridRow, students: list[StudentRow]) -> bool:
    return True


def read(grid: Grid, header: GridRow, students: list[StudentRow], layout: Layout) -> Gradebook:
    if "grade" not in layout.headers and not any(map(ASSIGNMENT.fullmatch, header.cells)):
        raise InputError(f'{grid.path} has no column of points. Export it again, with "Points grade" ticked.')
    at, column = find_columns(header, ROLES, layout), choose_assignment(grid.path, header, ASSIGNMENT, layout)
    match = ASSIGNMENT.fullmatch(header[column])
    kind, maximum = (match["kind"] or "", match["points"] or "") if match else ("", "")
    students = [_graded(student, student.line[column]) for student in students]
    points = points_of(grid.path, maximum, layout)
    decimal = decimal_of(grid, [maximum, *(student.grade for student in students)])
    cells = in_cell(0, decimal), in_cell(points, decimal)
    scale = pass_mark(grid.path, "the item is passed or failed.", cells, layout) if "pass" in kind.casefold() else {}
    columns = [column, *(at[role] for role in ("id", "username", "end") if role in at)]  # it is to be sent no names
    return Gradebook("brightspace", grid, students, column, points, scale, decimal, heading=[header], columns=columns)


def _graded(student: StudentRow, cell: str) -> StudentRow:
    return replace(student, grade=cell, closed="The student is exempt." if cell.casefold() == "exempt" else "")
