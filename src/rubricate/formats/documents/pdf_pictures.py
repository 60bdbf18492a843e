"""A page's pictures, and its writing that is only drawn: with a pen, or as the outlines of letters."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

from rubricate.formats.documents.pdf_looks import PdfLooks
from rubricate.formats.documents.pdf_objects import Box, PageObjects
from rubricate.formats.documents.pictures import Picture

_FEW_CHARACTERS = 40  # a scanner's stamp, or a page number
_FEWEST_RECOGNIZED = 8  # words
_BACKED = 40  # words typed on a picture, which is then their background
_FEWEST_SEGMENTS = 400  # a word takes about 100


def find_pictures(
    objects: PageObjects, looks: PdfLooks, laid_over: list[Box], number: int, typed: int, examined: bool
) -> Iterator[Picture]:
    """The page has `typed` characters. It is drawn, with no text, only if its pictures are to be `examined`."""
    boxes = _merged([*objects.pictures, *laid_over])
    if sum(count for _, count in objects.curves) >= _FEWEST_SEGMENTS:
        boxes.append(Box.around([box for box, _ in objects.curves]))
    for box in (own.within(objects.paper) for own in boxes if own.meets(objects.paper)):
        if Picture(box.width, box.height).is_large:
            image: Any = looks.drawing.part(box) if examined else None
            printed, recognized = looks.words_on(box)
            read = recognized if recognized >= _FEWEST_RECOGNIZED else 0
            alone, behind = typed < _FEW_CHARACTERS, printed >= _BACKED or bool(read)
            yield Picture(box.width, box.height, repeat(image).__next__, number, alone, behind, read)


def _merged(boxes: list[Box]) -> list[Box]:
    """A printer's driver cuts a picture into strips."""
    merged: list[Box] = []
    for box in boxes:
        grown = Box(box.left - 1, box.bottom - 1, box.right + 1, box.top + 1)
        if merged and merged[-1].meets(grown):
            box = Box.around([merged.pop(), box])
        merged.append(box)
    return merged
