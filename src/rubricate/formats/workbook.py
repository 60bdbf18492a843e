"""Rows from XLSX, XLS and ODS."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rubricate.errors import InputError, Notify, Problem
from rubricate.formats.capped import capped
from rubricate.formats.cells import MOST_BYTES, MOST_CELLS, read_cells
from rubricate.formats.names import Headers, listed, quoted
from rubricate.formats.rows import Columns, Row
from rubricate.formats.table import HEADER_ROWS, HeadedTable, Record, header_rank


@dataclass(frozen=True, slots=True)
class Sheet:
    """`altered` has the row number and column index of each cell that the spreadsheet may have changed."""

    place: str
    stem: str
    records: list[Record]
    altered: list[tuple[int, int]]


def read_workbook(path: Path, columns: Headers) -> Iterator[Row]:
    """The rows of every sheet that has the columns needed. A note names each other sheet."""
    tables, faults = [], list[Problem]()
    for sheet in read_sheets(path, columns.notify):
        header = max(sheet.records[:HEADER_ROWS], key=lambda record: header_rank(record, columns))
        try:
            tables.append((sheet, header, HeadedTable(sheet.place, sheet.stem, header, sheet.records, columns)))
        except InputError as error:
            faults += error.problems
    if not tables:
        empty = f"{path} has no visible cells. Check that it is the right file."
        raise InputError(*faults) if faults else InputError(empty)
    useful = [table for *_, table in tables if _is_useful(table, columns)] or [tables[0][2]]
    faults += [
        Problem("no_score_column", "it has no score column.").at(table.place)
        for *_, table in tables
        if table not in useful
    ]
    for fault in faults:
        columns.notify(replace(fault, cause=f"Left out: {fault.cause}"))
    for sheet, header, table in tables:
        if table in useful:
            _note_altered(sheet, header, table, columns.notify)
            yield from table.rows()


def read_sheets(path: Path, notify: Notify) -> list[Sheet]:
    """The visible sheets that have anything in them."""
    too_large = InputError(
        f"{path} is too large: the limits are {MOST_CELLS:,} cells, with the blank ones between, and "
        f"{MOST_BYTES // 1_000_000} MB unpacked. Delete any stray cell far from the table, or save the sheet as CSV."
    )
    if path.stat().st_size > MOST_BYTES:
        raise too_large
    if (book := capped(too_large, read_cells, str(path.absolute()))) is None:
        raise InputError(f"{path} is damaged, has a password, or is not a workbook. Save it again as XLSX or CSV.")
    if cell := book["uncalculated"]:
        cause = f"the formula in {cell}, and perhaps others, was saved without its result, and reads as blank or 0."
        fix = "Open the file in a spreadsheet, recalculate it and save it."
        notify(Problem("uncalculated", cause, fix, facts={"cell": cell}).at(path))
    filled = [sheet for sheet in book["sheets"] if sheet["rows"]]
    if hidden := [sheet["name"] for sheet in filled if sheet["hidden"]]:
        cause = f"Left out: the hidden sheets of {path}: {listed(hidden)}."
        notify(Problem("hidden_sheets", cause, "Unhide any that should be read.", str(path), {"sheets": hidden}))
    return [
        Sheet(
            f"{path}, sheet {quoted(sheet['name'])}" if filled[1:] else str(path),
            f"{path.stem}-{sheet['name']}" if filled[1:] else path.stem,
            [Record(number, cells) for number, cells in sheet["rows"]],
            sheet["altered"],
        )
        for sheet in filled
        if not sheet["hidden"]
    ]


def _is_useful(table: HeadedTable, columns: Headers) -> bool:
    """Beside a sheet of scores there is often a class list, with the same ids."""
    if isinstance(columns, Columns) and columns.needed == "text":
        return True
    return any(columns.meaning(name) not in (None, "id", "text") for name in table.names)


def _note_altered(sheet: Sheet, header: Record, table: HeadedTable, notify: Notify) -> None:
    for name, what in (
        ("id", "is a date or a long number, and may not be what was typed. Format the column as text, and retype it"),
        ("text", "is a date, or fills its cell and may have been cut. Give a long essay as a document"),
    ):
        if rows := [str(row) for row, n in sheet.altered if table.names[n] == name and row > header.number]:
            notify(Problem("altered_cells", f"the {name} {what}.").at(f"{sheet.place}, rows {listed(rows)}"))
