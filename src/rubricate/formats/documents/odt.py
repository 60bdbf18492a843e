"""OpenDocument text, as it reads with every tracked change accepted."""

from dataclasses import replace

from rubricate.errors import InputError
from rubricate.formats.documents.extraction import BULLET, Extraction, Flow, collapsed, numeral, whole
from rubricate.formats.documents.look import Look
from rubricate.formats.documents.odt_looks import SHAPES, OdtLooks
from rubricate.formats.documents.package import Element, Package, attribute, tag

_UNSEEN = {"tracked-changes", "annotation", "hidden-text", "script", "desc", "title", "ruby-text", "binary-data"}
_UNSEEN |= {"number", "note-citation", "covered-table-cell", "forms"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}


def read_odt(data: bytes, place: str) -> Extraction:
    package = Package(data, place)
    if package.part("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InputError(f"{place} is encrypted. Save it again with no password.")
    content = package.part("content.xml")
    if (body := content.find("{*}body/{*}text")) is None:
        raise package.damaged()
    return _OdtWalk([package.part("styles.xml"), content], place).read(body)


class _OdtWalk:
    def __init__(self, roots: list[Element], place: str) -> None:
        self._flow = Flow(place)
        self._looks = OdtLooks(roots)
        self._levels = {
            (attribute(style, "name"), whole(attribute(level, "level"), 1)): level
            for root in roots
            for style in root.iter("{*}list-style")
            for level in style
        }
        self._counts: dict[tuple[str, int], int] = {}
        self._boxes: list[tuple[Element, Look]] = []
        self._notes: list[tuple[Element, Look]] = []

    def read(self, body: Element) -> Extraction:
        self._children(body, self._looks.page)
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
                self._children(element, look)
                self._flow.end_paragraph()
                boxes, self._boxes = self._boxes, []
                for box in boxes:
                    self._children(*box)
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

    def _next_marker(self, item: Element, level: tuple[str, int]) -> str:
        style = self._levels.get(level)
        if not (kind := attribute(style, "num-format")):
            return BULLET
        following = self._counts.get(level, whole(attribute(style, "start-value"), 1) - 1) + 1
        number = self._counts[level] = whole(attribute(item, "start-value"), following)
        return attribute(style, "num-prefix")[:20] + numeral(number, kind) + attribute(style, "num-suffix")[:20]
