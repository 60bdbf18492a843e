"""What a Word document draws: pictures, ink, diagrams, charts, WordArt and other programs' objects."""

from collections.abc import Iterator
from functools import partial

from rubricate.formats.documents.docx_styles import ON
from rubricate.formats.documents.extraction import FEWEST_STROKES, PARAGRAPH_END, Flow, is_stamp
from rubricate.formats.documents.look import Look, points
from rubricate.formats.documents.package import Element, Package, attribute, tag
from rubricate.formats.documents.pictures import Picture

EMU = 1 / 12_700  # points
_SMALLEST_FRAME = 12  # points; a diagram's text shrinks with it
_DEGREE = 1 / 60_000
_FIGURES = ("chart", "graph", "visio", "paint", "pbrush", "chemdraw", "image")  # in the name of an object's program


class Drawings:
    """`part` is the one whose links are followed."""

    def __init__(self, package: Package, part: str, flow: Flow) -> None:
        self._package, self._part, self._flow = package, part, flow
        self._strokes = 0

    def read(self, drawing: Element) -> Iterator[tuple[str, Look]]:
        """Its own text, apart from those of text boxes. What cannot be read is told to the flow."""
        if picture := picture_in(drawing, self._package, self._part):
            self._flow.pictures.append(picture)
        tiny = any(min(extent(frame)) < _SMALLEST_FRAME for frame in drawing.iterchildren("{*}anchor", "{*}inline"))
        hidden = tiny or attribute(drawing.find(".//{*}docPr"), "hidden") in ON
        for element in drawing.iter("{*}relIds", "{*}chart", "{*}textpath", "{*}OLEObject", "{*}contentPart", "{*}ink"):
            match tag(element):
                case "relIds":
                    yield from _paragraphs(self._linked(element, "dm"), hidden)
                case "chart":
                    yield from _paragraphs(self._linked(element, "id"), hidden)
                case "textpath" if not is_stamp(words := element.get("string", ""), angle_of(element)):
                    yield words + PARAGRAPH_END, Look()
                case "OLEObject":
                    self.embed(element.get("ProgID", ""))
                case "contentPart" | "ink":
                    self.ink(element)

    def embed(self, program: str) -> None:
        if not is_figure(program):
            self._flow.skip("an equation from an old editor" if "equation" in program.lower() else "an embedded file")

    def ink(self, element: Element) -> None:
        self._strokes += max(1, len(self._linked(element, "id").findall(".//{*}trace")))
        if self._strokes >= FEWEST_STROKES:
            self._flow.skip("handwriting")

    def _linked(self, element: Element, key: str) -> Element:
        return self._package.part(self._package.links(self._part).get(attribute(element, key), ""))


def is_figure(program: str) -> bool:
    return any(word in program.lower() for word in _FIGURES)


def picture_in(drawing: Element, package: Package, part: str) -> Picture | None:
    found = drawing.iter("{*}blip", "{*}imagedata", "{*}chart", "{*}contentPart", "{*}ink", "{*}custGeom")
    boxes = list(drawing.iterancestors("{*}txbxContent"))
    own = next((own for own in found if list(own.iterancestors("{*}txbxContent")) == boxes), None)
    if own is None or attribute(drawing.find(".//{*}docPr"), "hidden") in ON:
        return None
    name = package.links(part).get(attribute(own, "embed") or attribute(own, "id"), "")
    if (frame := next(own.iterancestors("{*}anchor", "{*}inline"), None)) is not None:
        width, height = extent(frame)
    else:
        css = style_of([own, *own.iterancestors("{*}shape", "{*}rect", "{*}group")][-1])
        width, height = (points(css.get(side), 72) for side in ("width", "height"))
    return Picture(width, height, partial(package.picture, name), behind=attribute(frame, "behindDoc") in ON)


def extent(anchor: Element) -> list[float]:
    return [points(attribute(anchor.find("{*}extent"), side), 72, bare=EMU) for side in ("cx", "cy")]


def style_of(shape: Element) -> dict[str, str]:
    return dict(part.partition(":")[::2] for part in shape.get("style", "").replace(" ", "").split(";"))


def angle_of(text: Element) -> float:
    """In degrees, of the shape that holds it."""
    if (shape := next(text.iterancestors("{*}wsp", "{*}shape", "{*}rect"), None)) is None:
        return 0
    turn = points(attribute(shape.find("{*}spPr/{*}xfrm"), "rot"), bare=_DEGREE)
    return turn or points(style_of(shape).get("rotation"), fd=1 / 65_536)


def _paragraphs(root: Element, hidden: bool) -> Iterator[tuple[str, Look]]:
    for paragraph in root.iter("{*}p"):
        for run in paragraph.iterchildren("{*}r", "{*}br", "{*}fld"):
            own = run.find("{*}rPr")
            struck = attribute(own, "strike", "noStrike") != "noStrike"
            size = points(attribute(own, "sz"), 12, bare=0.01)
            yield run.findtext("{*}t", " "), Look(size=size, hidden=hidden, struck=struck)
        yield PARAGRAPH_END, Look()
