"""OpenDocument text, as it reads with every tracked change accepted."""

from rubricate.errors import InputError
from rubricate.formats.documents.extraction import BULLET, Extraction, Flow, collapsed, numeral, whole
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
    return Extraction(_OdtWalk([package.part("styles.xml"), content], place).text(body))


class _OdtWalk:
    def __init__(self, roots: list[Element], place: str) -> None:
        self._flow = Flow(place)
        self._hidden = {
            attribute(style, "name")
            for root in roots
            for style in root.iter("{*}style")
            if attribute(style.find("{*}text-properties"), "display") == "none"
        }
        self._levels = {
            (attribute(style, "name"), whole(attribute(level, "level"), 1)): level
            for root in roots
            for style in root.iter("{*}list-style")
            for level in style
        }
        self._counts: dict[tuple[str, int], int] = {}
        self._boxes: list[Element] = []
        self._notes: list[Element] = []

    def text(self, body: Element) -> str:
        self._children(body)
        for number, note in enumerate(self._notes, 1):
            self._flow.note = number
            self._children(note)
        return self._flow.text()

    def _children(self, parent: Element, level: tuple[str, int] = ("", 0)) -> None:
        self._flow.write(collapsed(parent.text))
        for element in parent:
            if attribute(element, "style-name") not in self._hidden and attribute(element, "display") != "none":
                self._element(element, level)
            self._flow.write(collapsed(element.tail))

    def _element(self, element: Element, level: tuple[str, int]) -> None:
        match name := tag(element):
            case "p" | "h":
                self._children(element)
                self._flow.end_paragraph()
                boxes, self._boxes = self._boxes, []
                for box in boxes:
                    self._children(box)
            case "frame" | "custom-shape" | "rect" if any(True for _ in element.iterancestors("{*}p", "{*}h")):
                self._boxes.append(element)
            case "note-body":
                self._notes.append(element)
            case "list":
                level = (attribute(element, "style-name", level[0]), level[1] + 1)
                if attribute(element, "continue-numbering") != "true" and not attribute(element, "continue-list"):
                    self._counts.pop(level, None)
                self._children(element, level)
            case "list-item":
                self._flow.marker = self._next_marker(element, level)
                self._children(element, level)
                self._flow.marker = ""
            case _ if name in _CHARACTERS:
                self._flow.write(_CHARACTERS[name])
            case _ if name not in _UNSEEN or (name == "title" and "svg" not in str(element.tag)):
                self._children(element, level)

    def _next_marker(self, item: Element, level: tuple[str, int]) -> str:
        style = self._levels.get(level)
        if not (kind := attribute(style, "num-format")):
            return BULLET
        following = self._counts.get(level, whole(attribute(style, "start-value"), 1) - 1) + 1
        number = self._counts[level] = whole(attribute(item, "start-value"), following)
        return attribute(style, "num-prefix")[:20] + numeral(number, kind) + attribute(style, "num-suffix")[:20]
