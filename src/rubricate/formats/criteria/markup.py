"""The tables in DOCX, ODT and HTML, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from lxml import etree

from rubricate.errors import InputError
from rubricate.formats.criteria.tables import NESTED, RubricSource, SourceTable
from rubricate.formats.criteria.vocabulary import is_sentence
from rubricate.formats.documents import limits
from rubricate.formats.documents.extraction import collapsed, whole
from rubricate.formats.documents.package import Element, Package, attribute, tag
from rubricate.formats.table import Record

MOST_COLUMNS, MOST_ROWS = 100, 1000
TABLES, ROWS, CELLS = ("tbl", "table"), ("tr", "table-row"), ("tc", "td", "th", "table-cell")
_BREAKS = re.compile(r"p|h[1-6]?|div|li|d[dt]|br|cr|line-break|caption|blockquote|section")
_CHARACTERS = {"tab": " ", "s": " ", "noBreakHyphen": "-"}
_UNSEEN = {"del", "moveFrom", "instrText", "pPr", "rPr", "sdtPr", "Fallback", "tracked-changes", "annotation", "note"}
_UNSEEN |= {"covered-table-cell", "desc", "binary-data", "head", "title", "style", "script", "template", "xml"}
_UNSEEN |= {"button", "select", "textarea", "posOffset", "align", "pctWidth", "pctHeight"}
_HIDDEN = re.compile(r"(?i)display: ?none|visibility: ?hidden|mso-list: ?ignore")
_NO_HEADING = re.compile(r"[a-z•]|(?i:max(imum)?|total)\b|\W*\d+ \w+\W*$|(\S+ ){3,}\S+:$|.*__")
_FOR_SCREEN_READERS = re.compile(r"screenreader-only|sr-only|visually-hidden|accesshide")


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    across: int
    down: int


def docx_page(data: bytes, place: str) -> RubricSource:
    package = Package(data, place)
    links = package.part("_rels/.rels")
    main = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
    if (body := package.part(next(main, "word/document.xml").lstrip("/")).find("{*}body")) is None:
        raise package.damaged()
    return _page(body, place)


def odt_page(data: bytes, place: str) -> RubricSource:
    package = Package(data, place)
    if (body := package.part("content.xml").find("{*}body/{*}text")) is None:
        raise package.damaged()
    return _page(body, place)


def html_page(source: str, place: str) -> RubricSource:
    limits.within(source.count("<"), limits.MOST_TAGS, "tags", place)
    # A selection that starts inside a table is copied without the table's own tag.
    if re.search(r"(?i)<tr\b", source) and not re.search(r"(?i)<table\b", source):
        source = f"<table>{source}</table>"
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<html>{source}".encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise InputError(f"{place} is not a page that can be read to its end. Copy the table alone, and paste it.")
    return _page(root, place)


def _page(body: Element, place: str) -> RubricSource:
    grids: list[tuple[str, list[list[_Cell]]]] = []
    paragraphs: list[str] = []
    pieces: list[str] = []
    for piece in chain(_flow(body), [None]):
        if isinstance(piece, str):
            pieces.append(piece)
            continue
        paragraphs += (above := _tidied(pieces).splitlines())
        pieces = []
        if piece is not None:
            limits.within(len(rows := list(_within(piece, ROWS))), MOST_ROWS, "rows in a table", place)
            grids.append((_heading(above), [list(_cells(row)) for row in rows]))
    names = (f"{place}, table {n}" if grids[1:] else place for n in range(1, len(grids) + 1))
    tables = (_table(name, *grid) for name, grid in zip(names, grids, strict=True))
    return RubricSource([table for table in tables if table.records], paragraphs)


def _heading(above: list[str]) -> str:
    """The nearest line that reads as one. A scheme may put the top mark and its aims between that and the table."""
    short = (line for line in reversed(above) if len(line.split()) <= 8 and not is_sentence(line))
    return next((line for line in short if not _NO_HEADING.match(line)), "")


def _flow(element: Element) -> Iterator[str | Element]:
    """Its text, with each table in its place."""
    yield collapsed(element.text)
    for child in element:
        name = tag(child)
        if _is_unseen(child):
            pass
        elif name in TABLES and not _is_frame(child):
            yield from (piece for caption in child.iterfind("caption") for piece in _flow(caption))
            yield child
        else:
            edge = "\n" if _BREAKS.fullmatch(name) or name in CELLS else _CHARACTERS.get(name, "")
            yield edge
            yield from _flow(child)
            yield edge
        yield collapsed(child.tail)


def _is_unseen(element: Element) -> bool:
    return bool(
        tag(element) in _UNSEEN
        or element.get("hidden") is not None
        or _HIDDEN.search(element.get("style", ""))
        or _FOR_SCREEN_READERS.search(element.get("class", ""))
        or element.find("{*}trPr/{*}del") is not None
        or any(attribute(mark, "val", "1") in ("1", "true") for mark in element.iterfind("{*}rPr/{*}vanish"))
    )


def _is_frame(table: Element) -> bool:
    """A table that only lays out a page around another. Canvas and Moodle put one row of ratings inside a cell."""
    inner = (found for cell in _within(table, CELLS) for found in _within(cell, TABLES))
    return any(sum(len(list(_within(row, CELLS))) > 1 for row in _within(one, ROWS)) > 1 for one in inner)


def _within(element: Element, names: tuple[str, ...]) -> Iterator[Element]:
    for child in element:
        if not _is_unseen(child):
            yield from [child] if tag(child) in names else _within(child, names)


def _cells(row: Element) -> Iterator[_Cell]:
    if skipped := whole(attribute(row.find("{*}trPr/{*}gridBefore"), "val"), 0):
        yield _Cell("", min(skipped, MOST_COLUMNS), 1)
    for cell in _within(row, CELLS):
        spans = (attribute(cell, "colspan"), attribute(cell, "number-columns-spanned"))
        across = whole("".join(spans) or attribute(cell.find("{*}tcPr/{*}gridSpan"), "val"), 1)
        down = whole(attribute(cell, "rowspan") or attribute(cell, "number-rows-spanned"), 1)
        repeats = min(whole(attribute(cell, "number-columns-repeated"), 1), MOST_COLUMNS)
        yield from [_Cell(_text(cell), min(max(across, 1), MOST_COLUMNS), down)] * repeats


def _text(cell: Element) -> str:
    return _tidied(
        [
            piece if isinstance(piece, str) else NESTED.join(["", *map(_text, _within(piece, CELLS)), ""])
            for piece in _flow(cell)
        ]
    )


def _tidied(pieces: list[str]) -> str:
    parts = re.sub("[\xad\u200b\ufeff]", "", "".join(pieces)).split(NESTED)
    lines = ([" ".join(line.split()) for line in part.split("\n")] for part in parts)
    return NESTED.join(filter(None, ("\n".join(filter(None, own)) for own in lines)))


def _table(place: str, heading: str, rows: list[list[_Cell]]) -> SourceTable:
    """A cell merged across is repeated in each of its columns. One merged down is blank below its first row."""
    # Where a border was dragged in one row, Word has extra columns that no reader sees.
    counts = {len(row) for row in rows if len(row) > 1}
    even = len(counts) == 1 and all(cell.down == 1 for row in rows for cell in row)
    covered: dict[int, int] = {}  # by column, the last row that a cell from above reaches
    records, banners = [], set()
    for number, row in enumerate(rows, 1):
        texts: list[str] = []
        for cell in row[:MOST_COLUMNS]:
            while covered.get(len(texts), 0) >= number:
                texts.append("")
            for _ in range(1 if even or len(row) == 1 or len(texts) > MOST_COLUMNS else cell.across):
                covered[len(texts)] = number + cell.down - 1
                texts.append(cell.text)
        if len(texts) == 1 and row[0].across > 1:
            banners.add(number)
        records.append(Record(number, texts))
    return SourceTable(place, [record for record in records if record.filled], heading, frozenset(banners))
