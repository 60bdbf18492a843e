"""What a PDF's page draws: its prints of text, its shapes, its pictures and its rules."""

from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint, c_ulong, c_ushort
from dataclasses import dataclass, field
from math import atan2, degrees, hypot
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from rubricate.formats.documents.look import LEAST_CONTRAST, SMALLEST, WHITE, contrast

PALE = 200  # in each of red, green and blue
_THIN = 4  # points: a rule, an underline or a line through the text
_TALL = 20  # points; text that is larger, or not level, may be a stamp
_SIMPLE = 8  # segments in a path such as a box or an arrow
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

    @property
    def area(self) -> float:
        return self.width * self.height

    def within(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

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
    """A text object. `paint` is its colour and opacity. It is `plain` if nothing but a shape could hide it.

    `angle` is in degrees, and known only for a tall one.
    """

    handle: Any
    box: Box
    paint: tuple[int, ...]
    unpainted: bool
    tiny: bool
    plain: bool
    order: int
    angle: float
    covered: bool = False
    words: list[list[int]] = field(default_factory=list)


class PageObjects:
    """`curves` has the box of each dark, intricate path, and its number of segments."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self.paper = Box(*page.get_bbox())
        self.prints: list[Print] = []
        self.shapes: list[Shape] = []
        self.pictures: list[Box] = []
        self.rules: list[Box] = []
        self.curves: list[tuple[Box, int]] = []
        self._edges = [c_float() for _ in range(4)]
        self._channels = [c_uint() for _ in range(4)]
        self._matrix = raw.FS_MATRIX()
        count = raw.FPDFPage_CountObjects(page)
        self._gather((raw.FPDFPage_GetObject(page.raw, n) for n in range(count)), None)
        self._gather_annotations()

    @property
    def is_picture(self) -> bool:
        return sum(box.area for box in self.pictures) > self.paper.area / 4

    @property
    def is_overprinted(self) -> bool:
        """Whether two prints of one size lie in nearly one place."""
        alike: defaultdict[tuple[int, int], list[Box]] = defaultdict(list)
        for box in (own.box for own in self.prints):
            others = alike[round(10 * box.width), round(10 * box.height)]
            if any(abs(box.left - own.left) + abs(box.bottom - own.bottom) < 2.5 for own in others[-200:]):
                return True
            others.append(box)
        return False

    def _gather(self, handles: Iterator[Any], form: Any) -> None:
        """`form` takes the objects of a form to the page."""
        for handle in handles:
            kind = raw.FPDFPageObj_GetType(handle)
            raw.FPDFPageObj_GetBounds(handle, *self._edges)
            edges = [edge.value for edge in self._edges]
            box = Box(*(form.on_rect(*edges) if form else edges))
            segments = raw.FPDFPath_CountSegments(handle) if kind == raw.FPDF_PAGEOBJ_PATH else 0
            if segments > _SIMPLE and self._is_dark(handle):
                self.curves.append((box, segments))
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.prints.append(self._print(handle, box, form))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inside = (raw.FPDFFormObj_GetObject(handle, n) for n in range(raw.FPDFFormObj_CountObjects(handle)))
                self._gather(inside, self._placing(handle, form))
            elif kind == raw.FPDF_PAGEOBJ_PATH and min(box.width, box.height) < _THIN:
                self.rules += [box] * (box.width > box.height)
            else:
                pale = kind == raw.FPDF_PAGEOBJ_PATH and min(paint_of(handle, self._channels)[:3]) > PALE
                self.shapes.append(Shape(box, len(self.prints), pale))
                self.pictures += [box] * (kind == raw.FPDF_PAGEOBJ_IMAGE)

    def _gather_annotations(self) -> None:
        for n in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note, edges, quad = raw.FPDFPage_GetAnnot(self._page, n), raw.FS_RECTF(), raw.FS_QUADPOINTSF()
            kind = raw.FPDFAnnot_GetSubtype(note)
            if kind == raw.FPDF_ANNOT_STRIKEOUT:
                for line in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                    raw.FPDFAnnot_GetAttachmentPoints(note, line, quad)
                    across, middle = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
                    self.rules.append(Box(min(across), middle, max(across), middle))
            elif kind not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP) and raw.FPDFAnnot_GetRect(note, edges):
                self.shapes.append(Shape(Box(edges.left, edges.bottom, edges.right, edges.top), len(self.prints)))
            raw.FPDFPage_CloseAnnot(note)

    def _print(self, handle: Any, box: Box, form: Any) -> Print:
        paint, mode = paint_of(handle, self._channels), raw.FPDFTextObj_GetTextRenderMode(handle)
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
            and self.paper.holds(box)
            and not raw.FPDFPageObj_HasTransparency(handle)
            and raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(handle)) <= 0
            and not _is_optional(handle)
        )
        angle = angle_of(handle, form) if box.height > _TALL else 0
        return Print(handle, box, paint, mode in _UNPAINTED or not paint[3], tiny, plain, len(self.prints), angle)

    def _is_dark(self, path: Any) -> bool:
        raw.FPDFPath_GetDrawMode(path, c_int(), stroked := c_int())
        get = raw.FPDFPageObj_GetStrokeColor if stroked.value else raw.FPDFPageObj_GetFillColor
        *colour, alpha = paint_of(path, self._channels, get)
        return min(colour) < 160 and alpha > 160

    def _placing(self, handle: Any, form: Any) -> Any:
        raw.FPDFPageObj_GetMatrix(handle, self._matrix)
        return PdfMatrix.from_raw(self._matrix).multiply(form or PdfMatrix())


def paint_of(handle: Any, channels: list[c_uint], get: Any = raw.FPDFPageObj_GetFillColor) -> tuple[int, ...]:
    return tuple([channel.value for channel in channels]) if get(handle, *channels) else (0, 0, 0, 255)


def angle_of(handle: Any, form: Any = None) -> float:
    raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
    matrix = PdfMatrix.from_raw(own).multiply(form or PdfMatrix())
    return degrees(atan2(matrix.b, matrix.a))


def _is_optional(handle: Any) -> bool:
    """Whether it is on a layer, which may be switched off."""
    length = c_ulong()
    for n in range(raw.FPDFPageObj_CountMarks(handle)):
        name = (c_ushort * 3)()
        if raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(handle, n), name, 6, length) and bytes(name) == _LAYER:
            return True
    return False
