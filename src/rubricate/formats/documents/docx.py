"""Word documents, as they read with every tracked change accepted."""

from dataclasses import replace

from rubricate.essay import Flag
from rubricate.formats.documents.docx_looks import DocxLooks, Surroundings
from rubricate.formats.documents.docx_styles import ON, Numbering, Styles, value
from rubricate.formats.documents.extraction import PARTLY_READ, Extraction, Flow
from rubricate.formats.documents.look import PLAIN, Look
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
    found = _DocxWalk(package, body, place).read()
    if body.find(".//{*}altChunk") is None:
        return found
    message = f"{place} embeds another document, which was not read. Open it in Word and save it again."
    return replace(found, flags=(*found.flags, Flag(PARTLY_READ, message)))


class _DocxWalk:
    def __init__(self, package: Package, body: Element, place: str) -> None:
        self._package, self._body = package, body
        self._flow = Flow(place)
        self._styles = Styles(package.part("word/styles.xml"))
        self._looks = DocxLooks(package, self._styles, body)
        self._numbering: Numbering | None = None
        self._open_codes = 0  # fields whose code has begun and whose result has not
        self._fields: list[bool] = []
        self._boxes: list[tuple[Element, Surroundings]] = []
        self._cited: dict[tuple[str, str], Surroundings] = {}

    def read(self) -> Extraction:
        self._children(self._body, self._looks.page)
        notes = {
            (kind, attribute(note, "id")): note
            for kind in {kind for kind, _ in self._cited}
            for note in self._package.part(f"word/{kind}s.xml")
        }
        for number, key in enumerate([key for key in self._cited if key in notes], 1):
            self._flow.note = number
            self._children(notes[key], self._cited[key])
        return self._flow.extraction()

    def _children(self, parent: Element, around: Surroundings, look: Look = PLAIN) -> None:
        for element in parent:
            match name := tag(element):
                case "p":
                    self._paragraph(element, self._looks.paragraph(element, around))
                case "t" if not self._open_codes:
                    self._flow.write((element.text or "").replace("\n", " "), look)
                case "r":
                    self._children(element, around, self._looks.run(element, around))
                case "tc":
                    self._children(element, self._looks.cell(element, around))
                case "fldChar":
                    self._field(element)
                case "txbxContent":
                    self._boxes.append((element, self._looks.box(element, replace(around, hidden=look.hidden))))
                case "AlternateContent":
                    branches = [branch for branch in element if branch.find(".//{*}t") is not None]
                    if branches:
                        self._children(branches[0], around, look)
                case "footnoteReference" | "endnoteReference":
                    if not look.struck:
                        key = name.removesuffix("Reference"), attribute(element, "id")
                        self._cited[key] = replace(self._looks.page, hidden=look.hidden)
                case "sdt" if value(element, "sdtPr", "showingPlcHdr") in ON:
                    pass
                case _ if name in _CHARACTERS:
                    self._flow.write(_CHARACTERS[name], look)
                case _ if name not in _UNSEEN:
                    self._children(element, around, look)

    def _paragraph(self, paragraph: Element, around: Surroundings) -> None:
        properties = paragraph.find("{*}pPr")
        style = value(properties, "pStyle")
        self._children(paragraph, around)
        if value(properties, "rPr", "del") or value(properties, "rPr", "moveFrom"):
            return  # its end was deleted, so it runs on into the next
        self._flow.marker = ""
        if value(properties, "numPr") or self._styles.value(style, "pPr", "numPr"):
            self._numbering = self._numbering or Numbering(self._package.part("word/numbering.xml"), self._styles)
            self._flow.marker = self._numbering.next_marker(properties)
        self._flow.end_paragraph()
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self._children(*box)

    def _field(self, mark: Element) -> None:
        kind = attribute(mark, "fldCharType")
        if kind != "begin" and self._fields:
            self._open_codes -= self._fields.pop()
        if kind != "end":
            self._fields.append(kind == "begin")
            self._open_codes += kind == "begin"
