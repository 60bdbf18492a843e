"""Word documents, as they read with every tracked change accepted."""

from rubricate.essay import Flag
from rubricate.formats.documents.docx_styles import Numbering, Styles, value
from rubricate.formats.documents.extraction import PARTLY_READ, Extraction, Flow
from rubricate.formats.documents.package import Element, Package, attribute, tag

_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}


def read_docx(data: bytes, place: str) -> Extraction:
    package = Package(data, place)
    links = package.part("_rels/.rels")
    main = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
    body = package.part(next(main, "word/document.xml").lstrip("/")).find("{*}body")
    if body is None:
        raise package.damaged()
    text = _DocxWalk(package, place).text(body)
    if body.find(".//{*}altChunk") is None:
        return Extraction(text)
    message = f"{place} embeds another document, which was not read. Open it in Word and save it again."
    return Extraction(text, (Flag(PARTLY_READ, message),))


class _DocxWalk:
    def __init__(self, package: Package, place: str) -> None:
        self._package = package
        self._flow = Flow(place)
        self._styles = Styles(package.part("word/styles.xml"))
        self._numbering: Numbering | None = None
        self._open_codes = 0  # fields whose code has begun and whose result has not
        self._fields: list[bool] = []
        self._boxes: list[Element] = []
        self._cited: dict[tuple[str, str], None] = {}

    def text(self, body: Element) -> str:
        self._children(body, None)
        notes = {
            (kind, attribute(note, "id")): note
            for kind in {kind for kind, _ in self._cited}
            for note in self._package.part(f"word/{kind}s.xml")
        }
        for number, note in enumerate([notes[key] for key in self._cited if key in notes], 1):
            self._flow.note = number
            self._children(note, None)
        return self._flow.text()

    def _children(self, parent: Element, style: str | None) -> None:
        for element in parent:
            match name := tag(element):
                case "p":
                    self._paragraph(element)
                case "t" if not self._open_codes:
                    self._flow.write((element.text or "").replace("\n", " "))
                case "r" if self._styles.hides(element, style):
                    for mark in element.iterchildren("{*}fldChar"):
                        self._field(mark)
                case "fldChar":
                    self._field(element)
                case "txbxContent":
                    self._boxes.append(element)
                case "AlternateContent":
                    branches = [branch for branch in element if branch.find(".//{*}t") is not None]
                    if branches:
                        self._children(branches[0], style)
                case "footnoteReference" | "endnoteReference":
                    self._cited[name.removesuffix("Reference"), attribute(element, "id")] = None
                case "sdt" if value(element, "sdtPr", "showingPlcHdr") in ("1", "true", "on"):
                    pass
                case _ if name in _CHARACTERS:
                    self._flow.write(_CHARACTERS[name])
                case _ if name not in _UNSEEN:
                    self._children(element, style)

    def _paragraph(self, paragraph: Element) -> None:
        properties = paragraph.find("{*}pPr")
        style = value(properties, "pStyle")
        self._children(paragraph, style)
        if value(properties, "rPr", "del") or value(properties, "rPr", "moveFrom"):
            return  # its end was deleted, so it runs on into the next
        self._flow.marker = ""
        if value(properties, "numPr") or self._styles.value(style, "pPr", "numPr"):
            self._numbering = self._numbering or Numbering(self._package.part("word/numbering.xml"), self._styles)
            self._flow.marker = self._numbering.next_marker(properties)
        self._flow.end_paragraph()
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self._children(box, None)

    def _field(self, mark: Element) -> None:
        kind = attribute(mark, "fldCharType")
        if kind != "begin" and self._fields:
            self._open_codes -= self._fields.pop()
        if kind != "end":
            self._fields.append(kind == "begin")
            self._open_codes += kind == "begin"
