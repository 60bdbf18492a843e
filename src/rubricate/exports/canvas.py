"""Canvas's gradebook export, and its list of groups."""

import re
from dataclasses import replace
from pathlib import Path

from rubricate.errors import InputError, Notify, warn
from rubricate.exports.gradebook import (
    FAILED,
    PASSED,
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
from rubricate.files import AnyPath
from rubricate.formats.names import Headers, words
from rubricate.formats.readers import read_table
from rubricate.formats.scores import parse_number
from rubricate.formats.table import CANVAS_TEST_STUDENT

ROLES = {"id": ("ID",), "name": ("Student", "LastName"), "first": ("FirstName",), "section": ("Section",)}
OTHER_IDS = {name: (name,) for name in ("SIS User ID", "SIS Login ID", "Integration ID", "Root Account")}
ASSIGNMENT = re.compile(r"(?P<title>.+) \((?P<id>\d+)\)", re.DOTALL)
CLOSED = {"EX": "The student is excused.", "N/A": "Canvas shows N/A: not assigned, or still anonymous."}
LIKE_A_TOTAL = re.compile(r"(Current|Final|Override) (?=Score|Points|Grade)")


def students_in(header: GridRow, rows: list[GridRow], layout: Layout) -> list[StudentRow] | None:
    at = find_columns(header, ROLES, layout)
    if "id" not in at or "name" not in at:
        return None
    return [
        StudentRow(
            row,
            id,
            name=", ".join(filter(None, (row[at["name"]], row[at.get("first")]))),
            group=layout.groups.get(id, ""),
        )
        for row in rows
        if (id := row[at["id"]].removesuffix(".0"))  # as a spreadsheet may save it
    ]


def is_certain(header: GridRow, students: list[StudentRow]) -> bool:
    at = find_columns(header, ROLES | OTHER_IDS, Layout())
    return "section" in at and ("SIS Login ID" in at or any(map(ASSIGNMENT.fullmatch, header.cells)))


def is_test(student: StudentRow) -> bool:
    """Whether it is the one that Canvas adds for a teacher's Student View."""
    return words(student.name) in CANVAS_TEST_STUDENT


def read(grid: Grid, header: GridRow, students: list[StudentRow], layout: Layout) -> Gradebook:
    at, column = find_columns(header, ROLES, layout), choose_assignment(grid.path, header, ASSIGNMENT, layout)
    if layout.groups and not any(student.group for student in students):
        raise InputError(f"No student in {grid.path} is in the list of groups. Download both from the same course.")
    students = [
        replace(own, grade=own.line[column], closed=CLOSED.get(own.line[column].upper(), "")) for own in students
    ]
    # The row of points is told by its shape, since its label may be translated.
    above = grid.lines[header.number : students[0].line.number - 1]
    worth = [row for row in above if row[at["name"]] and row.cells != header.cells][:1]
    maximum = worth[0][column] if worth else ""
    decimal = decimal_of(grid, [maximum, *(student.grade for student in students)])
    if LIKE_A_TOTAL.search(header[column]):  # Canvas would drop the column, which it knows by its id anyway
        header = header.changed({column: LIKE_A_TOTAL.sub(r"\1-", header[column])})
    columns = [*at.values(), *find_columns(header, OTHER_IDS, Layout()).values(), column]
    book = Gradebook("canvas", grid, students, column, decimal=decimal, heading=[header, *worth], columns=columns)
    if why := _why_pass_or_fail(students, parse_number(maximum), layout):
        return _passed_or_failed(book, why, maximum, layout)
    return replace(book, points=points_of(grid.path, maximum, layout))


def _why_pass_or_fail(students: list[StudentRow], points: float | None, layout: Layout) -> str:
    """The sheet does not say how an assignment is graded, but the grades in it may show."""
    given = {student.grade.casefold() for student in students if student.grade and not student.closed}
    if layout.scale or given & {*PASSED, *FAILED}:
        return "Canvas has no scale but complete and incomplete, and there it makes any score above 0 complete."
    if points and not layout.points and set(map(parse_number, given)) == {0, points}:
        return (
            "its grades are all 0 or full points, as if the assignment were complete or incomplete. There Canvas makes "
            f"any score above 0 complete. If it is graded in points, give its points, {points:g}, and no scale."
        )
    return ""


def _passed_or_failed(book: Gradebook, why: str, maximum: str, layout: Layout) -> Gradebook:
    """Canvas reads the words only where the assignment is worth no points, and otherwise only the numbers."""
    points = 0 if parse_number(maximum) == 0 else points_of(book.grid.path, maximum, layout)
    cells = (in_cell(0, book.decimal), in_cell(points, book.decimal)) if points else (FAILED[0], PASSED[0])
    said = dict.fromkeys(FAILED, cells[0]) | dict.fromkeys(PASSED, cells[1])
    students = [replace(own, grade=said.get(own.grade.casefold(), own.grade)) for own in book.students]
    return replace(book, students=students, points=points, scale=pass_mark(book.grid.path, why, cells, layout))


def read_canvas_groups(path: AnyPath, *, notify: Notify = warn) -> dict[str, str]:
    """Each student's group, by their id, from a group set's "Download Course Roster CSV"."""
    rows = (row.cells for row in read_table(Path(path), Headers(["canvas_user_id", "group_name"], notify)))
    pairs = ((str(row.get("canvas_user_id", "")).strip(), str(row.get("group_name", "")).strip()) for row in rows)
    if groups := {id.removesuffix(".0"): group for id, group in pairs if id and group}:
        return groups
    raise InputError(
        f"{path} puts no student in a group: it needs the columns canvas_user_id and group_name. In Canvas, open "
        'the group set under People, and choose "Download Course Roster CSV" from its menu.'
    )
