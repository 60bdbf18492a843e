"""A workbook's cells as text. The library fills in the whole rectangle of a sheet, so this runs in a capped process."""

import re
import zipfile
import zlib
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

MOST_CELLS = 5_000_000
MOST_BYTES = 200_000_000  # of the file, of its parts unpacked, and of its cells' text
FORMULA = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v>(0?)</v>)?</c>')


def read_cells(path: str) -> dict[str, Any] | None:
    """None if it is not a workbook that can be read."""
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    from rubricate.formats.percents import percent_cells

    sheets: list[dict[str, Any]] = []
    cells = characters = 0
    try:
        uncalculated = _inspect(path) if zipfile.is_zipfile(path) else None
        with Path(path).open("rb") as file:  # given a path, the library would trust its suffix
            book = load_workbook(file)
        percents = percent_cells(path)
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            top, left = sheet.start or (0, 0)
            if (cells := cells + sheet.height * sheet.width) > MOST_CELLS:
                raise MemoryError
            rows, altered = [], []
            values: list[list[Any]] = sheet.to_python(preserve_errors=True)
            for number, row in enumerate(values, top + 1):
                texts = [_text(cell, (about.name, number - 1, n) in percents) for n, cell in enumerate(row, left)]
                if any(texts):
                    rows.append((number, texts))
                    altered += [(number, n) for n, cell in enumerate(row) if _is_altered(cell)]
                    if (characters := characters + sum(map(len, texts))) > MOST_BYTES:
                        raise MemoryError
            hidden = about.visible != SheetVisibleEnum.Visible
            sheets.append({"name": about.name, "hidden": hidden, "rows": rows, "altered": altered})
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        if "limit exceeded" in str(error):  # the library's own, far higher, limit on cells
            raise MemoryError from error
        return None
    return {"sheets": sheets, "uncalculated": uncalculated}


def _inspect(path: str) -> str | None:
    """The first formula with no saved result. Programs that cannot calculate leave none, or 0 and a request to."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:
            raise MemoryError
        names = archive.namelist()
        stale = "xl/workbook.xml" in names and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        for name in names:
            for formula in FORMULA.finditer(archive.read(name)) if name.startswith("xl/worksheets/") else ():
                if stale or not formula[2]:
                    return formula[1].decode()
    return None


def _text(cell: object, percent: bool) -> str:
    if percent and isinstance(cell, int | float) and not isinstance(cell, bool):
        return f"{100 * cell:.13g}%"
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"  # a spreadsheet shows 15 digits
    return str(getattr(cell, "value", cell))  # an error has a value, such as #REF!


def _is_altered(cell: object) -> bool:
    """Whether the spreadsheet may have changed what was typed: into a date, or by keeping only so much of it."""
    if isinstance(cell, str):
        return len(cell) == 32_767
    return abs(cell) >= 1e15 if isinstance(cell, int | float) else isinstance(cell, date | time | timedelta)
