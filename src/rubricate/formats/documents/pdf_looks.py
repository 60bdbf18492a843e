"""Which of a page's characters cannot be seen, and which are crossed out.

Dark print on a bare page is taken on trust. Any other text is judged by drawing the page with it and without it.
"""

from collections.abc import Iterator
from ctypes import addressof, c_float, c_uint, c_ulong, c_ushort
from dataclasses import dataclass, field
from math import hypot
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from rubricate.formats.documents.look import LEAST_CONTRAST, SMALLEST, WHITE, contrast

_THIN = 4  # points: a rule, an underline or a line through the text
_MOST_SHAPES = 200  # with more, drawing the page is quicker than holding each against the text
_PALE = 200  # in each of red, green and blue
_STAMP = 200  # characters that a scanner or an LMS may print on a scan
_LAYER = "OC\0".encode("utf-16-le")
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def meets(self, other: "Box") -> bool:
        return (
            self.bottom < other.top and other.bottom < self.top and self.left < other.right and other.left < self.right
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.bottom <= other.bottom <= other.top <= self.top
        )

    @classmethod
    def around(cls, boxes: list["Box"]) -> "Box":
        left, bottom, right, top = zip(*boxes, strict=True)
        return cls(min(left), min(bottom), max(right), max(top))


class Shape(NamedTuple):
    """`order` counts the prints that were drawn before it. Dark print shows on one that is `pale`."""

    box: Box
    order: int
    pale: bool = False


@dataclass(slots=True)
class Print:
    """A text object. `paint` is its colour and opacity. It is `plain` if nothing but a shape could hide it."""

    handle: Any
    box: Box
    paint: tuple[int, ...]
    unpainted: bool
    tiny: bool
    plain: bool
    order: int
    covered: bool = False
    words: list[list[int]] = field(default_factory=list)


class PdfLooks:
    def __init__(self, page: Any, text: Any, characters: str) -> None:
        self._page, self._text, self._characters = page, text, characters
        self._paper = Box(*page.get_bbox())
        self._prints: list[Print] = []
        self._shapes: list[Shape] = []
        self._pictures: list[Box] = []
        self._rules: list[Box] = []
        self._edges = [c_float() for _ in range(4)]
        self._channels = [c_uint() for _ in range(4)]
        self._matrix = raw.FS_MATRIX()
        count = raw.FPDFPage_CountObjects(page)
        self._gather((raw.FPDFPage_GetObject(page.raw, n) for n in range(count)), None)
        self._gather_annotations()

    @property
    def is_picture(self) -> bool:
        return sum(box.width * box.height for box in self._pictures) > self._paper.width * self._paper.height / 4

    def unseen(self) -> set[int]:
        """A scan's recognized text is not among them: the reader sees it in the picture."""
        doubted = [own for own in self._prints if self._is_doubtful(own)]
        if not doubted:
            return set()
        self._find_words(doubted)
        layer = [own for own in doubted if (own.unpainted or own.covered) and any(map(own.box.meets, self._pictures))]
        typed = len("".join(self._characters.split())) - sum(len(word) for own in layer for word in own.words)
        scan, pictured = self.is_picture and typed < _STAMP, set(map(id, layer))
        doubted = [own for own in doubted if own.words and not (scan and own.unpainted and id(own) in pictured)]
        if not doubted:
            return set()
        from rubricate.formats.documents.pdf_drawing import Drawing

        # Prints that lie on each other are drawn apart, so that one is not taken for the other.
        groups: dict[tuple[object, ...], list[Print]] = {}
        for own in doubted:
            groups.setdefault((own.covered, own.unpainted, *(part // 128 for part in own.paint)), []).append(own)
        drawing, unseen = Drawing(self._page, [own.handle for own in self._prints]), set[int]()
        for group in groups.values():
            drawing.show([own.handle for own in group])
            for own in group:
                for word in own.words:
                    box = self._box_of(word)
                    seen = not own.tiny and (drawing.shows(box) or not (box.width or own.unpainted))  # a missing font
                    recognized = id(own) in pictured and (scan or own.unpainted) and drawing.has_writing(box)
                    if not (seen or recognized):
                        unseen.update(word)
        return unseen

    def struck(self) -> set[int]:
        """A line crosses out the letters that it runs through, if it starts and ends with them."""
        crossed = {id(own): own for rule in self._rules[:2000] for own in self._prints if _crosses(rule, own.box)}
        self._find_words(list(crossed.values()))
        words = [(word, self._box_of(word)) for own in crossed.values() for word in own.words]
        struck: set[int] = set()
        for rule in self._rules[:2000] if words else ():
            letters = {
                n: letter
                for word, box in words
                if box.left < rule.right and rule.left < box.right and abs(box.bottom - rule.bottom) < 50
                for n in word
                if _runs_through(rule, letter := Box(*self._text.get_charbox(n, loose=True)))
            }
            if letters:
                span = Box.around(list(letters.values()))
                if max(span.left - rule.left, rule.right - span.right) < span.height:
                    struck.update(letters)
        return struck

    def _is_doubtful(self, own: Print) -> bool:
        if len(self._shapes) > _MOST_SHAPES:
            own.covered = any(map(own.box.meets, self._pictures))
            return True
        near = [shape for shape in self._shapes if shape.box.meets(own.box)]
        own.covered = any(shape.order > own.order for shape in near)
        dark = min(own.paint[:3]) < _PALE / 2
        return own.covered or not (own.plain and all(shape.pale and dark for shape in near))

    def _find_words(self, prints: list[Print]) -> None:
        wanted = {addressof(own.handle.contents): own for own in prints if not own.words}
        last = None
        for n, character in enumerate(self._characters if wanted else ""):
            handle = None if character.isspace() else raw.FPDFText_GetTextObject(self._text.raw, n)
            if own := wanted.get(addressof(handle.contents)) if handle else None:
                own.words[-1].append(n) if own is last else own.words.append([n])
            last = own

    def _box_of(self, word: list[int]) -> Box:
        return Box.around([Box(*self._text.get_charbox(n)) for n in {word[0], word[len(word) // 2], word[-1]}])

    def _gather(self, handles: Iterator[Any], form: Any) -> None:
        """`form` takes the objects of a form to the page."""
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            raw.FPDFPageObj_GetBounds(handle, *self._edges)
            edges = [edge.value for edge in self._edges]
            box = Box(*(form.on_rect(*edges) if form else edges))
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._prints.append(self._print(handle, box, form))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inside = (raw.FPDFFormObj_GetObject(handle, n) for n in range(raw.FPDFFormObj_CountObjects(handle)))
                self._gather(inside, self._placing(handle, form))
            elif kind == raw.FPDF_PAGEOBJ_PATH and min(box.width, box.height) < _THIN:
                self._rules += [box] * (box.width > box.height)
            else:
                pale = kind == raw.FPDF_PAGEOBJ_PATH and min(self._paint(handle)[:3]) > _PALE
                self._shapes.append(Shape(box, len(self._prints), pale))
                self._pictures += [box] * (kind == raw.FPDF_PAGEOBJ_IMAGE)

    def _gather_annotations(self) -> None:
        for n in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note, edges, quad = raw.FPDFPage_GetAnnot(self._page, n), raw.FS_RECTF(), raw.FS_QUADPOINTSF()
            kind = raw.FPDFAnnot_GetSubtype(note)
            if kind == raw.FPDF_ANNOT_STRIKEOUT:
                for line in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                    raw.FPDFAnnot_GetAttachmentPoints(note, line, quad)
                    across, middle = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
                    self._rules.append(Box(min(across), middle, max(across), middle))
            elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP) and raw.FPDFAnnot_GetRect(note, edges):
                self._shapes.append(Shape(Box(edges.left, edges.bottom, edges.right, edges.top), len(self._prints)))
            raw.FPDFPage_CloseAnnot(note)

    def _print(self, handle: Any, box: Box, form: Any) -> Print:
        paint, mode = self._paint(handle), raw.FPDFTextObj_GetTextRenderMode(handle)
        tiny = False
        if min(box.width, box.height) < 1.1 * SMALLEST or box.width < 3 * box.height:
            # A bitmap font's size may be any number, so the letters themselves must be small too.
            raw.FPDFTextObj_GetFontSize(handle, size := self._edges[0])
            matrix = self._placing(handle, form)
            high, wide = (abs(size.value) * hypot(*axis) for axis in ((matrix.c, matrix.d), (matrix.a, matrix.b)))
            tiny = (high < SMALLEST and min(box.width, box.height) < 1.1 * SMALLEST) or wide < high / 5
        plain = (
            not (tiny or form)
            and mode == raw.FPDF_TEXTRENDERMODE_FILL
            and contrast(paint[:3], WHITE) > 3 * LEAST_CONTRAST
            and self._paper.holds(box)
            and not raw.FPDFPageObj_HasTransparency(handle)
            and raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(handle)) <= 0
            and not _is_optional(handle)
        )
        return Print(handle, box, paint, mode in _UNPAINTED or not paint[3], tiny, plain, len(self._prints))

    def _paint(self, handle: Any) -> tuple[int, ...]:
        known = raw.FPDFPageObj_GetFillColor(handle, *self._channels)
        return tuple([channel.value for channel in self._channels]) if known else (0, 0, 0, 255)

    def _placing(self, handle: Any, form: Any) -> Any:
        raw.FPDFPageObj_GetMatrix(handle, self._matrix)
        return PdfMatrix.from_raw(self._matrix).multiply(form or PdfMatrix())


def _is_optional(handle: Any) -> bool:
    """Whether it is on a layer, which may be switched off."""
    length = c_ulong()
    for n in range(raw.FPDFPageObj_CountMarks(handle)):
        name = (c_ushort * 3)()
        if raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(handle, n), name, 6, length) and bytes(name) == _LAYER:
            return True
    return False


def _crosses(rule: Box, box: Box) -> bool:
    return box.bottom + 0.2 * box.height < (rule.bottom + rule.top) / 2 < box.top and rule.meets(box)


def _runs_through(rule: Box, letter: Box) -> bool:
    """`letter` has the height of its font, so an underline is in its lowest quarter."""
    level = ((rule.bottom + rule.top) / 2 - letter.bottom) / (letter.height or 1)
    return 0.3 < level < 0.65 and rule.left < (letter.left + letter.right) / 2 < rule.right
