"""The levels of a criterion, as a spreadsheet writes them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rubricate.errors import Notify, Problem
from rubricate.formats.names import quoted
from rubricate.scale import Scale

NUMBER = r"\d+(?:[.,]\d+)?"
POINTS = rf"(?P<a>-?{NUMBER})(?:\s*(?:[-–—]|to)\s*(?P<b>{NUMBER}))?\s*(?:(?:points?|pts?|marks?|punkte?|puntos?)\b\.?)?"
NAME = r"(?P<name>[^\W\d].*?)"
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?P<name>)\(?{POINTS}\)?",
        rf"(?P<name>.+?) ?[(\[]{POINTS}[)\]]",
        rf"{POINTS} ?\({NAME}\)",
        rf"\(?{POINTS}\)?[ :=.–—-]+{NAME}",
        rf"{NAME}(?: [–—-] |[ :=]+|[–—-]){POINTS}",
    )
]
UNNAMED = ("level", "score", "band")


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
    for form in FORMS if len(text) < 100 else ():
        if found := form.fullmatch(text):
            ends = [float(end.replace(",", ".")) for end in (found["a"], found["b"]) if end]
            name = found["name"]
            return Level(text if name.casefold() in UNNAMED else name, max(ends), min(ends))
    return None


def level_keys(levels: Sequence[Level], place: str, notify: Notify) -> dict[str, Any]:
    """A topic's scale, levels and descriptors."""
    points = {level.points for level in levels}
    if any(level.low < level.points for level in levels):
        scale = Scale(min=min(level.low for level in levels), max=max(points))
    else:
        scale = Scale.through(points if len(points) > 1 else {0, *points})
    named: dict[str, Level] = {}
    descriptors: dict[float, str] = {}
    for level in levels:
        if level.name and named.setdefault(level.name.casefold(), level).points != level.points:
            cause = f"two levels are named {quoted(level.name)}. As a score, that name means the first."
            notify(Problem("same_levels", cause).at(place))
        if level.description:
            descriptors[level.points] = f"{descriptors.get(level.points, '')}\n{level.description}".strip()
    return {
        "scale": scale,
        "levels": {level.name: level.points for level in named.values()},
        "descriptors": descriptors,
    }
