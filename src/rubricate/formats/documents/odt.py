"""OpenDocument text, as it reads with every tracked change accepted."""

import re
from dataclasses import replace
from functools import partial
from math import degrees

from rubricate.errors import InputError
from rubricate.formats.documents.equations import mathml
from rubricate.formats.documents.extraction import (
    BULLET,
    FEWEST_STROKES,
    Extraction,
    Flow,
    collapsed,
    is_stamp,
    numeral,
    whole,
)
from rubricate.formats.documents.look import Look, points
from rubricate.formats.documents.odt_looks import SHAPES, OdtLooks
from rubricate.formats.documents.package import Element, Package, attribute, tag
from rubricate.formats.documents.pictures import Picture

_UNSEEN = {"tracked-changes", "hidden-text", "script", "desc", "title", "ruby-text", "binary-data"}
_UNSEEN |= {"number", "note-citation", "covered-table-cell", "forms"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_FRAMED = ("image", "object", "object-ole", "plugin")


def read_odt(data: bytes, place: str) -> Extraction:
    package = Package(data, place)
    if package.part("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InputError(f"{place} is encrypted. Save it again with no password.")
    content = package.part("content.xml")
    if (body := content.find("{*}body/{*}text")) is None:
        raise package.damaged()
    return _OdtWalk(package, [package.part("styles.xml"), content], place).read(body)


class _OdtWalk:
    def __init__(self, package: Package, roots: list[Element], place: str) -> None:
        self._package = package
        self._flow = Flow(place)
        self._looks = OdtLooks(roots)
        self._levels = {
            (attribute(style, "name"), whole(attribute(level, "level"), 1)): level
            for root in roots
            for style in root.iter("{*}list-style", "{*}outline-style")
            for level in style
        }
        self._outline = attribute(roots[0].find(".//{*}outline-style"), "name")
        self._controls = {attribute(own, "id"): own for own in roots[-1].iterfind(".//{*}forms//*")}
        for paragraph in roots[0].iterfind(".//{*}master-page//{*}p"):
            self._flow.set_aside(_text(paragraph))
        self._counts: dict[tuple[str, int], int] = {}
        self._boxes: list[tuple[Element, Look]] = []
        self._notes: list[tuple[Element, Look]] = []

    def read(self, body: Element) -> Extraction:
        self._children(body, self._looks.page)
        if sum(1 for _ in body.iter("{*}path", "{*}polyline")) >= 3 * FEWEST_STROKES:  # a diagram has some too
            self._flow.skip("handwriting or a drawing")
        for number, note in enumerate(self._notes, 1):
            self._flow.note = number
            self._children(*note)
        return self._flow.extraction()

    def _children(self, parent: Element, look: Look, level: tuple[str, int] = ("", 0)) -> None:
        self._flow.write(collapsed(parent.text), look)
        for element in parent:
            self._element(element, self._looks.inside(element, look), level)
            self._flow.write(collapsed(element.tail), look)

    def _element(self, element: Element, look: Look, level: tuple[str, int]) -> None:
        match name := tag(element):
            case "p" | "h":
                heading = self._outline, whole(attribute(element, "outline-level"), 0)
                if attribute(self._levels.get(heading), "num-format") and not level[1]:
                    self._flow.marker = self._next_marker(element, heading)
                self._children(element, look)
                self._flow.end_paragraph()
                boxes, self._boxes = self._boxes, []
                for box in boxes:
                    self._children(*box)
            case "annotation":
                self._flow.set_aside(" ".join(map(_text, element.iter("{*}p"))))
            case "control":
                self._flow.write(_value(self._controls.get(attribute(element, "control"))), look)
            case "frame" if any(tag(own) in _FRAMED for own in element):
                self._frame(element, look)
            case _ if name in SHAPES and is_stamp(_text(element), _angle(element)):
                pass
            case _ if name in SHAPES and any(True for _ in element.iterancestors("{*}p", "{*}h")):
                self._boxes.append((element, look))
            case "note-body":
                self._notes.append((element, replace(self._looks.page, hidden=look.hidden, struck=look.struck)))
            case "list":
                level = (attribute(element, "style-name", level[0]), level[1] + 1)
                if attribute(element, "continue-numbering") != "true" and not attribute(element, "continue-list"):
                    self._counts.pop(level, None)
                self._children(element, look, level)
            case "list-item":
                self._flow.marker = self._next_marker(element, level)
                self._children(element, look, level)
                self._flow.marker = ""
            case _ if name in _CHARACTERS:
                self._flow.write(_CHARACTERS[name], look)
            case _ if name not in _UNSEEN or (name == "title" and "svg" not in str(element.tag)):
                self._children(element, look, level)

    def _frame(self, frame: Element, look: Look) -> None:
        """A formula, a chart, another program's object or a picture. An object has a picture of itself too."""
        if look.hidden:
            return
        inner, root = frame.find("{*}object"), None
        if inner is not None:
            name = attribute(inner, "href").removeprefix("./").rstrip("/")
            root = next(iter(inner), None) if len(inner) else self._package.part(f"{name}/content.xml")
        if root is not None and tag(root) == "math":
            self._flow.write(mathml(root), look)
            return
        if root is not None and root.find(".//{*}chart") is not None:
            self._boxes += [(title, look) for title in root.iter("{*}title", "{*}subtitle")]
        elif root is not None or frame.find("{*}object-ole") is not None:
            self._flow.skip("an embedded file")
        self._boxes += [(image, look) for image in frame.iterfind("{*}image")]  # text can be typed on one
        size = (points(attribute(frame, side)) for side in ("width", "height"))
        picture = Picture(
            next(size), next(size), partial(self._package.picture, attribute(frame.find("{*}image"), "href"))
        )
        self._flow.pictures.append(replace(picture, behind=self._looks.lies_behind(frame)))

    def _next_marker(self, item: Element, level: tuple[str, int]) -> str:
        name, depth = level
        style = self._levels.get(level)
        if not attribute(style, "num-format"):
            return BULLET
        following = self._counts.get(level, whole(attribute(style, "start-value"), 1) - 1) + 1
        self._counts[level] = whole(attribute(item, "start-value"), following)
        self._counts.pop((name, depth + 1), None)
        shown = [(name, n) for n in range(1, depth + 1)][-whole(attribute(style, "display-levels"), 1) :]
        numbers = (numeral(self._counts.get(own, 1), attribute(self._levels.get(own), "num-format")) for own in shown)
        return attribute(style, "num-prefix")[:20] + ".".join(numbers) + attribute(style, "num-suffix")[:20]


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _angle(shape: Element) -> float:
    turn = re.search(r"rotate ?\(([^()]*)\)", attribute(shape, "transform"))
    return degrees(points(turn and turn[1]))


def _value(control: Element | None) -> str:
    """What a form's control shows."""
    if control is None or tag(control) in ("button", "hidden", "password"):
        return ""
    if tag(control) in ("checkbox", "radio"):
        ticked = attribute(control, "current-state") == "checked" or attribute(control, "current-selected") == "true"
        return f"{'☒' if ticked else '☐'} {attribute(control, 'label')}"
    chosen = [attribute(own, "label") for own in control if attribute(own, "current-selected") == "true"]
    typed = attribute(control, "current-value") or "\n".join(chosen or map(_text, control.iter("{*}p")))
    return f" {typed or attribute(control, 'value') or attribute(control, 'label')} "
