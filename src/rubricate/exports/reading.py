"""Telling which LMS wrote a sheet."""

from pathlib import Path

from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.exports import blackboard, canvas, moodle
from rubricate.exports.gradebook import Gradebook, Layout
from rubricate.exports.grid import GridRow, readings
from rubricate.formats.names import Headers, listed

READERS = (blackboard.read, moodle.read, canvas.read)
ROLES = tuple({**moodle.ROLES, **canvas.ROLES, **blackboard.ROLES})
HEADER_ROWS = 30


def read_gradebook(path: Path, layout: Layout | None = None, *, notify: Notify = warn) -> Gradebook:
    """A Moodle worksheet, Canvas gradebook or Blackboard sheet, as the LMS gave it."""
    layout = layout or Layout()
    if unknown := layout.headers.keys() - ROLES:
        raise InputError(f"No column has the role {listed(unknown)}. The roles are: {listed(ROLES)}.")
    widest: list[str] = []
    for grid in readings(path, notify):
        lines = [line for line in grid.lines if any(line.cells)]
        for n, header in enumerate(lines[:HEADER_ROWS]):
            rows = [line for line in lines[n + 1 :] if line.cells != header.cells]
            for read in READERS:
                if book := read(grid, header, rows, layout):
                    _check(book, header, rows, layout)
                    for note in book.notes:
                        notify(note)
                    return book
        widest = max(widest, lines[0].cells if lines else [], key=len)
    cause = (
        f"{path} is not a Moodle worksheet, Canvas gradebook or Blackboard sheet. Its first row is: {listed(widest)}. "
        "Use the file as it was downloaded."
    )
    raise InputError(Problem("not_a_gradebook", cause, "If Moodle words its headers otherwise, name them.", str(path)))


def _check(book: Gradebook, header: GridRow, rows: list[GridRow], layout: Layout) -> None:
    path, again = book.grid.path, "Download the sheet again."
    if absent := [name for name in layout.headers.values() if not any(map(Headers([name]).meaning, header.cells))]:
        raise InputError(f"{path} has no column {listed(absent)}. Its columns are: {listed(header.cells)}.")
    for row in rows:
        if any(row.cells[len(header.written) :]):
            raise InputError(f"{path}, row {row.number}: it has more cells than the header. {again}")
        if any(cell.startswith('"') and not cell[1:].rstrip().endswith('"') for cell in row.written):
            raise InputError(f"{path}, row {row.number}: a quotation mark is not closed. {again}")
    if not book.students:
        raise InputError(f"{path} has no students. {again}")
    if layout.scale and not book.scale:
        fix = "Give none of your own, or name its column among the headers."
        raise InputError(Problem("no_scale", f"{path} has no scale.", fix, str(path)))
