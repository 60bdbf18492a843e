"""One row as a topic. A ValueError says what is wrong with the row."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from rubricate.errors import Notify, Problem
from rubricate.formats.criteria.header import RATING, Column
from rubricate.formats.levels import NUMBER, Level, level_keys, parse_level
from rubricate.formats.names import quoted, words
from rubricate.formats.scores import parse_number
from rubricate.formats.table import SPREADSHEET_ERROR, Record
from rubricate.kinds import KIND_OF, KINDS
from rubricate.rubric import RESERVED_COLUMNS
from rubricate.scale import Scale

YES, NO = ("true", "1", "yes", "y", "x"), ("false", "0", "no", "n", "")
TOTAL = re.compile(r"(grand )?total( points| score| marks)?( \d+)?")
WEIGHT = re.compile(rf"\(\s*(?:[x×]\s*({NUMBER})|({NUMBER})\s*%)\s*\)$")  # as in "Claim (x2)" and "Claim (30%)"


def cells_under(row: Record, columns: Sequence[Column], key: str) -> list[str]:
    return ["".join(row.cells[n : n + 1]).strip() for n, column in enumerate(columns) if column == key]


def read_topic(
    row: Record, header: Record, columns: Sequence[Column], place: str, notify: Notify
) -> dict[str, Any] | None:
    def cell(key: str) -> str:
        return "\n".join(cells_under(row, columns, key)).strip()

    if row.fault:
        raise ValueError(row.fault)
    if error := next(filter(SPREADSHEET_ERROR.fullmatch, row.filled), None):
        raise ValueError(f"a cell holds the spreadsheet error {quoted(error)}. Correct the formula")
    name = cell("title") or cell("id")
    if TOTAL.fullmatch(words(name or row.filled[0])):
        return None
    if len(row.filled) == 1 and name:
        cause = f"Left out: {place}, which has only {quoted(name)}."
        notify(Problem("bare_criterion", cause, "If that is a criterion, describe it.", place))
        return None
    if not name:
        raise ValueError("the criterion has no name. Give each criterion one row, with its name")
    if "rating" not in columns and "".join(row.cells[len(columns) :]).strip():
        raise ValueError("it has more cells than the header. Put quotation marks around text that has a comma in it")

    levels = (
        _ratings(row, header, columns, _yes(cell("range"), "range")) if "rating" in columns else _grid(row, columns)
    )
    levels += [_level(part) for part in re.split(r"[;\n|]|,(?!\d)", cell("levels")) if part.strip()]
    topic = level_keys(levels, place, notify) if levels else {}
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
        **_kind(cell("kind")),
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


def _kind(text: str) -> dict[str, Any]:
    """A kind, its aspects or both, as in "skill", "thesis" or "skill: spelling and grammar"."""
    names = [name for name in words(text).split() if name not in ("a", "and", "sentence", "automatic")]
    kind = names.pop(0) if names and names[0] in KINDS else None
    if any(name not in KIND_OF for name in names):
        raise ValueError(
            f"kind is {quoted(text)}. Leave it empty, write one of {', '.join(KINDS)}, "
            f"or name moves or skills: {', '.join(KIND_OF)}"
        )
    return {"kind": kind, "aspects": names}


def _yes(text: str, what: str) -> bool:
    if text.casefold() not in YES + NO:
        raise ValueError(f"{what} is {quoted(text)}. Write true or false")
    return text.casefold() in YES
