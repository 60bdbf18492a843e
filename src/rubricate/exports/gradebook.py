"""An LMS's sheet of grades, whichever LMS wrote it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rubricate.errors import InputError, Problem
from rubricate.exports.grid import Grid, GridRow
from rubricate.formats.names import Headers, listed, quoted
from rubricate.formats.scores import THOUSANDS, parse_number

PASSED, FAILED = ("complete", "pass"), ("incomplete", "fail")


@dataclass(frozen=True, slots=True)
class Layout:
    """What a sheet may leave open.

    `assignment` is a title or an id. `headers` gives the header for a role, such as "grade". `points` stands in for
    the sheet's maximum. `scale` gives the lowest percentage that earns each label of a Moodle scale, or "complete"
    where an assignment is passed or failed. `groups` gives each student's group by id, which Canvas's sheet does not.
    """

    assignment: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    points: float | None = None
    scale: Mapping[str, float] = field(default_factory=dict)
    groups: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class StudentRow:
    """A student's row. `closed` says why it can take no grade. `username` is a second id, where the sheet has two."""

    line: GridRow
    id: str
    name: str
    grade: str = ""
    group: str = ""
    draft: bool = False
    closed: str = ""
    username: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


@dataclass(frozen=True, slots=True)
class Gradebook:
    """`grade`, `comment` and `comment_format` are columns. Grades are out of `points`, or cells from `scale`.

    An upload begins with the rows of `heading`. It has the `columns` that the LMS needs or ignores, and no others,
    but for the `comment_columns` if it changes comments.
    """

    lms: str
    grid: Grid
    students: Sequence[StudentRow]
    grade: int
    points: float = 0
    scale: Mapping[str, float] = field(default_factory=dict)
    decimal: str = "."
    comment: int | None = None
    comment_format: int | None = None
    notes: tuple[Problem, ...] = ()
    heading: Sequence[GridRow] = ()
    columns: Sequence[int] = ()
    comment_columns: Sequence[int] = ()

    def mark(self, share: float) -> str:
        """The cell for this share of the rubric's points."""
        share = max(share, 0)
        if self.scale:
            earned = (name for name, least in self.scale.items() if least <= round(100 * share, 6))
            return max(earned, key=self.scale.__getitem__)
        return in_cell(share * self.points, self.decimal)

    def would_change(self, student: StudentRow, share: float) -> bool:
        new = self.mark(share)
        number = parse_number(new)
        return student.grade not in ("", new) and (number is None or number != parse_number(student.grade))


def in_cell(points: float, decimal: str) -> str:
    return f"{points:.2f}".replace(".", decimal)


def find_columns(header: GridRow, roles: Mapping[str, Sequence[str]], layout: Layout) -> dict[str, int]:
    """The column of each role that the header has. Where one repeats, it is the first."""
    found = {}
    for role, names in roles.items():
        known = Headers([layout.headers[role]] if role in layout.headers else names)
        if columns := [column for column, cell in enumerate(header.cells) if known.meaning(cell)]:
            found[role] = columns[0]
    return found


def choose_assignment(path: Path, header: GridRow, pattern: re.Pattern[str], layout: Layout) -> int:
    """`pattern` fits an assignment's header, and has the groups `title` and `id`."""
    offered = {column: match for column, cell in enumerate(header.cells) if (match := pattern.fullmatch(cell))}
    if wanted := layout.headers.get("grade") or layout.assignment:
        known = Headers([wanted])
        names = {column: match.group("title", "id") for column, match in offered.items()}
        chosen = [n for n, cell in enumerate(header.cells) if any(map(known.meaning, (cell, *names.get(n, ()))))]
    else:
        chosen = list(offered)
    if len(chosen) != 1:
        cause = (
            f"cannot tell which column to fill in{f' from {quoted(wanted)}' if wanted else ''}. The "
            f"assignments are: {listed([match[0] for match in offered.values()])}."
        )
        raise InputError(Problem("which_assignment", cause, "Name one by its title or id.").at(path))
    return chosen[0]


def points_of(path: Path, cell: str, layout: Layout) -> float:
    stated = None if THOUSANDS.fullmatch(cell) else parse_number(cell)
    if stated and layout.points and stated != layout.points:
        cause = f"{path} says that the assignment is worth {cell} points."
        raise InputError(Problem("points_stated", cause, "Give no points of your own.", str(path)))
    if not (points := stated or layout.points) or points < 0:
        cause = f"cannot tell what the assignment is worth from {quoted(cell)}."
        raise InputError(Problem("points_unknown", cause, "Give its points.").at(path))
    return points


def pass_mark(path: Path, why: str, cells: tuple[str, str], layout: Layout) -> dict[str, float]:
    """The scale of an assignment that is failed or passed, for which the LMS takes these two `cells`."""
    given = {label.casefold(): least for label, least in layout.scale.items()}
    passing = [given.pop(label) for label in PASSED if label in given]
    if len(passing) != 1 or not passing[0] or given.keys() - FAILED or any(given.values()):
        cause = f"{path}: {why} Give the lowest percentage that is complete."
        facts = {"lowest": quoted("incomplete=0"), "highest": quoted("complete=60")}
        raise InputError(Problem("scale_needed", cause, place=str(path), facts=facts))
    return dict(zip(cells, (0, *passing), strict=True))


def decimal_of(grid: Grid, numbers: Sequence[str]) -> str:
    marks = (match[1] for cell in numbers if (match := re.fullmatch(r"\d+([.,])\d+", cell)))
    return next(marks, "," if grid.delimiter == ";" else ".")
