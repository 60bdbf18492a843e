"""What is laid over a PDF's page: a form's answers, typed boxes, ink, stamps and comments."""

import re
from collections.abc import Iterator
from ctypes import c_float, c_uint, c_ushort
from dataclasses import dataclass, field, replace
from html import unescape
from typing import Any

from pypdfium2 import raw

from rubricate.formats.documents.extraction import FEWEST_STROKES, is_stamp
from rubricate.formats.documents.look import BLACK, SMALLEST, Colour, Look, points
from rubricate.formats.documents.pdf_objects import Box, angle_of, paint_of

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_ATTACHED = (raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_SOUND, raw.FPDF_ANNOT_MOVIE, raw.FPDF_ANNOT_RICHMEDIA)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_INKED = 0.06  # of the page; less is a tick or an underline
_LONGEST_LABEL = 40  # characters, as in a stamp that says APPROVED, with a date
_PASSWORD = 1 << 13


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    box: Box
    look: Look


@dataclass(slots=True)
class Annotations:
    """`unread` names what shows and cannot be read."""

    answers: list[Answer] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def read_annotations(page: Any, form: Any) -> Annotations:
    found, paper, strokes, inked = Annotations(), Box(*page.get_bbox()), 0, 0.0
    for note, box in _each(page):
        kind = raw.FPDFAnnot_GetSubtype(note)
        hidden = bool(raw.FPDFAnnot_GetFlags(note) & _UNSHOWN) or not paper.meets(box)
        if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
            text = _value(note, form) if kind == raw.FPDF_ANNOT_WIDGET else _contents(note)
            prints = list(_prints(note))
            if text.strip() and not any(is_stamp(text, angle_of(own)) for own in prints[:1]):
                cramped = kind == raw.FPDF_ANNOT_FREETEXT and box.area < len(text) * SMALLEST**2 / 2  # it cannot scroll
                hidden = hidden or cramped or min(box.width, box.height) < SMALLEST
                found.answers.append(Answer(text, box, replace(_look(note, prints), hidden=hidden)))
            elif prints and not (hidden or text or kind == raw.FPDF_ANNOT_WIDGET):
                found.unread.append("a box of text")
        elif hidden or kind in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WATERMARK):
            pass
        elif kind == raw.FPDF_ANNOT_INK:
            strokes, inked = strokes + max(1, raw.FPDFAnnot_GetInkListCount(note)), inked + box.area
        elif (length := sum(map(_length, _prints(note)))) > _LONGEST_LABEL:
            found.unread.append("a box of text")
        elif kind == raw.FPDF_ANNOT_STAMP:
            found.pictures += [box] * (not length)
        elif kind in _ATTACHED:
            found.unread.append("an embedded file")
        else:
            found.comments.append(_contents(note))
    found.unread += ["handwriting"] * (strokes >= FEWEST_STROKES or inked > _INKED * paper.area)
    return found


def _each(page: Any) -> Iterator[tuple[Any, Box]]:
    for n in range(raw.FPDFPage_GetAnnotCount(page)):
        if note := raw.FPDFPage_GetAnnot(page, n):
            raw.FPDFAnnot_GetRect(note, edges := raw.FS_RECTF())
            (left, right), (bottom, top) = sorted((edges.left, edges.right)), sorted((edges.bottom, edges.top))
            yield note, Box(left, bottom, right, top)
            raw.FPDFPage_CloseAnnot(note)


def _value(note: Any, form: Any) -> str:
    """All of it, since a reader can scroll a field. One that the file's list of fields lacks still shows."""
    kind = raw.FPDFAnnot_GetFormFieldType(form, note) if form else -1
    if kind in _TICKED:
        return "☒" * bool(raw.FPDFAnnot_IsChecked(form, note))
    if kind in _TYPED:
        secret = raw.FPDFAnnot_GetFormFieldFlags(form, note) & _PASSWORD
        return "" if secret else _string(raw.FPDFAnnot_GetFormFieldValue, form, note) or _plain(_entry(note, "RV"))
    return _entry(note, "V") if kind <= 0 and _entry(note, "FT") != "Btn" else ""


def _contents(note: Any) -> str:
    return _entry(note, "Contents") or _plain(_entry(note, "RC"))


def _plain(rich: str) -> str:
    return unescape(re.sub("<[^<>]*>", "", re.sub("</p>|<br ?/>", "\n", rich))).strip()


def _look(note: Any, prints: list[Any]) -> Look:
    """As it is drawn or, if it is left to the viewer to draw, as it asks to be. A size of 0 is chosen to fit."""
    if prints:
        raw.FPDFTextObj_GetFontSize(prints[0], size := c_float())
        raw.FPDFPageObj_GetMatrix(prints[0], matrix := raw.FS_MATRIX())
        *colour, alpha = paint_of(prints[0], [c_uint() for _ in range(4)])
        return Look(tuple(colour), opacity=alpha / 255, size=abs(size.value * complex(matrix.c, matrix.d)) or 12)
    asked = _entry(note, "DA")[:200]
    size_asked = re.search(r"([\d.]+)\s+Tf", asked)
    return Look(_colour(asked), size=points(size_asked and size_asked[1]) or 12)


def _colour(operators: str) -> Colour:
    found = re.search(r"((?:[\d.]+\s+){3})rg|([\d.]+\s+)g\b", operators)
    return tuple(255 * points(part) for part in (found[1] or found[2] * 3).split()) if found else BLACK


def _prints(note: Any) -> Iterator[Any]:
    waiting = [raw.FPDFAnnot_GetObject(note, n) for n in range(raw.FPDFAnnot_GetObjectCount(note))]
    for handle in waiting:
        if (kind := raw.FPDFPageObj_GetType(handle)) == raw.FPDF_PAGEOBJ_TEXT:
            yield handle
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            waiting += [raw.FPDFFormObj_GetObject(handle, n) for n in range(raw.FPDFFormObj_CountObjects(handle))]


def _length(handle: Any) -> float:
    """About how many characters a print has. PDFium does not give the text of one in an annotation."""
    raw.FPDFPageObj_GetBounds(handle, *(edges := [c_float() for _ in range(4)]))
    box = Box(*(edge.value for edge in edges))
    return 2 * box.width / max(box.height, 1)


def _entry(note: Any, key: str) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, note, key.encode())


def _string(get: Any, *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    get(*arguments, buffer := (c_ushort * (size // 2 + 1))(), size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")
