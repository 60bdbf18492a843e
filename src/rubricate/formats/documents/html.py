"""Web pages and Markdown, as a browser shows them. Nothing is loaded or run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from lxml import etree

from rubricate.errors import InputError
from rubricate.formats.documents import limits
from rubricate.formats.documents.extraction import BULLET, Extraction, Flow, collapsed, numeral, whole
from rubricate.formats.documents.limits import within

_UNSEEN = re.compile("title|script|style|template|noscript|iframe|object|svg|select|rt|rp|del|xml|annotation")
_BLOCK = re.compile(
    "address|article|aside|blockquote|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form"
    "|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_HIDING = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|(?:opacity|font-size):0(?:\.0+)?[a-z%]*)(?:!important)?(?:;|$)"
)
_REPORT = b'<meta name="generator" content="rubricate report">'
_MOST_DEPTH = 2_000
_MOST_MARKDOWN_DEPTH = 100


def read_html(data: bytes, place: str, *, skip_heading: bool = False) -> Extraction:
    within(len(data), limits.MOST_MARKUP_BYTES, "bytes", place)
    if _REPORT in data[:200]:  # read as an essay, it would put the whole class's work in one student file
        raise InputError(f"{place} is a report that rubricate wrote, and not an essay. Move it away from the essays.")
    source = Extraction.decoded(data, place)
    return replace(source, text=html_text(source.text, place, skip_heading=skip_heading))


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
    return replace(source, text=html_text(markdown.renderer.render(tokens, markdown.options, {}), place))


def html_text(source: str, place: str, *, skip_heading: bool = False) -> str:
    within(source.count("<"), limits.MOST_TAGS, "tags", place)
    page: Any = _Page(place, skip_heading)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True, no_network=True)
    etree.fromstring(source.encode(errors="replace") or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise InputError(f"{place} is not a page that can be read to its end. Save it again as DOCX or PDF.")
    return str(page.close())


@dataclass(slots=True)
class _Open:
    """An element that has begun. `numerals` and `count` are those of a numbered list."""

    tag: str = ""
    hidden: bool = False
    verbatim: bool = False
    numerals: str = ""
    count: int = 0


class _Page:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self, place: str, skip_heading: bool) -> None:
        self._place = place
        self._flow = Flow(place)
        self._open = [_Open()]
        self._css: list[str] = []
        self._hidden: set[str] = set()
        self._skip_heading = skip_heading

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        within(len(self._open), _MOST_DEPTH, "elements inside each other", self._place)
        parent, style = self._open[-1], _bare(attributes.get("style", ""))
        names = ["", f"#{attributes.get('id')}", *(f".{name}" for name in attributes.get("class", "").split())]
        hidden = (
            parent.hidden
            or "hidden" in attributes
            or bool(_UNSEEN.fullmatch(tag) or _HIDING.search(style))
            or any(name in self._hidden or tag + name in self._hidden for name in names)
        )
        if tag == "h1" and self._skip_heading:
            hidden, self._skip_heading = True, False
        element = _Open(tag, hidden, parent.verbatim or tag == "pre" or "white-space:pre" in style)
        self._open.append(element)
        self._part(element)
        if tag == "ol":
            element.numerals, element.count = attributes.get("type", "1"), whole(attributes.get("start", ""), 1) - 1
        elif tag == "li" and not hidden:
            parent.count = whole(attributes.get("value", ""), parent.count + 1)
            self._flow.marker = f"{numeral(parent.count, parent.numerals)}." if parent.numerals else BULLET
        elif tag == "br" and not hidden:
            self._flow.write("\n")

    def end(self, tag: str) -> None:
        self._part(self._open.pop() if len(self._open) > 1 else self._open[0])
        if tag == "li":
            self._flow.marker = ""
        elif tag == "style":
            self._hidden |= _hidden_selectors("".join(self._css))
            self._css.clear()

    def data(self, text: str) -> None:
        element = self._open[-1]
        if element.tag == "style":
            self._css.append(text)
        elif not element.hidden:
            self._flow.write(text if element.verbatim else collapsed(text))

    def close(self) -> str:
        return self._flow.text()

    def _part(self, element: _Open) -> None:
        if not element.hidden and _BLOCK.fullmatch(element.tag):
            self._flow.end_paragraph()


def _bare(declarations: str) -> str:
    return "".join(declarations.lower().split())


def _hidden_selectors(css: str) -> set[str]:
    """The selectors that always hide: those inside a rule such as @media may not."""
    hidden: set[str] = set()
    blocks: list[str] = []
    pieces = re.split("([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", css))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            blocks.append(text.rpartition(";")[2])
        elif blocks:
            selectors = blocks.pop()
            if not blocks and _HIDING.search(_bare(text)):
                hidden |= {selector.strip() for selector in selectors.split(",")}
    return hidden - {""}
