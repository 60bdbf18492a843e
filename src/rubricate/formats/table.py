"""From a grid of cells to named rows, whatever kind of file held the grid."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from rubricate.errors import InputError, Problem
from rubricate.formats.guess import PROSE, familiar, find_columns
from rubricate.formats.names import Headers, distinct, quoted, words
from rubricate.formats.rows import UNREADABLE, Columns, Row
from rubricate.formats.scores import parse_number

HEADER_ROWS = 30
SAMPLE_ROWS = 200
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")
SUMMARIES = ("total", "totals", "grand total", "sum", "average", "class average", "mean", "median")
CANVAS_STUDENTS = ("student", "lastname")
CANVAS_TEST_STUDENT = ("student test", "test student")


@dataclass(frozen=True, slots=True)
class Record:
    """A row as a spreadsheet numbers it. `source` is its text in a CSV. `fault` says why its cells are not sure."""

    number: int
    cells: Sequence[str]
    source: str = ""
    fault: str | None = None

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


def header_rank(record: Record, columns: Headers) -> tuple[int, int, int, int]:
    """Highest for the first row that names the most columns that we know, or else the first with several cells."""
    cells = {cell for cell in record.filled if len(cell) < 200}
    chosen = set(map(words, columns.chosen.values())) if isinstance(columns, Columns) else set()
    known = sum(2 if columns.meaning(cell) or words(cell) in chosen else familiar(cell) for cell in cells)
    return known, 0 if known else min(len(record.filled), 2), -record.number, len(record.cells)


class HeadedTable:
    """The rows under a header. `stem` begins the id of a row that has none."""

    def __init__(self, place: str, stem: str, header: Record, records: Iterable[Record], columns: Headers) -> None:
        self.place, self._stem, self._header = place, stem, header
        self._notes: list[Problem] = []
        self._notify = columns.notify
        headers = [cell.strip() or f"column {n}" for n, cell in enumerate(header.cells, 1)]
        self._records = self._body(records)
        try:
            if isinstance(columns, Columns):
                opening = list(islice(self._records, SAMPLE_ROWS))
                self._records = chain(opening, self._records)
                sound = [record.cells for record in opening if not record.fault]
                # A question that a form asks twice must stay two candidates.
                headers = [
                    old if columns.meaning(old) else new for old, new in zip(headers, distinct(headers), strict=True)
                ]
                sample = {
                    name: [cells[n].strip() for cells in sound if n < len(cells)] for n, name in enumerate(headers)
                }
                found, notes = find_columns(sample, columns)
                self._notes += notes
                self.names = distinct(columns.names(headers, found))
            else:
                self.names = distinct(columns.names(headers))
        except InputError as error:
            raise error.at(place) from error
        self._named = {name: "" for name, cell in zip(self.names, header.cells, strict=True) if cell.strip()}

    def rows(self, records: Iterable[Record] | None = None) -> Iterator[Row]:
        """`records` takes the place of the table's own, for a reader that has checked them further."""
        for note in self._notes:
            self._notify(note.at(self.place))
        for record in self if records is None else records:
            place = f"{self.place}, row {record.number}"
            cells, fault = self._cells(record)
            if not fault and not cells.get("text") and _is_summary(record):
                cause = f"Left out: {place}, {quoted(record.filled[0])}, which sums up the others."
                self._notify(Problem("summary_row", cause, place=place))
                continue
            yield Row(
                place, f"{self._stem}-{record.number}", cells, Problem(UNREADABLE, fault).at(place) if fault else None
            )

    def __iter__(self) -> Iterator[Record]:
        return self._records

    def _body(self, records: Iterable[Record]) -> Iterator[Record]:
        heads = [words(cell) for cell in self._header.cells]
        canvas = {"id", "section"} <= set(heads) and heads[0] in CANVAS_STUDENTS
        for record in records:
            if record.number < self._header.number:
                if len(record.filled) > 1 and max(map(len, record.filled)) > 3 * PROSE:
                    self._notes.append(
                        Problem("above_header", f"row {record.number} is above the header, and is left out.")
                    )
            elif record.fault or (
                record.filled
                and record.filled != self._header.filled
                and not (canvas and _is_no_student(record, heads.index("id")))
            ):
                yield record

    def _cells(self, record: Record) -> tuple[dict[str, str], str | None]:
        if record.fault:
            kept = self._named | {"unread": record.source}
            if self.names[0] == "id" and record.cells:  # only the first cell is sure to be in its place
                kept["id"] = record.cells[0]
            return kept, record.fault
        pairs = zip_longest(self.names, record.cells[: len(self.names)], fillvalue="")
        cells = {name: cell for name, cell in pairs if cell or name in self._named}
        for name in ("id", "text"):
            if SPREADSHEET_ERROR.fullmatch(error := cells.get(name, "")):
                fault = f"{name} is the spreadsheet error {quoted(error)}. Correct the formula, or paste the value."
                return cells | {name: ""}, fault
        return cells, None


def _is_summary(record: Record) -> bool:
    label, *figures = record.filled
    return words(label) in SUMMARIES and all(parse_number(figure.removesuffix("%")) is not None for figure in figures)


def _is_no_student(record: Record, id_at: int) -> bool:
    """Canvas indents its row of points, in any language."""
    if "".join(record.cells[id_at : id_at + 1]).strip():
        return words(" ".join(record.cells[:id_at])) in CANVAS_TEST_STUDENT
    first = record.cells[0]
    if not first.strip():  # the row of "Manual Posting" or "Muted"
        return max(map(len, record.filled)) < PROSE
    return first.startswith("    ") or words(first) == "points possible"
