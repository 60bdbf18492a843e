"""Rows from CSV and TSV, as people and spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path

from rubricate.errors import InputError
from rubricate.files import LONGEST_TEXT, read_lines
from rubricate.formats.headers import Headers
from rubricate.formats.names import distinct
from rubricate.formats.rows import Row

DELIMITERS = "\t,;"  # the tab wins a tie, so that a file of one column keeps its commas
HEADER_LINES = 30
BAD_QUOTES = (
    "a quotation mark is not closed, or has text after it. "
    "Put the whole cell in quotation marks, and double those inside it."
)


def read_delimited(path: Path, columns: Headers) -> Iterator[Row]:
    """Rows are numbered as a spreadsheet shows them."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_TEXT))
    lines = read_lines(path)
    opening = list(islice(lines, HEADER_LINES))
    delimiter, header_row, header_end, header = _find_header(opening, columns)
    try:
        names = distinct(columns.names(cell.strip() or f"column {n}" for n, cell in enumerate(header, 1)))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    unnamed = {name for name, cell in zip(names, header, strict=True) if not cell.strip()}
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    too_wide = f"it has more cells than the header. Put quotation marks around text that has {delimiter!r} in it."

    records = _records(chain(opening[header_end:], lines), delimiter, spaced)
    for number, (cells, source) in enumerate(records, header_row + 1):
        if cells is None or "".join(cells[len(names) :]).strip():
            kept = dict.fromkeys((name for name in names if name not in unnamed), "") | {"unread": source}
            if names[0] == "id":  # only the first cell is sure to be in its place
                kept["id"] = source.partition(delimiter)[0].strip('" ')
            yield Row.of(path, "row", number, kept, BAD_QUOTES if cells is None else too_wide)
        elif "".join(cells).strip() and cells != header:
            pairs = zip_longest(names, cells[: len(names)], fillvalue="")
            yield Row.of(path, "row", number, {name: cell for name, cell in pairs if cell or name not in unnamed})


def _find_header(lines: list[str], columns: Headers) -> tuple[str, int, int, list[str]]:
    """The delimiter, row number, last line and cells of the first row that names the most columns that we know."""
    candidates = []
    for delimiter in DELIMITERS:
        reader = csv.reader(lines, delimiter=delimiter)
        with suppress(csv.Error):  # an overlong cell is not a header
            for number, cells in enumerate(reader, 1):
                if any(cell.strip(DELIMITERS + " ") for cell in cells):
                    known = {columns.meaning(cell) for cell in cells if len(cell) < 200} - {None}
                    candidates.append(((len(known), -number, len(cells)), (delimiter, number, reader.line_num, cells)))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else (",", 0, 0, [])


def _records(lines: Iterator[str], delimiter: str, spaced: bool) -> Iterator[tuple[list[str] | None, str]]:
    """Each record's cells and source. Bad quoting gives None, and costs one line: those it ran into are read again."""
    taken: list[str] = []
    again: deque[str] = deque()

    def take() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(take(), delimiter=delimiter, skipinitialspace=spaced, strict=True):
                yield cells, "".join(taken).rstrip("\r\n")
                taken.clear()
            return
        except csv.Error:
            yield None, taken[0].rstrip("\r\n")
            again.extendleft(reversed(taken[1:]))
            taken.clear()
