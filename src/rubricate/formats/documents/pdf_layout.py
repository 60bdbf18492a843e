"""Paragraphs, rebuilt from where a PDF puts its lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from rubricate.text.paragraphs import LIST_MARKER

_ITEM = re.compile(LIST_MARKER + r"\s")
_FINISHED = re.compile(r"[.!?…:。！？][\"'”’»)\]\d]{0,4}$")
_UNSPACED = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]{2}|[^ ][—–].")
_ALWAYS_HYPHENATED = {"self", "well", "non", "half", "long", "short", "high", "low", "twenty", "thirty"}


@dataclass(frozen=True, slots=True)
class Line:
    """Distances are in points, from the top left corner of the page. An answer in a field or a box stands `apart`."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    page: int
    page_width: float
    page_height: float
    apart: bool = False

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def column(self) -> bool:
        return self.left > 0.48 * self.page_width


def paragraphs(lines: list[Line]) -> Iterator[str]:
    pitch = line_pitch(lines)
    wrapped = [pair for pair in pairwise(lines) if mid_sentence(*pair) and not (pair[0].apart or pair[1].apart)]
    edges = _by_column(((line.column, line.right) for line, _ in wrapped), 0.75)
    margins = _by_column(((after.column, after.left) for _, after in wrapped), 0.25)
    words = {word for line in lines for word in _whole_words(line.text)}
    pieces = [line.text for line in lines[:1]]
    for line, following in pairwise(lines):
        edge = edges.get(line.column, line.page_width - min(line.left, 72))
        # An indent counts from the line above, unless that one began a paragraph and so may be indented itself.
        afresh = len(pieces) == 1 or line.column != following.column
        margin = margins.get(following.column, line.left) if afresh else line.left
        if _breaks(line, following, pitch, margin, edge):
            yield "".join(pieces)
            pieces = []
        else:
            pieces[-1] = _ending(line.text, following.text, words)
        pieces.append(following.text)
    yield "".join(pieces)


def line_pitch(lines: list[Line]) -> float:
    """The distance between the lines of a paragraph, whether they are single or double spaced."""
    pairs = [(a, b) for a, b in pairwise(lines) if a.page == b.page and b.top > a.middle and not (a.apart or b.apart)]
    inside = [b.top - a.top for a, b in pairs if mid_sentence(a, b)]
    return median_low(inside) if inside else min((b.top - a.top for a, b in pairs), default=14)


def _by_column(values: Iterable[tuple[bool, float]], quantile: float) -> dict[bool, float]:
    columns: dict[bool, list[float]] = {}
    for column, value in sorted(values):
        columns.setdefault(column, []).append(value)
    return {column: own[int(quantile * len(own))] for column, own in columns.items()}


def mid_sentence(line: Line, following: Line) -> bool:
    first = following.text[0]
    return not _FINISHED.search(line.text) and first.isalpha() and not first.isupper()


def _breaks(line: Line, following: Line, pitch: float, margin: float, edge: float) -> bool:
    if line.apart or following.apart:
        return not (line.apart and following.apart and mid_sentence(line, following))
    same_block = line.page == following.page and following.top > line.top
    if same_block and following.top - line.top > 1.25 * pitch * max(1, line.size / 15):
        return True
    next_word = (following.right - following.left) * (len(following.text.split()[0]) + 1) / len(following.text)
    short = edge - line.right > next_word + line.size
    finished = bool(_FINISHED.search(line.text))
    if _ITEM.match(following.text) and (finished or short or _ITEM.match(line.text)):
        return True
    if mid_sentence(line, following) or line.text.endswith("-"):
        return False
    indented = following.left - margin > 0.7 * line.size
    if finished:
        return short or (indented and not _ITEM.match(line.text))
    resized = abs(line.size - following.size) > 0.2 * line.size
    return resized or (short and (indented or edge - line.right > 0.2 * (edge - line.left)))


def _whole_words(text: str) -> list[str]:
    """All but the first and last, which may be halves."""
    return re.findall(r"\w+(?:-\w+)*", text.lower())[1:-1]


def _ending(text: str, following: str, words: set[str]) -> str:
    """The line, ready for the next to be added. The essay's other words tell a compound from a split word."""
    if text.endswith("\xad"):
        return text[:-1]
    if not (text.endswith("-") and text[-2:-1].isalnum()):
        return text if _UNSPACED.search(text[-2:] + following[0]) else text + " "
    head, tail = re.split(r"[^\w-]", text[:-1].lower())[-1], re.split(r"\W", following.lower())[0]
    if head + tail in words:
        return text[:-1]
    compound = f"{head}-{tail}" in words or {head, tail} <= words or "-" in head or head in _ALWAYS_HYPHENATED
    return text if compound or not (head.isalpha() and following[0].islower()) else text[:-1]
