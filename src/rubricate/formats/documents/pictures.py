"""The one rule for whether a document's pictures are figures beside the work, or may be the work itself."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rubricate.errors import InputError
from rubricate.essay import Flag
from rubricate.formats.documents.look import WHITE, Colour, Paper, contrast
from rubricate.languages import CODES, word_lists

PARTLY_READ = "partly_read"
ASK_FOR_TEXT = "Ask for the document that it was made from, or run text recognition (OCR) on it."

_LOGO = 0.04  # of a page: two inches square
_SHEET = 0.36  # of a page, as an upright photo of one fills between the margins
_HANDWRITTEN = 200  # words that would fill a page
INTRODUCTION = 80  # words; more are work of their own, and not a heading or a question
_FEWEST_PICTURED = 30  # words
_REPORT = 300  # words; beside so many, pictures that have captions are figures, and need not be decoded
_LONGEST_CAPTION = 300  # characters
MOST_EXAMINED = 40


@dataclass(frozen=True)
class Picture:
    """Anything drawn, with its size in points. `load` gives its file or image.

    It may be known to be `alone` on its page, or to lie `behind` the text. A scan has `recognized` words.
    """

    width: float
    height: float
    load: Callable[[], Any] = lambda: None
    page: int = 0
    alone: bool = False
    behind: bool = False
    recognized: int = 0

    @property
    def share(self) -> float:
        return self.width * self.height / (Paper().width * Paper().height)

    @property
    def is_large(self) -> bool:
        return self.share >= _LOGO

    @property
    def colour(self) -> Colour | None:
        """As a background: white if it is as pale as a watermark, and otherwise not known."""
        from rubricate.formats.documents.pixels import mean_colour

        return WHITE if self._image and contrast(mean_colour(self._image), WHITE) < 40 else None

    @property
    def words(self) -> int:
        """Of writing that was not read. Recognition often finds a printed heading, and not the handwriting."""
        from rubricate.formats.documents.pixels import words_in

        return max(0, words_in(self._image) - 2 * self.recognized) if self._image else 0

    @property
    def is_sheet(self) -> bool:
        """Whether it has the size and the colours of a page."""
        from rubricate.formats.documents.pixels import is_colourful

        least = _SHEET if self.height > 1.15 * self.width else 0.25 if self.alone else 0.6
        return self.share > least and not self.behind and not (self._image and is_colourful(self._image))

    @cached_property
    def _image(self) -> Any:
        from rubricate.formats.documents.pixels import decoded

        return decoded(found) if isinstance(found := self.load(), bytes) else found


def unread_pictures(pictures: Sequence[Picture], text: str, place: str) -> tuple[Flag, ...]:
    """They may be the work if little else is there, if one is like a page, or if they show a fair share of writing."""
    large = sorted((own for own in pictures if own.is_large), key=lambda own: -own.share)[:MOST_EXAMINED]
    if not large:
        return ()
    if not (typed := words_of(text)):
        raise InputError(f"{place} has no text to read: it may be a scan or a photo. {ASK_FOR_TEXT}")
    room = _HANDWRITTEN * sum(own.share / (10 if own.behind else 1) for own in large if not own.recognized)
    if typed >= min(INTRODUCTION, room):
        are_figures = typed >= _REPORT and _captions(text) >= len(large)
        written = [(own, 0 if are_figures else own.words) for own in large]
        enough = sum(words for _, words in written) >= max(_FEWEST_PICTURED, typed / 8)
        large = [own for own, words in written if (words and enough) or own.is_sheet]
    pages = sorted({own.page for own in large if own.page})
    where = f" on page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}" if pages else ""
    cause = f"{place} has a picture{where} that may hold some of the work, and pictures are not read."
    return (Flag(PARTLY_READ, f"{cause} Open the file, and check it."),) if large else ()


def _captions(text: str) -> int:
    """How many figures have one, as in "Figure 2. The apparatus", that does not speak of writing."""
    lists = [own for code in CODES if (own := word_lists(code, "captions"))]
    label, writing = ("|".join(own[key] for own in lists) for key in ("label", "writing"))
    found = re.findall(rf"(?m)^((?i:{label}) ?\d+(?:\.\d+)?)(?:[.:]| [–—-]| (?=[A-Z])) ?(\w.*)", text)
    plain = (
        own for own in found if len(own[1]) < _LONGEST_CAPTION and not re.search(rf"(?i)\b(?:{writing})\b", own[1])
    )
    return len({number for number, _ in plain})


def words_of(text: str) -> int:
    """In a script without spaces, a word is about two characters."""
    return len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 2
