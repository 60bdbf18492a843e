"""Telling which LMS wrote a sheet."""

from collections.abc import Iterator
from pathlib import Path

from rubricate.errors import InputError, Notify, Problem, ignore, warn
from rubricate.exports import blackboard, brightspace, canvas, moodle
from rubricate.exports.gradebook import Gradebook, Layout, StudentRow
from rubricate.exports.grid import Grid, GridRow, readings
from rubricate.files import AnyPath
from rubricate.formats.names import Headers, listed

READERS = {"brightspace": brightspace, "blackboard": blackboard, "moodle": moodle, "canvas": canvas}
ROLES = tuple({**moodle.ROLES, **canvas.ROLES, **blackboard.ROLES, **brightspace.ROLES})
HEADER_ROWS = 30


def read_gradebook(path: AnyPath, layout: Layout | None = None, *, notify: Notify = warn) -> Gradebook:
    """The grade sheet of Moodle, Canvas, Blackboard or Brightspace, as the LMS gave it."""
    path, layout = Path(path), layout or Layout()
    if unknown := layout.headers.keys() - ROLES:
        raise InputError(f"No column has the role {listed(unknown)}. The roles are: {listed(ROLES)}.")
    grids = list(readings(path, notify))
    for grid, header, rows in _tables(grids):
        for lms in READERS.values():
            if (students := lms.students_in(header, rows, layout)) is not None:
                _check(path, header, rows, students, layout)
                book: Gradebook = lms.read(grid, header, students, layout)
                _check_layout(book, layout)
                for note in book.notes:
                    notify(note)
                return book
    widest = max((next((line.cells for line in grid.lines if any(line.cells)), []) for grid in grids), key=len)
    cause = (
        f"{path} is not a grade sheet from Moodle, Canvas, Blackboard or Brightspace. Its first row is: "
        f"{listed(widest)}. Use the file as it was downloaded."
    )
    raise InputError(Problem("not_a_gradebook", cause, "If Moodle words its headers otherwise, name them.", str(path)))


def students_in(path: AnyPath) -> tuple[str, list[StudentRow]] | None:
    """The LMS that wrote this grade sheet, and its students. None for any other file, such as a teacher's own list."""
    path = Path(path)
    try:
        grids = list(readings(path, ignore))
    except InputError:
        return None
    for _, header, rows in _tables(grids):
        for name, lms in READERS.items():
            if (students := lms.students_in(header, rows, Layout())) and lms.is_certain(header, students):
                _check(path, header, rows, students, Layout())
                return name, [student for student in students if name != "canvas" or not canvas.is_test(student)]
    return None


def _tables(grids: list[Grid]) -> Iterator[tuple[Grid, GridRow, list[GridRow]]]:
    """Each row that could be the header, and the rows under it."""
    for grid in grids:
        lines = [(line, cells) for line in grid.lines if any(cells := line.cells)]
        for n, (header, names) in enumerate(lines[:HEADER_ROWS]):
            yield grid, header, [line for line, cells in lines[n + 1 :] if cells != names]


def _check(path: Path, header: GridRow, rows: list[GridRow], students: list[StudentRow], layout: Layout) -> None:
    again = "Download the sheet again."
    if absent := [name for name in layout.headers.values() if not any(map(Headers([name]).meaning, header.cells))]:
        raise InputError(f"{path} has no column {listed(absent)}. Its columns are: {listed(header.cells)}.")
    for row in rows:
        if any(row.cells[len(header.written) :]):
            raise InputError(f"{path}, row {row.number}: it has more cells than the header. {again}")
        if any(cell.startswith('"') and not cell[1:].rstrip().endswith('"') for cell in row.written):
            raise InputError(f"{path}, row {row.number}: a quotation mark is not closed. {again}")
    if not students:
        raise InputError(f"{path} has no students. {again}")


def _check_layout(book: Gradebook, layout: Layout) -> None:
    path = book.grid.path
    if layout.groups and book.lms != "canvas":
        raise InputError(f"{path} is not from Canvas, and only Canvas needs a list of groups. Leave the list out.")
    if layout.scale and not book.scale:
        fix = "Give none of your own, or name its column among the headers."
        raise InputError(Problem("no_scale", f"{path} has no scale.", fix, str(path)))
