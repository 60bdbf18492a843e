"""A page's characters as they read: an accent on its letter, a symbol as it is drawn, and overprinting once."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from ctypes import create_string_buffer
from itertools import repeat
from typing import Any

from pypdfium2 import raw

from rubricate.formats.documents.extraction import BULLET
from rubricate.formats.documents.pdf_objects import Box
from rubricate.formats.documents.symbols import as_drawn, symbol_font

GONE = "\ufdd1"  # keeps the place of a character that is part of another, so that indices stay true

_COMBINING = "\u0300\u0301\u0302\u0302\u0303\u0303\u0308\u0327\u030c\u0306\u030a\u0307\u0304\u030b\u0328"
_MARKS = dict(zip("`´ˆ^˜~¨¸ˇ˘˚˙¯˝˛", _COMBINING, strict=True))
_ACCENT = re.compile(f"[{re.escape(''.join(_MARKS))}\u0300-\u036f]")
_MOST_ACCENTS = 600
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def characters_of(text: Any) -> str:
    """Read one at a time: PDFium's own text leaves out those that are lost, and then indices shift."""
    codes = map(raw.FPDFText_GetUnicode, repeat(text.raw), range(text.count_chars()))
    characters = "".join([chr(code if code < 0x110000 else 0) for code in codes])
    return re.sub("[\uf020-\uf0ff]", lambda found: _symbol(text, found), characters)


def spelled(words: str) -> str:
    words = words.replace(GONE, "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return words.translate(_LIGATURES).replace("\x02", "-")


def replaced(characters: str, places: set[int], by: str) -> str:
    return "".join(by if n in places else own for n, own in enumerate(characters)) if places else characters


def box_at(text: Any, n: int) -> Box:
    """As high as its font, and as wide as its step."""
    raw.FPDFText_GetLooseCharBox(text.raw, n, edges := raw.FS_RECTF())
    return Box(edges.left, edges.bottom, edges.right, edges.top)


def overprinted(text: Any, characters: str, order: Iterable[int]) -> set[int]:
    """Those that repeat one in nearly the same place, for boldness or a shadow. The first in `order` is kept."""
    kept: defaultdict[tuple[str, int], list[Box]] = defaultdict(list)
    repeats = set[int]()
    for n in order:
        if not characters[n].isspace():
            box = box_at(text, n)
            if n and characters[n - 1] == characters[n] and box_at(text, n - 1) == box:  # one glyph, such as ff
                repeats |= {n} if n - 1 in repeats else set()
                continue
            near, row = min(box.height / 7, box.width * 0.6), int(box.bottom // 8)
            others = (other for own in (row - 1, row, row + 1) for other in kept[characters[n], own])
            if any(abs(other.left - box.left) < near > abs(other.bottom - box.bottom) for other in others):
                repeats.add(n)
            else:
                kept[characters[n], row].append(box)
    return repeats


def accented(text: Any, characters: str) -> str:
    """TeX draws an accent, and then its letter in the same place."""
    if not (accents := [found.start() for found in _ACCENT.finditer(characters)][:_MOST_ACCENTS]):
        return characters
    letters = list(characters)
    for n in accents:
        mark = Box(*text.get_charbox(n))
        for other in sorted(range(max(0, n - 150), min(len(letters), n + 150)), key=lambda other: abs(other - n)):
            if letters[other].isalpha() and letters[other] not in _MARKS and _bears(box_at(text, other), mark):
                pair = letters[other].replace("ı", "i") + _MARKS.get(letters[n], letters[n])
                if len(letter := unicodedata.normalize("NFC", pair)) == 1:
                    letters[other], letters[n] = letter, GONE
                    _close_gap(text, letters, n)
                break
    return "".join(letters)


def _bears(letter: Box, mark: Box) -> bool:
    across, up = (mark.left + mark.right) / 2, (mark.bottom + mark.top) / 2
    return letter.left <= across <= letter.right and letter.bottom < up < letter.top + letter.height / 4


def _close_gap(text: Any, letters: list[str], n: int) -> None:
    """PDFium takes the step back to an accent for a space, or for a new line."""
    before = next((own for own in range(n, -1, -1) if letters[own] not in f" \r\n{GONE}"), n)
    after = next((own for own in range(n, len(letters)) if letters[own] not in f" \r\n{GONE}"), n)
    left, right = box_at(text, before), box_at(text, after)
    if abs(right.left - left.right) < left.height / 8 > abs(right.bottom - left.bottom):
        letters[before + 1 : after] = GONE * (after - before - 1)


def _symbol(text: Any, found: re.Match[str]) -> str:
    raw.FPDFText_GetFontInfo(text.raw, found.start(), name := create_string_buffer(100), len(name), None)
    if (font := symbol_font(name.value.decode("latin-1"))) and (drawn := as_drawn(found[0], font)) != " ":
        return drawn
    begins_line = found.string[max(0, found.start() - 1)] in f"\n{found[0]}"
    return (
        BULLET if begins_line and not found.string[found.end() : found.end() + 1].strip() else " " if font else found[0]
    )
