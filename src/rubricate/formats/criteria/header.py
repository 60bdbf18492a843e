"""Which row is the header, and what each of its columns holds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from rubricate.formats.levels import Level, parse_level
from rubricate.formats.names import words
from rubricate.formats.table import Record

HEADERS = {
    "id": r"(topic )?id",
    "title": r"(topic|criteri(on|a)|category|trait|dimension|skill|aspect)( name| title| levels?)?"
    r"|topics|title|name|kriterium|critère|criterio",
    "description": r"(topic |criteri(on|a) )?description|beschreibung|descripción",
    "min": r"min(imum)?( points| score)?",
    "max": r"max(imum)?( points| score| marks)?|points( possible)?|pts|marks|out of",
    "step": r"step",
    "scale": r"scale",
    "levels": r"levels",
    "weight": r"weight(ing)?",
    "manual": r"manual",
    "kind": r"kind|scored as",
    "references": r"(reference|example|model answer)s?( \d+)?",
    "misconceptions": r"misconceptions?( \d+)?",
    "feedback": r"feedback (for )?\d[\d ]*",
    "rubric": r"rubric name",
    "range": r"criteria enable range",
    "rating": r"rating name( \d+)?",
    "rating description": r"rating description( \d+)?",
    "rating points": r"rating points( \d+)?",
}
RATING = ("rating", "rating description", "rating points")
REPEATED = ("references", "misconceptions", "feedback", *RATING)

Column = str | Level | None


def is_header(record: Record) -> bool:
    columns = read_columns(record.cells)
    levels = {column.points for column in columns if isinstance(column, Level)}
    named = "title" in columns or "id" in columns
    if named and any(key in columns for key in ("description", "rating")):
        return not record.fault
    return len(levels) > 1 and not record.fault and (named or len(record.filled) < 2 * len(levels))


def read_columns(cells: Sequence[str]) -> list[Column]:
    return [
        next((key for key, form in HEADERS.items() if re.fullmatch(form, words(cell))), None) or parse_level(cell)
        for cell in cells
    ]


def with_names(columns: list[Column], record: Record) -> list[Column] | None:
    """The columns of a header in two rows, if `record` names the levels whose points stand alone in `columns`."""
    pairs = list(zip_longest(columns, record.cells[: len(columns)], fillvalue=""))
    levels = [(column, cell) for column, cell in pairs if isinstance(column, Level)]
    if not levels or not all(not level.name and 0 < len(cell.strip()) < 40 for level, cell in levels):
        return None
    return [
        replace(column, name=cell.strip()) if isinstance(column, Level) else column or read_columns([cell])[0]
        for column, cell in pairs
    ]
