"""Which of a workbook's cells are shown as percentages. The library that reads their values does not say."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from zipfile import ZipFile, is_zipfile

from lxml import etree

from rubricate.formats.documents.package import Element, attribute

Cell = tuple[str, int, int]  # the sheet's name, and the row and column from 0

_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*\]')
_MOST_REPEATS = 10_000


def percent_cells(path: str) -> set[Cell]:
    if not is_zipfile(path):
        return _in_xls(path)
    with ZipFile(path) as archive:
        return set(_in_ods(archive) if "content.xml" in archive.namelist() else _in_xlsx(archive))


def _in_xlsx(archive: ZipFile) -> Iterator[Cell]:
    styles = _part(archive, "xl/styles.xml")
    codes = _BUILT_IN | {own.get("numFmtId"): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/*")}
    formats = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/*"))
    percents = {str(n) for n, code in enumerate(formats) if _is_percent(code)}
    targets = {link.get("Id"): link.get("Target", "") for link in _part(archive, "xl/_rels/workbook.xml.rels")}
    for sheet in _part(archive, "xl/workbook.xml").iter("{*}sheet") if percents else ():
        target, number = targets.get(attribute(sheet, "id"), ""), 0
        for row in _part(archive, target[1:] if target.startswith("/") else f"xl/{target}").iter("{*}row"):
            number, column = int(row.get("r", number + 1)), 0
            for cell in row:
                column = _column(cell.get("r", "")) or column + 1
                if cell.get("s", "0") in percents:
                    yield sheet.get("name", ""), number - 1, column - 1


def _in_ods(archive: ZipFile) -> Iterator[Cell]:
    for sheet in _part(archive, "content.xml").iter("{*}table"):
        for row, rows in _repeated(sheet.iter("{*}table-row"), "number-rows-repeated"):
            for cell, columns in _repeated(iter(row), "number-columns-repeated"):
                if attribute(cell, "value-type") == "percentage":
                    yield from ((attribute(sheet, "name"), y, x) for y in rows for x in columns)


def _in_xls(path: str) -> set[Cell]:
    import xlrd

    with suppress(Exception):  # the library lets every kind of error through
        book = xlrd.open_workbook(path, formatting_info=True, logfile=StringIO(), ragged_rows=True)
        percents = {n for n, own in enumerate(book.xf_list) if _is_percent(book.format_map[own.format_key].format_str)}
        cells = ((sheet, y, x) for sheet in book for y in range(sheet.nrows) for x in range(sheet.row_len(y)))
        return {(sheet.name, y, x) for sheet, y, x in cells if sheet.cell_xf_index(y, x) in percents}
    return set()


def _part(archive: ZipFile, name: str) -> Element:
    data = archive.read(name) if name in archive.namelist() else b"<absent/>"
    root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, recover=True, remove_comments=True))
    return etree.Element("absent") if root is None else root


def _is_percent(code: str | None) -> bool:
    """A sign in quotation marks is only a label, and does not multiply the number."""
    return "%" in _LITERAL.sub("", code or "")


def _column(reference: str) -> int:
    return sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(reference.rstrip("0123456789"))))


def _repeated(elements: Iterator[Element], name: str) -> Iterator[tuple[Element, range]]:
    at = 0
    for element in elements:
        repeats = int(attribute(element, name, "1"))
        yield element, range(at, at + min(repeats, _MOST_REPEATS))
        at += repeats
