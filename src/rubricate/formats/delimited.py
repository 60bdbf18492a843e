"""Rows from CSV and TSV, as people and spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path

from rubricate.files import LONGEST_TEXT, read_lines
from rubricate.formats.names import Headers, quoted
from rubricate.formats.rows import Row
from rubricate.formats.scores import parse_number
from rubricate.formats.table import HEADER_ROWS, HeadedTable, Record, header_rank

DELIMITERS = "\t,;"  # the tab wins a tie, so that a file of one column keeps its commas
MOST_STRAY_LINES = 1000
BAD_QUOTES = (
    "a quotation mark is not closed, or has text after it. "
    "Put the whole cell in quotation marks, and double those inside it."
)


def read_delimited(path: Path, columns: Headers) -> Iterator[Row]:
    lines = read_lines(path, columns.notify)
    opening = list(islice(lines, HEADER_ROWS))
    candidates = [
        (record, delimiter)
        for delimiter in DELIMITERS
        for record in read_records(opening, delimiter)
        if not record.fault and record.source.strip(DELIMITERS + " ")
    ]
    header, delimiter = max(candidates, key=lambda pair: header_rank(pair[0], columns), default=(Record(0, []), ","))
    spaced = len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])
    records = read_records(chain(opening, lines), delimiter, header, spaced)
    table = HeadedTable(str(path), path.stem, header, (r for r in records if r.number != header.number), columns)
    text_at = table.names.index("text") if "text" in table.names and delimiter != "\t" and not spaced else None
    yield from table.rows(_checked(record, len(header.cells), text_at, delimiter) for record in table)


def read_records(
    lines: Iterable[str], delimiter: str, header: Record | None = None, spaced: bool = False
) -> Iterator[Record]:
    """Bad quoting costs one record, which ends at the next line that looks like a row under `header`."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_TEXT))
    unread, numbers = iter(lines), count(1)
    taken: list[str] = []
    again: deque[str] = deque()

    def take() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, ""):
            taken.append(line)
            yield line

    def source() -> str:
        text = "".join(taken).rstrip("\r\n")
        taken.clear()
        return text

    while True:
        try:
            for cells in csv.reader(take(), delimiter=delimiter, skipinitialspace=spaced, strict=True):
                yield Record(next(numbers), cells, source())
            return
        except csv.Error:
            number, fault = next(numbers), BAD_QUOTES
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            if header and number > header.number and len(header.cells) > 1:
                for line in islice(take(), MOST_STRAY_LINES):
                    if _starts_row(line, delimiter, len(header.cells), spaced):
                        again.appendleft(taken.pop())
                        break
            if "".join(taken[1:]).strip():
                fault += f" The row was taken to end with {quoted(''.join(taken).strip()[-40:])}."
            first = taken[0].partition(delimiter)[0].strip('" \r\n')
            yield Record(number, [first], source(), fault)


def _starts_row(line: str, delimiter: str, width: int, spaced: bool) -> bool:
    """In prose, a space follows each comma."""
    cells = next(csv.reader([line], delimiter=delimiter), [])
    if len(cells) < 2:
        return line.startswith('"') and bool(line.strip('"\r\n'))
    whole = len(cells) >= width or line.count('"') % 2 == 1
    return whole and '"' not in cells[0] and (spaced or not cells[1].startswith(" "))


def _checked(record: Record, width: int, text_at: int | None, delimiter: str) -> Record:
    """Gives a fault to a record in which an unquoted delimiter has cut a cell in two."""
    fix = f"Put quotation marks around text that has {delimiter!r} in it."
    if "".join(record.cells[width:]).strip():
        return replace(record, fault=f"it has more cells than the header. {fix}")
    if text_at is not None and text_at + 1 < len(record.cells):
        text, following = record.cells[text_at : text_at + 2]
        runs_on = following.startswith(" ") and following.strip() and parse_number(following) is None
        if runs_on and text and not text.endswith((".", "!", "?")) and text + delimiter + following in record.source:
            return replace(record, fault=f"the essay seems to run on into the next column. {fix}")
    return record
