"""PDF files: their lines of text, and what is missing from them."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, pairwise, repeat
from typing import Any

import pypdfium2
from pypdfium2 import raw

from rubricate.errors import InputError
from rubricate.essay import Flag
from rubricate.formats.documents import limits
from rubricate.formats.documents.extraction import BULLET, DAMAGED_TEXT, PARTLY_READ, Extraction, hidden_text
from rubricate.formats.documents.limits import within
from rubricate.formats.documents.pdf_layout import Line, paragraphs
from rubricate.formats.documents.pdf_looks import PdfLooks
from rubricate.formats.documents.pdf_margins import without_margins

_LINE = re.compile(r"[^ \t\r\n][^\r\n\x02]*\x02?")  # PDFium writes \x02 for a hyphen that ends a line
_LOST = re.compile(r"[\x00-\x08\x0b-\x1f\ue000-\uf8ff\ufffd-\uffff]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_STRUCK = "\ufdd0"  # keeps the place of a crossed-out character until the paragraphs are found
_FEW_CHARACTERS = 40  # a scanner's stamp, or a page number


def read_pdf(data: bytes, place: str) -> Extraction:
    _check_unpacked_size(data, place)
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            pages, scans, unseen = _pages(document, place)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{place} is encrypted. Save it again with no password.") from error
        raise InputError(f"{place} is damaged, or not a PDF. Ask for it again.") from error
    fix = "Ask for the document that it was made from, or run text recognition (OCR) on it."
    flags = list(hidden_text(unseen, place))
    if not flags and not any(lines for number, lines in enumerate(pages, 1) if number not in scans):
        raise InputError(f"{place} has no text to read: it may be a scan. {fix}")
    text, lost = _LOST.subn("\ufffd", "\n\n".join(filter(None, map(_unstruck, paragraphs(without_margins(pages))))))
    if lost:
        flags.append(Flag(DAMAGED_TEXT, f"{place} has damaged text: {lost:,} of its characters are lost. {fix}"))
    if scans:
        numbers = ", ".join(map(str, scans))
        flags.append(Flag(PARTLY_READ, f"{place} has pages that are pictures, and were not read: {numbers}. {fix}"))
    return Extraction(text, tuple(flags))


def _check_unpacked_size(data: bytes, place: str) -> None:
    """PDFium inflates a page whole, however large. It never has to inflate a picture."""
    total, view = 0, memoryview(data)
    starts = (found.end() for found in _STREAM.finditer(data))
    for start, end in pairwise(chain(starts, [len(data)])):
        if b"/Image" not in data[max(0, start - 500) : start].rpartition(b"obj")[2]:
            with suppress(zlib.error):
                total += len(zlib.decompressobj().decompress(view[start:end], limits.MOST_MARKUP_BYTES + 1))
            within(total, limits.MOST_MARKUP_BYTES, "bytes when unpacked, apart from its pictures", place)


def _pages(document: Any, place: str) -> tuple[list[list[Line]], list[int], str]:
    """Each page's lines, the numbers of the pages that are pictures, and the text that cannot be seen."""
    within(len(document), limits.MOST_PAGES, "pages", place)
    pages, scans, hidden, count = [], [], list[str](), 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
            count += text.count_chars()
            within(count, limits.MOST_CHARACTERS, "characters", place)
            characters = _characters(text)
            looks = PdfLooks(page, text, characters)
            struck = looks.struck()
            if unseen := looks.unseen():
                hidden += [*(own if n in unseen else " " for n, own in enumerate(characters)), " "]
                characters = "".join(" " if n in unseen else own for n, own in enumerate(characters))
            pages.append(_mended(_lines(text, characters, struck - unseen, page.get_bbox(), number)))
            if len(characters) - len(unseen) < _FEW_CHARACTERS and looks.is_picture:
                scans.append(number)
    return pages, scans, _LOST.sub(" ", _spelled("".join(hidden)))


def _characters(text: Any) -> str:
    """Read one at a time: PDFium's own text leaves out those that are lost, and then indices shift."""
    codes = map(raw.FPDFText_GetUnicode, repeat(text.raw), range(text.count_chars()))
    return "".join([chr(code if code < 0x110000 else 0) for code in codes])


def _spelled(words: str) -> str:
    words = words.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return words.translate(_LIGATURES).replace("\x02", "-")


def _unstruck(paragraph: str) -> str:
    return " ".join(paragraph.replace(_STRUCK, "").split()) if _STRUCK in paragraph else paragraph


def _lines(text: Any, characters: str, struck: set[int], page: tuple[float, ...], number: int) -> Iterator[Line]:
    west, south, east, north = page
    for found in _LINE.finditer(characters):
        words = found[0].rstrip(" \t")
        left, bottom, _, top = text.get_charbox(found.start(), loose=True)
        right = text.get_charbox(found.start() + len(words) - 1, loose=True)[2]
        if words.strip() and south <= top and bottom <= north and west <= max(left, right) and left <= east:
            if struck:
                words = "".join(_STRUCK if n in struck else own for n, own in enumerate(words, found.start()))
            words = re.sub("^[\uf000-\uf0ff](?= |$)", BULLET, _spelled(words))  # from a symbol font
            box = left - west, right - west, north - top, north - bottom
            yield Line(" ".join(words.split()), *box, number, east - west, north - south)


def _mended(pieces: Iterator[Line]) -> list[Line]:
    """A superscript or a change of font can break a line in pieces."""
    lines: list[list[Line]] = []
    for piece in pieces:
        if lines and (last := lines[-1][-1]).top < piece.middle < last.bottom and piece.left > last.right - 2:
            lines[-1].append(replace(piece, text=" " * (piece.left - last.right > 1.5) + piece.text))
        else:
            lines.append([piece])
    return [replace(line[0], text="".join(piece.text for piece in line), right=line[-1].right) for line in lines]
