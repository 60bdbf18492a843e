"""Word documents, as they read with every tracked change accepted."""

import re
from dataclasses import replace
from email import message_from_bytes, policy

from rubricate.errors import InputError
from rubricate.formats.detection import FileKind, kind_of
from rubricate.formats.documents import READERS, extract
from rubricate.formats.documents.docx_drawings import Drawings, angle_of
from rubricate.formats.documents.docx_looks import DocxLooks, Surroundings
from rubricate.formats.documents.docx_styles import ON, Numbering, Styles, value
from rubricate.formats.documents.equations import omml
from rubricate.formats.documents.extraction import Extraction, Flow, is_stamp, whole
from rubricate.formats.documents.look import PLAIN, Look
from rubricate.formats.documents.package import Element, Package, attribute, tag
from rubricate.formats.documents.symbols import symbol_font

_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(data: bytes, place: str, embedded: bool = False) -> Extraction:
    package = Package(data, place)
    links = package.part("_rels/.rels")
    targets = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
    main = next(targets, "word/document.xml").lstrip("/")
    if (body := package.part(main).find("{*}body")) is None:
        raise package.damaged()
    return _DocxWalk(package, main, body, place, embedded).read()


class _DocxWalk:
    def __init__(self, package: Package, main: str, body: Element, place: str, embedded: bool) -> None:
        self._package, self._main, self._body, self._place, self._embedded = package, main, body, place, embedded
        self._flow = Flow(place)
        self._styles = Styles(package.part("word/styles.xml"))
        self._looks = DocxLooks(package, self._styles, body)
        self._drawings = Drawings(package, main, self._flow)
        self._numbering: Numbering | None = None
        self._open_codes = 0  # fields whose code has begun and whose result has not
        self._fields: list[bool] = []
        self._boxes: list[tuple[Element, Surroundings]] = []
        self._drawn: list[tuple[str, Look]] = []
        self._cited: dict[tuple[str, str], Surroundings] = {}

    def read(self) -> Extraction:
        for name in sorted(self._package.names):
            if re.fullmatch(r"word/(?:header|footer|comments)\d*\.xml", name):
                root = self._package.part(name)
                for paragraph in root.iter("{*}p"):
                    self._flow.set_aside("".join(own.text or "" for own in paragraph.iterfind("{*}r/{*}t")))
                if "header" in name:
                    self._looks.add_header(name, root)
        self._children(self._body, self._looks.page)
        notes = {
            (kind, attribute(note, "id")): note
            for kind in {kind for kind, _ in self._cited}
            for note in self._package.part(f"word/{kind}s.xml")
        }
        for number, key in enumerate([key for key in self._cited if key in notes], 1):
            self._flow.note = number
            self._drawings = Drawings(self._package, f"word/{key[0]}s.xml", self._flow)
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
                    self._field(element, look)
                case "sym" if re.fullmatch(
                    "[0Ff]0[0-9A-Fa-f]{2}|[12][0-9A-Fa-f]{3}", code := attribute(element, "char")
                ):
                    font = symbol_font(attribute(element, "font")) or "dingbats" * (code[0] in "Ff")
                    self._flow.write(chr(int(code, 16)), replace(look, font=font))
                case "oMath" | "oMathPara" if not self._open_codes:
                    self._flow.write(omml(element, lambda run: self._math_run(run, around)))
                case "drawing" | "pict" | "object":
                    if not look.hidden:
                        self._drawn += self._drawings.read(element)
                    self._children(element, around, look)
                case "contentPart" if tag(parent) == "r":
                    self._drawings.ink(element)
                case "altChunk" | "subDoc":
                    self._chunk(element, around)
                case "txbxContent" if is_stamp("".join(map(str, element.itertext())), angle_of(element)):
                    pass
                case "txbxContent":
                    self._boxes.append((element, self._looks.box(element, replace(around, hidden=look.hidden))))
                case "AlternateContent":
                    branches = [branch for branch in element if branch.find(".//{*}t") is not None]
                    for branch in (branches or element)[:1]:
                        self._children(branch, around, look)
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
        if attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap") in ("drop", "margin"):
            return
        self._flow.marker = ""
        if value(properties, "numPr") or self._styles.value(style, "pPr", "numPr"):
            self._numbering = self._numbering or Numbering(self._package.part("word/numbering.xml"), self._styles)
            self._flow.marker = self._numbering.next_marker(properties)
        self._flow.end_paragraph()
        boxes, drawn, self._boxes, self._drawn = self._boxes, self._drawn, [], []
        for piece in drawn:
            self._flow.write(*piece)
        for box in boxes:
            self._children(*box)

    def _math_run(self, run: Element, around: Surroundings) -> str:
        return self._flow.shown("".join(own.text or "" for own in run.iter("{*}t")), self._looks.run(run, around))

    def _chunk(self, chunk: Element, around: Surroundings) -> None:
        """Another file, which Word shows in this place."""
        name = self._package.links(self._main).get(attribute(chunk, "id"), "")
        try:
            found = None if self._embedded else _read_chunk(self._package.file(name), name, self._place)
        except (LookupError, InputError):
            found = None
        if found:
            self._flow.include(found, Look(hidden=around.hidden))
        else:
            self._flow.skip("an embedded file")

    def _field(self, mark: Element, look: Look) -> None:
        """A form's list and its check box keep their state here, and have no result."""
        if (choices := mark.find("{*}ffData/{*}ddList")) is not None:
            chosen = whole(value(choices, "result") or value(choices, "default") or "", 0)
            for entry in choices.findall("{*}listEntry")[chosen : chosen + 1]:
                self._flow.write(attribute(entry, "val"), look)
        if (box := mark.find("{*}ffData/{*}checkBox")) is not None:
            self._flow.write("☒" if (value(box, "checked") or value(box, "default")) in ON else "☐", look)
        kind = attribute(mark, "fldCharType")
        if kind != "begin" and self._fields:
            self._open_codes -= self._fields.pop()
        if kind != "end":
            self._fields.append(kind == "begin")
            self._open_codes += kind == "begin"


def _read_chunk(data: bytes, name: str, place: str) -> Extraction | None:
    if name.endswith((".mht", ".mhtml")):
        page = message_from_bytes(data, policy=policy.default).get_body(("html",))
        return extract(page.get_content().encode("utf-8-sig"), ".html", place) if page else None
    if (kind := kind_of(data, name)) is FileKind.DOCX:
        return read_docx(data, place, embedded=True)
    return extract(data, kind.suffixes[0], place) if kind in READERS else None
