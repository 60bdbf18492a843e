"""One row as a topic. A ValueError says what is wrong with the row."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from rubricate.errors import Notify
from rubricate.formats.criteria.header import BLANK, LEVEL, RATING, Grid
from rubricate.formats.criteria.tables import NESTED
from rubricate.formats.criteria.vocabulary import LONGEST_TITLE, WORTH, has_words, is_name, rank, without_worth
from rubricate.formats.levels import NUMBER, UNIT, Level, level_keys, parse_descriptor, parse_level
from rubricate.formats.names import quoted, words
from rubricate.formats.scores import parse_number
from rubricate.formats.table import SPREADSHEET_ERROR, Record
from rubricate.kinds import KIND_OF, KINDS
from rubricate.scale import Scale

YES, NO = ("true", "1", "yes", "y", "x"), ("false", "0", "no", "n", "")
NOTHING = re.compile(r"(?i)n/?a|[\W_]*|x")  # a level that this criterion does not describe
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


def read_criterion(grid: Grid, row: Record, header: Sequence[Level], notify: Notify) -> Criterion:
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

    cells = ["" if NOTHING.fullmatch(own) else own.replace(NESTED, "\n") for own in grid.under(row, LEVEL)]
    title, about, own_levels = cell("title"), "", _with_own_points(cells, header)
    if "rating" in grid.keys:
        levels, worth = _ratings(grid, row, _yes(cell("range"), "range")), {}
    else:
        (title, about), worth = _titled(grid.under(row, "title")), _worth(cell("title"))
        if len(cells) > 1 and len(set(cells)) == 1:  # one cell, merged across the levels
            about, cells = f"{about}\n{cells[0]}".strip(), [""] * len(cells)
        levels = own_levels or [
            replace(level, description=own if has_words(own) or own.isalpha() else "")
            for level, own in zip(header, cells, strict=True)
        ]
    levels += _listed(cell("levels"))
    topic = level_keys(levels, grid.table.at(row, title), notify) if levels else {}
    worth |= _stated_worth(cell("weight"), cell("max"), grid.under(row, BLANK))
    ends = {key: _number(cell(key), key) for key in ("min", "step") if cell(key)}
    if cell("scale"):
        span = _level(cell("scale"))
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
            _level(heading.text).points: text.strip()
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


def _with_own_points(cells: Sequence[str], header: Sequence[Level]) -> list[Level]:
    """The levels, if the cells have points of their own. The lowest may go without, and is then worth nothing."""
    filled = [(column, cell, parse_descriptor(cell)) for column, cell in zip(header, cells, strict=True) if cell]
    scores = [own.points for *_, own in filled if own]
    if len(set(scores)) < 2 or sorted(scores) not in (scores, scores[::-1]):
        return []
    lowest = filled[0 if scores[0] < scores[-1] else -1]
    if any(not entry[2] and entry is not lowest for entry in filled):
        return []
    return [_named(own or Level("", 0, 0, cell), column.name) for column, cell, own in filled]


def _named(level: Level, name: str) -> Level:
    """A cell under no named level may start with a name of its own."""
    first, _, rest = level.description.partition("\n")
    if name:
        lead = level.name if words(level.name) != words(name) else ""
        return replace(level, name=name, description=f"{lead}\n{level.description}".strip())
    if not level.name and is_name(first) and (rest or rank(first) is not None):
        return replace(level, name=first, description=rest)
    return level


def _listed(text: str) -> list[Level]:
    """Several levels in one cell: as Canvas and Moodle show them, one to a line, or as "Good (3); Weak (1)"."""
    for parts in (text.split(NESTED), text.splitlines()):
        found = [level for part in parts if (level := parse_descriptor(part))]
        if len(found) == len(parts) > 1 and (NESTED in text or not all(is_name(own.description) for own in found)):
            return [_named(level, "") for level in found]
    return [_level(part) for part in re.split(rf"[;\n|{NESTED}]|,(?!\d)", text) if part.strip()]


def _ratings(grid: Grid, row: Record, ranged: bool) -> list[Level]:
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


def _level(text: str) -> Level:
    if level := parse_level(text):
        return level
    raise ValueError(
        f"the points in {quoted(text.strip())} are not clear. Write a level as 'Good (3)', a scale as '0 to 3'"
    )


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
