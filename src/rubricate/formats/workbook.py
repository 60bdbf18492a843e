"""Rows from XLSX, XLS and ODS."""

from collections.abc import Iterator
from pathlib import Path

from rubricate.formats.headers import Headers
from rubricate.formats.rows import Row, cell_text


def read_workbook(path: Path, columns: Headers) -> Iterator[Row]:
    from python_calamine import load_workbook

    header, *rows = load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    names = columns.names(map(cell_text, header))
    for number, cells in enumerate(rows, 2):
        yield Row.of(path, "row", number, dict(zip(names, map(cell_text, cells), strict=True)))
