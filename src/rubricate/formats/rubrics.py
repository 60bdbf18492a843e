"""A rubric from any kind of file that holds one."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.files import explained, read_text
from rubricate.formats.criteria.layouts import find_grids
from rubricate.formats.criteria.markup import docx_page, html_page, odt_page
from rubricate.formats.criteria.pages import rubric_of
from rubricate.formats.criteria.plain import delimited_page, states_points, text_page
from rubricate.formats.criteria.tables import RubricSource, SourceTable
from rubricate.formats.detection import FileKind, kind_at
from rubricate.formats.documents.limits import within
from rubricate.formats.workbook import read_sheets
from rubricate.rubric import Rubric

STRUCTURED = re.compile(r"\A\s*[{\[]|^ *- id:|^(?:topics|organization) *:(?: *$| *[{\[#])", re.MULTILINE)
LARGEST_DOCUMENT = 50_000_000  # bytes


def read_rubric(path: str | PathLike[str], *, notify: Notify = warn, partly: bool = False) -> Rubric:
    """Read YAML, JSON, Canvas's rubric CSV, or a grid in a spreadsheet, a document or a web page.

    With `partly`, what cannot be read is left out with a note, for someone to put right in an editor.
    """
    path = Path(path)
    refuse = (lambda problem: notify(_left_out(problem))) if partly else _stop
    match kind := kind_at(path):
        case FileKind.OTHER_TEXT:
            return Rubric.load(path, notify)
        case _ if not path.is_file() and path.suffix.lower() not in FileKind.DELIMITED.suffixes:
            with explained(path, "read"):
                path.stat()
            return Rubric.load(path, notify)
        case FileKind.TEXT | FileKind.MARKDOWN:
            if STRUCTURED.search(text := read_text(path, notify).replace("\r\n", "\n")):
                return Rubric.load(path, notify)
            page = text_page(text, str(path), notify)
        case FileKind.DELIMITED:
            page = delimited_page(read_text(path, notify), str(path))
        case FileKind.WORKBOOK:
            page = _sheet(path, notify, refuse)
        case FileKind.DOCX | FileKind.ODT | FileKind.HTML:
            page = _document(path, kind, notify)
        case _:
            raise InputError(
                f"{path} is {kind.noun}, which cannot be read as a rubric. "
                "Give the rubric as a spreadsheet, or as a table in a DOCX or ODT document."
            )
    is_list = partly and kind in (FileKind.TEXT, FileKind.MARKDOWN) and page.paragraphs
    if not (page.tables or is_list or states_points(page.paragraphs)):
        raise InputError(f"{path} has no table, nor a list of criteria with points. Check that it is the right file.")
    return rubric_of(page, str(path), notify, refuse)


def _stop(problem: Problem) -> None:
    raise InputError(problem)


def _left_out(problem: Problem) -> Problem:
    if "read" in problem.facts:
        return replace(problem, fix=f"All but the first are left out. {problem.fix}")
    return replace(problem, cause=f"Left out: {problem.cause}")


def _document(path: Path, kind: FileKind, notify: Notify) -> RubricSource:
    if kind is FileKind.HTML:
        return html_page(read_text(path, notify), str(path))
    with explained(path, "read"):
        within(path.stat().st_size, LARGEST_DOCUMENT, "bytes", str(path))
        return (docx_page if kind is FileKind.DOCX else odt_page)(path.read_bytes(), str(path))


def _sheet(path: Path, notify: Notify, refuse: Notify) -> RubricSource:
    tables = [SourceTable(sheet.place, sheet.records) for sheet in read_sheets(path, notify)]
    first, *more = [table for table in tables if find_grids(table)] or tables[:1] or [SourceTable(str(path), [])]
    if more:
        cause = f"More than one sheet holds a rubric: {'; '.join(table.place for table in (first, *more))}."
        refuse(Problem("several_rubrics", cause, "Save the one you want alone.", str(path), {"read": first.place}))
    if others := [table.place.removeprefix(f"{path}, ") for table in tables if table not in (first, *more)]:
        cause = f"The rubric is read from {first.place}, and not from {', '.join(others)}."
        notify(Problem("other_sheets", cause, place=first.place))
    return RubricSource([first])
