"""Topics from a table with a row for each: in named columns, in a grid of levels, or as Canvas writes them."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from pydantic import ValidationError

from rubricate.errors import InputError, warn
from rubricate.formats.levels import NUMBER, Level, level_keys, parse_level
from rubricate.formats.names import listed, quoted, words
from rubricate.formats.scores import parse_number
from rubricate.formats.table import SPREADSHEET_ERROR, Record
from rubricate.rubric import RESERVED_COLUMNS
from rubricate.scale import Scale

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
YES, NO = ("true", "1", "yes", "y", "x"), ("false", "0", "no", "n", "")
TOTAL = re.compile(r"(grand )?total( points| score| marks)?( \d+)?")
WEIGHT = re.compile(rf"\(\s*(?:[x×]\s*({NUMBER})|({NUMBER})\s*%)\s*\)$")  # as in "Claim (x2)" and "Claim (30%)"

Column = str | Level | None


def is_header(record: Record) -> bool:
    columns = _columns(record.cells)
    levels = {column.points for column in columns if isinstance(column, Level)}
    named = "title" in columns or "id" in columns
    if named and any(key in columns for key in ("description", "rating")):
        return not record.fault
    return len(levels) > 1 and not record.fault and (named or len(record.filled) < 2 * len(levels))


def read_topics(place: str, records: Sequence[Record], at: int) -> list[dict[str, Any]]:
    """Each topic's keys, from the records under the header, which is `records[at]`."""
    header, rows = records[at], [record for record in records[at + 1 :] if record.filled != records[at].filled]
    columns = _columns(header.cells)
    # Where the points are in the cells, the first criterion looks like a header, and would be lost.
    if "title" not in columns and "id" not in columns and header.cells[0].strip():
        raise InputError(
            f"{place}, row {header.number}: this looks like the header, but no column names the criteria. "
            "Head the first column 'Criterion', and put each level's points in its header, as in 'Good (3)'."
        )
    if at and (merged := _with_names(columns, records[at - 1])):
        columns = merged
    elif rows and (merged := _with_names(columns, rows[0])) and not rows[0].cells[0].strip():
        columns, rows = merged, rows[1:]
    if "title" not in columns and "id" not in columns:
        columns[next(n for n, column in enumerate(columns[1:]) if column)] = "title"
    for column in columns:
        if isinstance(column, str) and column not in REPEATED and columns.count(column) > 1:
            both = [cell for cell, other in zip(header.cells, columns, strict=False) if other == column]
            raise InputError(f"{place}: the columns {listed(both)} mean the same. Rename or remove one.")
    if unknown := [cell for cell, column in zip(header.cells, columns, strict=False) if not column and cell.strip()]:
        warn(f"{place}: these columns are not read: {listed(unknown)}. A level needs its points, as in 'Good (3)'.")
    if len(rubrics := {cell for row in rows for cell in _cells(row, columns, "rubric") if cell}) > 1:
        raise InputError(f"{place} holds several rubrics: {listed(sorted(rubrics))}. Keep the rows of one.")

    topics = []
    for row in rows:
        try:
            if topic := _topic(row, header, columns, f"{place}, row {row.number}"):
                topics.append(topic)
        except ValueError as error:
            cause = (
                error.errors()[0]["msg"].removeprefix("Value error, ") if isinstance(error, ValidationError) else error
            )
            raise InputError(f"{place}, row {row.number}: {str(cause).removesuffix('.')}.") from error
    if not topics:
        raise InputError(f"{place} has no criteria under its header. Give each a row.")
    return _weighted(topics, place)


def _columns(cells: Sequence[str]) -> list[Column]:
    return [
        next((key for key, form in HEADERS.items() if re.fullmatch(form, words(cell))), None) or parse_level(cell)
        for cell in cells
    ]


def _with_names(columns: list[Column], record: Record) -> list[Column] | None:
    """The columns of a header in two rows, if `record` names the levels whose points stand alone in `columns`."""
    pairs = list(zip_longest(columns, record.cells[: len(columns)], fillvalue=""))
    levels = [(column, cell) for column, cell in pairs if isinstance(column, Level)]
    if not levels or not all(not level.name and 0 < len(cell.strip()) < 40 for level, cell in levels):
        return None
    return [
        replace(column, name=cell.strip()) if isinstance(column, Level) else column or _columns([cell])[0]
        for column, cell in pairs
    ]


def _cells(row: Record, columns: Sequence[Column], key: str) -> list[str]:
    return ["".join(row.cells[n : n + 1]).strip() for n, column in enumerate(columns) if column == key]


def _topic(row: Record, header: Record, columns: Sequence[Column], place: str) -> dict[str, Any] | None:
    def cell(key: str) -> str:
        return "\n".join(_cells(row, columns, key)).strip()

    if row.fault:
        raise ValueError(row.fault)
    if error := next(filter(SPREADSHEET_ERROR.fullmatch, row.filled), None):
        raise ValueError(f"a cell holds the spreadsheet error {quoted(error)}. Correct the formula")
    name = cell("title") or cell("id")
    if TOTAL.fullmatch(words(name or row.filled[0])):
        return None
    if len(row.filled) == 1 and name:
        warn(f"Left out: {place}, which has only {quoted(name)}. If that is a criterion, describe it.")
        return None
    if not name:
        raise ValueError("the criterion has no name. Give each criterion one row, with its name")
    if "rating" not in columns and "".join(row.cells[len(columns) :]).strip():
        raise ValueError("it has more cells than the header. Put quotation marks around text that has a comma in it")

    levels = (
        _ratings(row, header, columns, _yes(cell("range"), "range")) if "rating" in columns else _grid(row, columns)
    )
    levels += [_level(part) for part in re.split(r"[;\n|]|,(?!\d)", cell("levels")) if part.strip()]
    topic = level_keys(levels, place) if levels else {}
    ends = {key: _number(cell(key), key) for key in ("min", "max", "step") if cell(key)}
    if cell("scale"):
        span = _level(cell("scale"))
        ends = {"min": span.low if span.low < span.points else 0, "max": span.points} | ends
    if levels and ends.get("max", topic["scale"].max) != topic["scale"].max:
        raise ValueError(
            f"it is worth {ends['max']:g}, but its top level {topic['scale'].max:g}. "
            "Make them agree, and use a 'Weight' column to make a criterion count for more"
        )
    if ends and (not levels or "step" in ends):
        known = {"min": topic["scale"].min, "max": topic["scale"].max} if levels else {"min": 0, "max": 2}
        ends = known | ends
        topic["scale"] = Scale.model_validate({"step": None if (ends["max"] - ends["min"]) % 1 else 1, **ends})
    descriptors = topic.get("descriptors", {})
    id = cell("id") or words(WEIGHT.sub("", name)).replace(" ", "_") or f"topic_{row.number}"
    feedback = {
        _level(heading).points: text.strip()
        for heading, column, text in zip(header.cells, columns, row.cells, strict=False)
        if column == "feedback" and text.strip()
    }
    weight = cell("weight").strip("x×% ") or (found[1] or found[2] if (found := WEIGHT.search(name)) else "")
    return topic | {
        "id": f"{id}_topic" if id.lower() in RESERVED_COLUMNS else id,
        "title": cell("title") or None,
        "description": cell("description") or (descriptors.get(topic["scale"].max) if levels else None) or name,
        "weight": _number(weight, "weight") if weight else None,
        "manual": _yes(cell("manual"), "manual"),
        "feedback": feedback,
        **{key: [line for line in cell(key).splitlines() if line.strip()] for key in ("references", "misconceptions")},
    }


def _grid(row: Record, columns: Sequence[Column]) -> list[Level]:
    pairs = zip_longest(columns, row.cells[: len(columns)], fillvalue="")
    return [replace(column, description=cell.strip()) for column, cell in pairs if isinstance(column, Level)]


def _ratings(row: Record, header: Record, columns: Sequence[Column], ranged: bool) -> list[Level]:
    """Canvas's ratings go by position, and may run past the header. With ranges, any score down to 0 can be given."""
    first = columns.index("rating")
    if tuple(columns[first : first + 3]) != RATING:
        raise ValueError(
            "each rating needs the columns Rating Name, Rating Description and Rating Points, in that order"
        )
    others = {n for n, column in enumerate(columns) if column not in RATING and header.cells[n].strip()}
    cells = (cell.strip() for n, cell in enumerate(row.cells) if n >= first and n not in others)
    levels = []
    for name, description, points in zip_longest(cells, cells, cells, fillvalue=""):
        if name or description or points:
            score = _number(points, f"the score of the rating {quoted(name)}")
            levels.append(Level(name, score, min(score, 0) if ranged else score, description))
    if not levels:
        raise ValueError("the criterion has no ratings. Give it at least two")
    return levels


def _weighted(topics: list[dict[str, Any]], place: str) -> list[dict[str, Any]]:
    """Weights that add up to 1 or 100 are shares of the total, whatever each topic's points."""
    weights = [topic["weight"] for topic in topics if topic["weight"] is not None]
    if not any(math.isclose(sum(weights), whole, rel_tol=0.011) for whole in (1, 100)) or weights == [1]:
        return topics
    if len(weights) < len(topics):
        raise InputError(
            f"{place}: the weights are shares of the total, but some are missing. Give each criterion one."
        )
    tops = [topic["scale"].max if "scale" in topic else 2 for topic in topics]
    if len(set(tops)) == 1 or min(tops) <= 0:
        return topics
    return [topic | {"weight": topic["weight"] / top} for topic, top in zip(topics, tops, strict=True)]


def _level(text: str) -> Level:
    if level := parse_level(text):
        return level
    raise ValueError(
        f"the points in {quoted(text.strip())} are not clear. Write a level as 'Good (3)', a scale as '0 to 3'"
    )


def _number(text: str, what: str) -> float:
    if (number := parse_number(re.sub(r"(?i)\s*(points?|pts?|marks?)$", "", text))) is None:
        raise ValueError(f"{what} is {quoted(text)}. Give a number, as in 2 or 0.5")
    return number


def _yes(text: str, what: str) -> bool:
    if text.casefold() not in YES + NO:
        raise ValueError(f"{what} is {quoted(text)}. Write true or false")
    return text.casefold() in YES
