"""One row as a topic. A ValueError says what is wrong with the row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from rubricate.errors import Notify, Problem
from rubricate.formats.criteria.cells import clear_level, described_levels, levels_in_cells, listed_levels
from rubricate.formats.criteria.header import BLANK, LEVEL, RATING, RubricGrid
from rubricate.formats.criteria.tables import NESTED
from rubricate.formats.criteria.vocabulary import LONGEST_TITLE, WORTH, has_words, is_name, without_worth
from rubricate.formats.levels import NUMBER, UNIT, Level, level_keys, parse_level
from rubricate.formats.names import quoted, words
from rubricate.formats.scores import parse_number
from rubricate.formats.table import SPREADSHEET_ERROR, Record
from rubricate.kinds import KIND_OF, KINDS
from rubricate.scale import Scale

YES, NO = ("true", "1", "yes", "y", "x"), ("false", "0", "no", "n", "")
OUT_OF = re.compile(rf"(?i)[\s_]*(?:/|out of) ?({NUMBER})(?: ?{UNIT})?")


@dataclass(frozen=True, slots=True)
class Criterion:
    """A topic's `keys`, and what it counts for: `times` its score, a `share` in percent, or so many `points`."""

    keys: dict[str, Any]
    times: float | None = None
    share: float | None = None
    points: float | None = None
    took_header_points: bool = False

    @property
    def name(self) -> str:
        return str(self.keys["title"] or self.keys["id"])

    @property
    def top(self) -> float:
        return float(self.keys["scale"].max) if "scale" in self.keys else 2


def read_criterion(grid: RubricGrid, row: Record, header: Sequence[Level], numbered: bool, notify: Notify) -> Criterion:
    """`numbered` says that the header's levels have points of their own."""

    def cell(key: str) -> str:
        return "\n".join(grid.under(row, key)).strip()

    if row.fault:
        raise ValueError(row.fault)
    if error := next(filter(SPREADSHEET_ERROR.fullmatch, row.filled), None):
        raise ValueError(f"a cell holds the spreadsheet error {quoted(error)}. Correct the formula")
    if not (cell("title") or cell("id")):
        raise ValueError("the criterion has no name. Give each criterion one row, with its name")
    if "rating" not in grid.keys and "".join(row.cells[len(grid.keys) :]).strip():
        raise ValueError("it has more cells than the header. Put quotation marks around text that has a comma in it")

    title, about, place = cell("title"), "", grid.table.at(row, cell("title"))
    cells = [own.replace(NESTED, "\n") for own in grid.under(row, LEVEL)]
    own_levels = levels_in_cells(cells, header, numbered)
    if "rating" in grid.keys:
        levels, worth = _ratings(grid, row, _yes(cell("range"), "range")), {}
    else:
        (title, about), worth = _titled(grid.under(row, "title")), _worth(cell("title"))
        if len(cells) > 1 and len(set(cells)) == 1 and has_words(cells[0]):
            about, cells = f"{about}\n{cells[0]}".strip(), [""] * len(cells)
            notify(Problem("one_descriptor", "one cell runs across the levels.", "It is the description.").at(place))
        levels = own_levels or described_levels(cells, header, place, notify)
    levels += listed_levels(cell("levels"))
    topic = level_keys(levels, place, notify) if levels else {}
    worth |= _stated_worth(cell("weight"), cell("max"), grid.under(row, BLANK))
    ends = {key: _number(cell(key), key) for key in ("min", "step") if cell(key)}
    if cell("scale"):
        span = clear_level(cell("scale"))
        ends = {"min": span.low if span.low < span.points else 0, "max": span.points} | ends
    if not levels and "points" in worth:
        ends["max"] = worth.pop("points")
    if levels and "max" in ends:
        worth = {"points": ends.pop("max")} | worth
    if ends and (not levels or "step" in ends):
        known = {"min": topic["scale"].min, "max": topic["scale"].max} if levels else {"min": 0, "max": 2}
        ends = known | ends
        topic["scale"] = Scale.model_validate({"step": None if (ends["max"] - ends["min"]) % 1 else 1, **ends})
    descriptors = topic.get("descriptors", {})
    best = max(descriptors, default=None)
    topic |= {
        "id": cell("id"),
        "title": title or None,
        "description": "\n".join(filter(None, (about, cell("description"))))
        or (descriptors[best] if best is not None and best > topic["scale"].min else title or cell("id")),
        "manual": _yes(cell("manual"), "manual"),
        **_kind(cell("kind")),
        "feedback": {
            clear_level(heading.text).points: text.strip()
            for heading, text in zip(grid.headings, row.cells, strict=False)
            if heading.key == "feedback" and text.strip()
        },
        **{key: [line for line in cell(key).splitlines() if line.strip()] for key in ("references", "misconceptions")},
    }
    return Criterion(topic, took_header_points=bool(header) and not own_levels, **worth)


def _titled(cells: Sequence[str]) -> tuple[str, str]:
    """The name, and what its cell goes on to say. Of a category and a criterion, the criterion is the name."""
    filled = list(dict.fromkeys(filter(None, cells)))
    names = [cell for cell in filled if is_name(without_worth(cell).partition("\n")[0])] or filled[:1] or [""]
    title, *rest = names[-1].splitlines() or [""]
    while rest and (not without_worth(rest[0]) or (len(rest[0].split()) < 4 and is_name(rest[0]))):
        title = f"{title} {rest.pop(0)}"
    found = None if is_name(without_worth(title)) else re.fullmatch(r"(.{1,60}?)(?::| [–—-]) (.+)", title)
    if found and is_name(without_worth(found[1])) and without_worth(found[2]):
        title, rest = found[1], [found[2], *rest]
    rest += filled[filled.index(names[-1]) + 1 :] if filled else []
    return title.strip(), "\n".join(line for line in rest if without_worth(line))


def _worth(text: str) -> dict[str, float]:
    """What a title says that the criterion counts for."""
    parts = (part for line in text.splitlines() for part in (line, re.split(r":| [–—-] ", line)[0]))
    found = next(filter(None, (WORTH.search(part) for part in parts if len(part) < LONGEST_TITLE)), None)
    meant = {"by": "times", "of": "points"}
    return {meant.get(key, key): _number(own, key) for key, own in found.groupdict().items() if own} if found else {}


def _stated_worth(weight: str, most: str, blanks: Sequence[str]) -> dict[str, float]:
    """From the columns. One that is left for the student's score may say what it is out of, as in "__/20"."""
    found = next(filter(None, map(OUT_OF.fullmatch, blanks)), None)
    worth = {"points": _number(found[1], "points")} if found else {}
    for text, key, what in ((most, "points", "its highest score"), (weight, "times", "its weight")):
        if (span := parse_level(text)) and not span.name and "%" not in text and key == "points":
            worth[key] = span.points
        elif text.strip("_ "):
            worth |= _worth(text.strip("_ ")) or {key: _number(text, what)}
    return worth


def _ratings(grid: RubricGrid, row: Record, ranged: bool) -> list[Level]:
    """Canvas's ratings go by position, and may run past the header. With ranges, each reaches down to the next."""
    first = grid.keys.index("rating")
    if tuple(grid.keys[first : first + 3]) != RATING:
        raise ValueError(
            "each rating needs the columns Rating Name, Rating Description and Rating Points, in that order"
        )
    others = {n for n, heading in enumerate(grid.headings) if heading.key not in RATING and heading.text}
    cells = (cell.strip() for n, cell in enumerate(row.cells) if n >= first and n not in others)
    ratings = [
        (name, description, _number(points, f"the score of the rating {quoted(name)}"))
        for name, description, points in zip_longest(cells, cells, cells, fillvalue="")
        if name or description or points
    ]
    if not ratings:
        raise ValueError("the criterion has no ratings. Give it at least two")

    def low(score: float) -> float:
        return max((other for *_, other in ratings if other < score), default=min(score, 0)) if ranged else score

    return [Level(name, score, low(score), description) for name, description, score in ratings]


def _number(text: str, what: str) -> float:
    if (number := parse_number(re.sub(rf"(?i)\s*{UNIT}$", "", text))) is None:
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
