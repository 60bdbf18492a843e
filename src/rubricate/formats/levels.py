"""The levels of a criterion, as a grid writes them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rubricate.errors import Notify, Problem
from rubricate.formats.names import quoted
from rubricate.scale import Scale

NUMBER = r"\d+(?:[.,]\d+)?"
UNIT = r"(?:points?|pts?|marks?|punkte?|puntos?)\b\.?"
RANGE = rf"(?P<a>-?{NUMBER})%?(?:\s*(?:[-–—]|to|a)\s*>?\s*(?P<b>-?{NUMBER}))?"
POINTS = rf"{RANGE}\s*(?:{UNIT}|%)?"
NAME = r"(?P<name>[^\W\d].*?)"
DEGREE_CLASS = r"(?:1st|2nd|3rd)(?: class)?|2[:.](?:[12]|ii?)"
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?P<name>)\(?{POINTS}\)?",
        rf"(?P<name>.+?) ?[(\[]{POINTS}[)\]]",
        rf"{POINTS} ?\({NAME}\)",
        rf"(?P<name>{DEGREE_CLASS})[ :]+{POINTS}",
        rf"(?:(?:level|score|band|nivel) )?\(?{POINTS}\)?[ :=.–—-]+(?!{UNIT}$|to \d){NAME}",
        rf"{NAME}(?: [–—-] |[ :=]+|[–—-]){POINTS}",
    )
]
# In a descriptor, a number is the points only where it stands apart: "3-4 errors" and "Makes 3 points" have none.
IN_DESCRIPTOR = [
    re.compile(form, re.IGNORECASE | re.DOTALL)
    for form in (
        rf"[(\[]?{POINTS}[)\]]?:?(?: *\n(?P<rest>.*))?",
        rf"(?P<rest>.*)\n[(\[]?{POINTS}[)\]]?",
        rf"[(\[]{POINTS}[)\]][\s:.–—-]*(?P<rest>.+)",
        rf"(?P<rest>.+?)\s*[(\[]{POINTS}[)\]]\.?",
        rf"(?P<before>[^\n.]{{1,30}}?) ?[(\[]{POINTS}[)\]](?: *[:\n–—-]\s*| (?=(?-i:[A-Z])))(?P<rest>.+)",
        rf"{POINTS}(?: ?[:=]| [–—-] |[–—-](?!\s*\d))\s*(?P<rest>.+)",
        rf"{RANGE} ?{UNIT} (?P<rest>(?-i:[A-Z]).*)",
        rf"(?P<rest>.+?(?:[.!?]|(?= [–—-] )))[ –—-]+{RANGE} ?{UNIT}",
    )
]
BELOW = re.compile(r"(?i)(?:<|\b(?:below|under|less than) ) ?([1-9]\d+|(?<=[<])\d)")
ABOVE = re.compile(r"\b([4-9]\d)%? ?\+%?")  # as in "70+", of 100
UNNAMED = ("level", "score", "band", "nivel")
LONGEST_LEVEL, LONGEST_DESCRIPTOR = 100, 3000  # characters


@dataclass(frozen=True, slots=True)
class Level:
    """`low` is below `points` where the level covers a range."""

    name: str
    points: float
    low: float
    description: str = ""


def parse_level(text: str) -> Level | None:
    """From "Good (3)", "3 - Good", "Good: 7-8 points", "3" and the like."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if len(text) >= LONGEST_LEVEL:
        return None
    text = BELOW.sub(lambda found: f"0-{max(_figure(found[1]) - 1, 0):g}", ABOVE.sub(r"\1-100", text))
    for form in FORMS:
        if found := form.fullmatch(text):
            return Level(text if found["name"].casefold() in UNNAMED else found["name"], *_ends(found))
    return None


def parse_descriptor(text: str) -> Level | None:
    """From a cell that has its own points, as in "10 pts: A clear claim." or "A clear claim. (10)"."""
    for form in IN_DESCRIPTOR if len(text) < LONGEST_DESCRIPTOR else ():
        if found := form.fullmatch(text.strip()):
            return Level(found.groupdict().get("before", ""), *_ends(found), (found["rest"] or "").strip())
    return None


def level_keys(levels: Sequence[Level], place: str, notify: Notify) -> dict[str, Any]:
    """A topic's scale, levels, ranges and descriptors. Levels of one score keep all their names and words."""
    points = {level.points for level in levels}
    ranges = {level.points: level.low for level in levels if level.low < level.points}
    if ranges:
        scale = Scale(min=min(level.low for level in levels), max=max(points))
    else:
        scale = Scale.through(points if len(points) > 1 else {0, *points})
    named: dict[str, tuple[str, float]] = {}
    descriptors: dict[float, str] = {}
    for level in levels:
        if level.name and named.setdefault(level.name.casefold(), (level.name, level.points))[1] != level.points:
            name = f"{level.name} ({level.points:g})"
            named[name.casefold()] = name, level.points
            cause = f"two levels are named {quoted(level.name)}, so the second is called {quoted(name)}."
            notify(Problem("same_levels", cause).at(place))
        if level.description and level.description != descriptors.get(level.points):
            descriptors[level.points] = f"{descriptors.get(level.points, '')}\n{level.description}".strip()
    return {"scale": scale, "levels": dict(named.values()), "ranges": ranges, "descriptors": descriptors}


def _ends(found: re.Match[str]) -> tuple[float, float]:
    ends = [_figure(end) for end in (found["a"], found["b"]) if end]
    return max(ends), min(ends)


def _figure(text: str) -> float:
    return float(text.replace(",", "."))
