"""PDF files: their lines of text, what is laid over them, and what is missing from them."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

import pypdfium2
from pypdfium2 import raw

from rubricate.errors import InputError
from rubricate.essay import Flag
from rubricate.formats.documents import limits
from rubricate.formats.documents.extraction import DAMAGED_TEXT, Extraction, hidden_text, not_read, unread_asides
from rubricate.formats.documents.limits import within
from rubricate.formats.documents.pdf_annotations import Answer, read_annotations
from rubricate.formats.documents.pdf_characters import GONE, accented, characters_of, overprinted, replaced, spelled
from rubricate.formats.documents.pdf_layout import Line, paragraphs
from rubricate.formats.documents.pdf_lines import placed, read_lines
from rubricate.formats.documents.pdf_looks import PdfLooks
from rubricate.formats.documents.pdf_margins import without_margins
from rubricate.formats.documents.pdf_objects import Box, PageObjects
from rubricate.formats.documents.pdf_pictures import find_pictures
from rubricate.formats.documents.pdf_turning import upright_text
from rubricate.formats.documents.pictures import (
    ASK_FOR_TEXT,
    INTRODUCTION,
    MOST_EXAMINED,
    Picture,
    unread_pictures,
    words_of,
)

_LOST = re.compile(r"[\x00-\x08\x0b-\x1f\ue000-\uf8ff\ufffd-\uffff]")
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_STRUCK = "\ufdd0"  # keeps the place of a crossed-out character until the paragraphs are found


def read_pdf(data: bytes, place: str) -> Extraction:
    _check_unpacked_size(data, place)
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            return _PdfWalk(document, place).read()
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(f"{place} is encrypted. Save it again with no password.") from error
        raise InputError(f"{place} is damaged, or not a PDF. Ask for it again.") from error


def _check_unpacked_size(data: bytes, place: str) -> None:
    """PDFium inflates a page whole, however large. It never has to inflate a picture."""
    total, view = 0, memoryview(data)
    starts = (found.end() for found in _STREAM.finditer(data))
    for start, end in pairwise(chain(starts, [len(data)])):
        if b"/Image" not in data[max(0, start - 500) : start].rpartition(b"obj")[2]:
            with suppress(zlib.error):
                total += len(zlib.decompressobj().decompress(view[start:end], limits.MOST_MARKUP_BYTES + 1))
            within(total, limits.MOST_MARKUP_BYTES, "bytes when unpacked, apart from its pictures", place)


class _PdfWalk:
    def __init__(self, document: Any, place: str) -> None:
        self._document, self._place = document, place
        self._pictures: list[Picture] = []
        self._unseen: list[str] = []
        self._comments: list[str] = []
        self._unread: list[str] = []
        self._length = 0

    def read(self) -> Extraction:
        document, place = self._document, self._place
        within(len(document), limits.MOST_PAGES, "pages", place)
        if (form := document.get_formtype()) == raw.FORMTYPE_XFA_FULL:
            raise InputError(
                f"{place} is a form that only Adobe Reader shows. Open it there, and print it to a new PDF."
            )
        document.init_forms()
        pages = []
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page, closing(upright_text(page)) as text:
                pages.append(self._lines(page, text, number))
        flags = list(hidden_text(_LOST.sub(" ", spelled("".join(self._unseen))), place))
        scans = {own.page for own in self._pictures if own.alone and own.is_sheet}
        if not flags and not any(lines for number, lines in enumerate(pages, 1) if number not in scans):
            raise InputError(f"{place} has no text to read: it may be a scan. {ASK_FOR_TEXT}")
        text, lost = _LOST.subn("\ufffd", "\n\n".join(filter(None, map(_unstruck, paragraphs(without_margins(pages))))))
        if lost:
            cause = f"{place} has damaged text: {lost:,} of its characters are lost."
            flags.append(Flag(DAMAGED_TEXT, f"{cause} {ASK_FOR_TEXT}"))
        if form == raw.FORMTYPE_XFA_FOREGROUND and not any(line.apart for page in pages for line in page):
            self._unread.append("a form for Adobe Reader")
        if document.count_attachments() and words_of(text) < INTRODUCTION:  # as the cover of a portfolio is
            self._unread.append("an embedded file")
        flags += [not_read(what, place) for what in dict.fromkeys(self._unread)]
        flags += unread_asides(" ".join(self._comments), text, place)
        backgrounds = {(own.width, own.height) for own in self._pictures if own.behind and not own.recognized}
        pictures = [replace(own, behind=own.behind or (own.width, own.height) in backgrounds) for own in self._pictures]
        return Extraction(text, (*flags, *(unread_pictures(pictures, text, place) if text else ())))

    def _lines(self, page: Any, text: Any, number: int) -> list[Line]:
        self._count(text.count_chars())
        objects, characters = PageObjects(page), characters_of(text)
        looks = PdfLooks(page, objects, text, characters)
        stamped, struck = looks.stamped(), looks.struck()
        unseen = looks.unseen() - stamped
        if objects.is_overprinted:
            repeats = overprinted(text, characters, sorted(range(len(characters)), key=unseen.__contains__))
            characters, unseen, struck = replaced(characters, repeats, GONE), unseen - repeats, struck - repeats
        if unseen:
            self._unseen += [*(own if n in unseen else " " for n, own in enumerate(characters)), " "]
        characters = replaced(accented(text, characters), struck, _STRUCK)
        characters = replaced(characters, unseen | stamped, " ")
        laid_over = read_annotations(page, self._document.formenv)
        self._comments += laid_over.comments
        self._unread += laid_over.unread
        answers = [line for answer in laid_over.answers for line in self._answer(answer, looks, objects.paper, number)]
        lines = read_lines(text, characters, objects.paper, number, objects.rules, answers)
        typed, examined = sum(len(line.text) for line in lines), len(self._pictures) < MOST_EXAMINED
        self._pictures += find_pictures(objects, looks, laid_over.pictures, number, typed, examined)
        return lines

    def _answer(self, answer: Answer, looks: PdfLooks, paper: Box, number: int) -> Iterator[Line]:
        self._count(len(answer.text))
        look, box = answer.look, answer.box
        if look.faint:
            look = replace(look, background=Picture(0, 0, lambda: looks.drawing.part(box)).colour)
        if look.unseen:
            self._unseen += [answer.text, " "]
            return
        for words in filter(str.strip, answer.text.splitlines()):
            yield replace(placed(words, box._replace(bottom=max(box.bottom, box.top - 14)), paper, number), apart=True)

    def _count(self, characters: int) -> None:
        self._length += characters
        within(self._length, limits.MOST_CHARACTERS, "characters", self._place)


def _unstruck(paragraph: str) -> str:
    return " ".join(paragraph.replace(_STRUCK, "").split()) if _STRUCK in paragraph else paragraph
