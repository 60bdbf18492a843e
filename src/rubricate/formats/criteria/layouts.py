"""What a table is: a marking scheme, a grid, or a table of students that was given by mistake."""

import re

from rubricate.formats.criteria.header import BLANK, LEVEL, RubricGrid, find_grid, read_heading
from rubricate.formats.criteria.schemes import scheme_grids
from rubricate.formats.criteria.tables import SourceTable, cell_at
from rubricate.formats.criteria.vocabulary import has_words, means
from rubricate.formats.submissions.moodle import participant_number
from rubricate.formats.table import HEADER_ROWS, Record

EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
RUBRIC_KEYS = {"description", "levels", "rating", "scale", "max", "weight"}


def find_grids(table: SourceTable) -> list[RubricGrid]:
    if mistaken_for_rubric(table):
        return []
    return scheme_grids(table) or ([grid] if (grid := find_grid(table)) else [])


def mistaken_for_rubric(table: SourceTable) -> str | None:
    """What it is, if its rows are students or essays."""
    records = table.records
    at = next((n for n, record in enumerate(records[:HEADER_ROWS]) if len(set(record.filled)) > 1), 0)
    if not (rows := records[at + 1 :]) or _is_of_criteria(table, records[at]):
        return None
    columns = [(name, [cell for row in rows if (cell := cell_at(row, n))]) for n, name in enumerate(records[at].cells)]
    filled = [(name, cells) for name, cells in columns if 2 * len(cells) >= len(rows)]
    keys = {read_heading(name).key for name, _ in columns}
    if any(all(map(participant_number, cells)) and has_words(cells[0]) for _, cells in filled):
        return "a Moodle grading worksheet"
    is_of_students = any(
        (means(name, "students") and read_heading(name).key != "title" and any(map(has_words, cells)))
        or all(map(EMAIL.fullmatch, cells))
        for name, cells in filled
    )
    others = [(name, cells) for name, cells in columns if not _is_who(name)]
    if not is_of_students and not any(_is_who(name) for name, _ in filled):
        return None
    if any(means(name, "essays") and any(map(has_words, cells)) for name, cells in others) and "max" not in keys:
        return "a table of essays"
    scored = [name for name, cells in others if cells and not any(map(has_words, cells)) and re.search(r"\d", cells[0])]
    described = [name for name, cells in others if read_heading(name).key != BLANK and any(map(has_words, cells))]
    if not is_of_students and (keys & RUBRIC_KEYS or described[1:] or (LEVEL in keys and not scored)):
        return None
    return "a grade sheet" if scored or any(means(name, "level_headings") for name, _ in others) else "a class list"


def _is_who(heading: str) -> bool:
    """Criteria may also be headed "Name" or "ID"."""
    return "__" not in heading and (means(heading, "students") or means(heading, "ids"))


def _is_of_criteria(table: SourceTable, first: Record) -> bool:
    """Its first row says so, or is a line for the student's name above the real header."""
    if read_heading(first.filled[0]).key == "title" and not _is_who(first.filled[0]):
        return True
    grids = scheme_grids(table) or filter(None, [find_grid(table)])
    return any(first in grid.above and any(has_words(own.text) for own in grid.headings[1:]) for grid in grids)
