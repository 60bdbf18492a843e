"""A rubric from any kind of file that holds one."""

import io
import re
from os import PathLike
from pathlib import Path

from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.files import read_text
from rubricate.formats.criteria import is_header, read_topics
from rubricate.formats.delimited import DELIMITERS, read_records
from rubricate.formats.table import HEADER_ROWS, Record
from rubricate.formats.workbook import is_workbook, read_sheets
from rubricate.rubric import Rubric

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
PROMPT = re.compile(r"(?:prompt|question)\s*[:\n]\s*(.+)", re.IGNORECASE | re.DOTALL)


def read_rubric(path: str | PathLike[str], *, notify: Notify = warn) -> Rubric:
    """Read YAML, JSON, a spreadsheet with a row for each topic, or Canvas's rubric CSV."""
    path = Path(path)
    if path.suffix.lower() not in SPREADSHEETS:
        return Rubric.load(path, notify)
    sheets = (
        {sheet.place: sheet.records for sheet in read_sheets(path, notify)}
        if is_workbook(path)
        else {str(path): _csv(path, notify)}
    )
    headers = {place: at for place, records in sheets.items() if (at := _header_at(records)) is not None}
    if not headers:
        raise InputError(
            f"{path} has no row that heads a rubric. Name the columns 'Criterion' and 'Description', "
            "or give a column to each level, with its points in the header, as in 'Good (3)'."
        )
    if len(headers) > 1:
        raise InputError(f"More than one sheet holds a rubric: {'; '.join(headers)}. Save the one you want alone.")
    [(place, at)] = headers.items()
    if others := [other.removeprefix(f"{path}, ") for other in sheets if other != place]:
        notify(
            Problem("other_sheets", f"The rubric is read from {place}, and not from {', '.join(others)}.", place=place)
        )
    records = sheets[place]
    prompts = (PROMPT.fullmatch("\n".join(record.filled)) for record in records[:at])
    prompt = next((found[1] for found in prompts if found), None)
    return Rubric.from_dict({"prompt": prompt, "topics": read_topics(place, records, at, notify)}, place)


def _csv(path: Path, notify: Notify) -> list[Record]:
    """The records under the delimiter that gives the earliest header, and then the widest."""
    lines = io.StringIO(read_text(path, notify), newline="").readlines()

    def rank(records: list[Record]) -> tuple[int, int]:
        at = _header_at(records)
        return (-len(lines), 0) if at is None else (-records[at].number, len(records[at].cells))

    tables = ([record for record in read_records(lines, delimiter) if record.filled] for delimiter in DELIMITERS)
    return max(tables, key=rank)


def _header_at(records: list[Record]) -> int | None:
    return next((at for at, record in enumerate(records[:HEADER_ROWS]) if is_header(record)), None)
