"""Running heads, footers and page numbers, told from the essay by their place and their repeating."""

import re
from collections import Counter
from collections.abc import Iterator

from rubricate.formats.documents.pdf_layout import Line, line_pitch

_NUMBER = re.compile(r"(?i)[-–—\[( ]*(?:(?:page|p\.|seite|página) ?)?\d{1,3}(?: ?(?:/|of|von|de|sur) ?\d+)?[-–—\]) ]*")
_MARGIN = 66  # points from the paper's edge: inside the usual margin of an inch
_RIM = 34  # too near the edge for a word processor's body text
_MOST_LINES = 3


def without_margins(pages: list[list[Line]]) -> list[Line]:
    lines = [line for page in pages for line in page]
    pitch = line_pitch(lines)
    outer = {line: apart for page in pages for line, apart in _outer(page, pitch)}
    repeats = Counter(map(_pattern, outer))

    def is_running(line: Line) -> bool:
        repeated = repeats[_pattern(line)] >= max(2, (len(pages) - 1) // 2)
        in_margin, apart = _inset(line) < _MARGIN, outer[line]
        if _NUMBER.fullmatch(line.text) or repeated:
            return in_margin or apart
        numbered = re.search(rf"(?<!\S){line.page}(?: ?(?:/|of) ?{len(pages)})?$", line.text)
        return bool(in_margin and numbered) or (apart and _inset(line) < _RIM and line.size < 11)

    return [line for line in lines if line not in outer or not is_running(line)] or lines


def _outer(page: list[Line], pitch: float) -> Iterator[tuple[Line, bool]]:
    """The first and last lines of a page, and whether a gap sets each apart from the body."""
    ordered = sorted((line for line in page if not line.apart), key=lambda line: line.top)
    for inward in (
        [line for line in ordered if line.middle < line.page_height / 2],
        [line for line in reversed(ordered) if line.middle >= line.page_height / 2],
    ):
        for n, line in enumerate(inward[:_MOST_LINES]):
            following = [other for other in inward[n + 1 : n + 4] if abs(other.top - line.top) > 2]
            apart = not following or abs(following[0].top - line.top) > 1.4 * pitch
            if _inset(line) < line.page_height / 5 and (n == 0 or _inset(line) < _MARGIN):
                yield line, apart


def _inset(line: Line) -> float:
    return min(line.bottom, line.page_height - line.top)


def _pattern(line: Line) -> tuple[str, bool]:
    return re.sub(r"\d+", "0", line.text), line.middle < line.page_height / 2
