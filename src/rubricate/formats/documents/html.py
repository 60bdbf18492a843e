"""Web pages and Markdown, as a browser shows them. Nothing is loaded or run."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

from cssselect2 import ElementWrapper
from lxml import etree

from rubricate.errors import InputError
from rubricate.formats.documents import limits
from rubricate.formats.documents.extraction import BULLET, Extraction, Flow, collapsed, is_stamp, numeral, whole
from rubricate.formats.documents.html_embeds import CLOSED, formula_of, picture_of, text_of
from rubricate.formats.documents.html_looks import PAGE, Cascade, Declarations, angle_in, look_of, on_screen
from rubricate.formats.documents.limits import within
from rubricate.formats.documents.look import Look

_UNSEEN = re.compile("title|script|style|template|noscript|desc|defs|metadata|datalist|rt|rp|xml")
_FURNITURE = ("nav", "button", "math", "svg", "select", "input", "img")  # a page hides these for its own reasons
_BLOCK = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]|text|textarea"
)
_NUMERALS = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "lower-roman": "i", "upper-roman": "I"}
_REPORT = b'<meta name="generator" content="rubricate report">'
_MOST_DEPTH = 2_000
_MOST_MARKDOWN_DEPTH = 100


def read_html(data: bytes, place: str, *, skip_heading: bool = False) -> Extraction:
    within(len(data), limits.MOST_MARKUP_BYTES, "bytes", place)
    if _REPORT in data[:200]:  # read as an essay, it would put the whole class's work in one student file
        raise InputError(f"{place} is a report that rubricate wrote, and not an essay. Move it away from the essays.")
    source = Extraction.decoded(data, place)
    return replace(read_markup(source.text, place, skip_heading=skip_heading), notes=source.notes)


def read_markdown(data: bytes, place: str) -> Extraction:
    from markdown_it import MarkdownIt

    within(len(data), limits.MOST_CHARACTERS, "bytes", place)
    # Students indent their paragraphs, which does not make them code.
    markdown = MarkdownIt("commonmark", {"maxNesting": _MOST_MARKDOWN_DEPTH + 1})
    source = Extraction.decoded(data, place)
    tokens = markdown.enable(["table", "strikethrough"]).disable("code").parse(source.text)
    # From maxNesting on, the parser drops text without a word.
    depth = max((token.level + 1 for token in tokens if token.type in ("blockquote_open", "list_item_open")), default=0)
    within(depth, _MOST_MARKDOWN_DEPTH, "levels of lists and quotations", place)
    return replace(read_markup(markdown.renderer.render(tokens, markdown.options, {}), place), notes=source.notes)


def read_markup(source: str, place: str, *, skip_heading: bool = False) -> Extraction:
    within(source.count("<"), limits.MOST_TAGS, "tags", place)
    tree: Any = _Tree(place)
    parser = etree.HTMLParser(target=tree, encoding="utf-8", huge_tree=True, no_network=True)
    root: Any = etree.fromstring(source.encode(errors="replace") or b" ", parser)
    with suppress(RecursionError, SyntaxError):  # from rules or selectors that are nested hundreds deep
        if not parser.error_log.filter_from_fatals():
            return _Page(root, place, skip_heading).read()
    raise InputError(f"{place} is not a page that can be read to its end. Save it again as DOCX or PDF.")


class _Tree:
    """Takes the parser's events. Its own tree would drop whatever follows </html>, which a browser shows."""

    def __init__(self, place: str) -> None:
        self._place, self._builder, self._open = place, TreeBuilder(), list[str]()
        self._root = self._builder.start("html", {})

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open.append(tag)
        within(len(self._open), _MOST_DEPTH, "elements inside each other", self._place)
        if tag == "html":
            self._root.attrib |= attributes
        else:
            self._builder.start(tag, dict(attributes))

    def end(self, tag: str) -> None:
        if self._open and (tag := self._open.pop()) != "html":
            self._builder.end(tag)

    def data(self, text: str) -> None:
        self._builder.data(text)

    def close(self) -> Element:
        self._builder.end("html")
        return self._root


@dataclass(slots=True)
class _Open:
    """An element that has begun. `numerals`, `count` and `step` are those of a numbered list."""

    element: Element
    children: Iterator[Any]
    css: Declarations = field(default_factory=dict)
    look: Look = PAGE
    visible: bool = True
    furniture: bool = False
    verbatim: bool = False
    numerals: str = ""
    count: int = 0
    step: int = 1


class _Page:
    def __init__(self, root: Element, place: str, skip_heading: bool) -> None:
        self._flow = Flow(place)
        self._cascade = Cascade(sheet.text or "" for sheet in root.iter("style") if on_screen(sheet.get("media", "")))
        self._heading = root.find(".//h1") if skip_heading else None
        self._open = [_Open(Element(""), iter([ElementWrapper.from_html_root(root)]))]

    def read(self) -> Extraction:
        while self._open:
            if (child := next(self._open[-1].children, None)) is None:
                self._end(self._open.pop())
            elif _UNSEEN.fullmatch(child.local_name) or child.etree_element is self._heading:
                self._write(child.etree_element.tail)
            else:
                self._start(child, self._open[-1])
        return self._flow.extraction()

    def _start(self, child: Any, parent: _Open) -> None:
        element, css = child.etree_element, self._cascade.declarations(child, parent.css)
        closed = element.tag in CLOSED or ((angle := angle_in(css)) and is_stamp("".join(element.itertext()), angle))
        closed = closed or bool(formula_of(element))
        opened = _Open(
            element,
            iter(()) if closed else child.iter_children(),
            css,
            look_of(css, parent.look),
            {"visible": True, "hidden": False, "collapse": False}.get(css.get("visibility", ""), parent.visible),
            parent.furniture or element.tag in _FURNITURE,
            parent.verbatim or css.get("white-space", "").startswith("pre"),
        )
        self._open.append(opened)
        self._part(opened)
        if element.tag == "ol":
            opened.numerals = _NUMERALS.get(css.get("list-style-type", ""), element.get("type", "1"))
            first, opened.step = (len(element.findall("li")), -1) if "reversed" in element.attrib else (1, 1)
            opened.count = whole(element.get("start", ""), first) - opened.step
        elif element.tag == "li" and not opened.look.hidden:
            parent.count = whole(element.get("value", ""), parent.count + parent.step)
            self._flow.marker = f"{numeral(parent.count, parent.numerals)}." if parent.numerals else BULLET
        elif element.tag == "br":
            self._flow.write("\n", opened.look)
        elif element.tag == "math" and not opened.look.unseen:
            self._drop_unseen(child, css, opened.look)
        if not opened.look.hidden and (picture := picture_of(element, css)):
            self._flow.pictures.append(picture)
        self._write(text_of(element) if closed else "“" * (element.tag == "q") + (element.text or ""))

    def _drop_unseen(self, parent: Any, inherited: Declarations, around: Look) -> None:
        for child in parent.iter_children():
            css = self._cascade.declarations(child, inherited)
            look = replace(around, opacity=0) if css.get("visibility") == "hidden" else look_of(css, around)
            child.etree_element.text = self._flow.shown(child.etree_element.text or "", look)
            self._drop_unseen(child, css, look)

    def _end(self, closed: _Open) -> None:
        self._part(closed)
        if closed.element.tag == "li":
            self._flow.marker = ""
        self._write("”" * (closed.element.tag == "q" and not closed.look.unseen) + (closed.element.tail or ""))

    def _write(self, text: str | None) -> None:
        if text:
            around = self._open[-1]
            look = around.look if around.visible else replace(around.look, opacity=0)
            if not (around.furniture and look.unseen):
                self._flow.write(text if around.verbatim else collapsed(text), look)

    def _part(self, opened: _Open) -> None:
        if _BLOCK.fullmatch(opened.element.tag):
            self._flow.write(" ", opened.look) if opened.look.hidden else self._flow.end_paragraph()
