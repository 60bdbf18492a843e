"""Floating pictures and shapes, and which paragraphs they lie behind or over. The page is not laid out."""

from math import ceil

from rubricate.formats.documents.package import Element, own_length

_CHARACTER_AREA = 70  # square points, in ordinary print
_SHORTEST_LINE = 40  # characters
_CHARACTER_WIDTH, _LINE_HEIGHT, _COLUMN, _GAP = 5, 14, 450, 8  # points, in ordinary print


class Floats:
    """Each paragraph is asked about once, in order, after its own floats are added."""

    def __init__(self) -> None:
        self._area = 0.0
        self._covers: list[tuple[float, float, float, float]] = []

    def add_backdrop(self, width: float, height: float) -> None:
        """It is taken to lie behind as much text as it could."""
        self._area = max(self._area, width * height)

    def add_cover(self, left: float, top: float, width: float, height: float) -> None:
        """An opaque one in front of the text, placed from the corner of its paragraph."""
        self._covers.append((left, top, left + width, top + height))

    def lie_behind(self, paragraph: Element) -> bool:
        if self._area <= 0:
            return False
        self._area -= _CHARACTER_AREA * max(_SHORTEST_LINE, own_length(paragraph))
        return True

    def cover(self, paragraph: Element) -> bool:
        """Whether most of the paragraph is covered. A writer makes room for a picture with blank lines, of any size."""
        if not self._covers:
            return False
        characters = own_length(paragraph)
        width = min(_COLUMN, characters * _CHARACTER_WIDTH)
        height = _LINE_HEIGHT * max(1, ceil(characters * _CHARACTER_WIDTH / _COLUMN))
        covered = any(
            max(0, min(right, width) - max(left, 0)) * (min(bottom, height) - max(top, 0)) > 0.6 * width * height
            for left, top, right, bottom in self._covers
        )
        step = height + _GAP
        self._covers = [
            (left, top - step, right, bottom - step)
            for left, top, right, bottom in self._covers[:50]
            if bottom > step and (characters or bottom - top < 4 * _LINE_HEIGHT)
        ]
        return covered and characters >= _SHORTEST_LINE  # a signature is often put over a name
