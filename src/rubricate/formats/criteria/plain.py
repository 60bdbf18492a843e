"""Tables in plain text: CSV, cells that were copied, Markdown, and a list of criteria."""

import io
import re
from collections.abc import Iterator, Sequence

from rubricate.errors import InputError, Notify, Problem
from rubricate.formats.criteria.header import LEVEL, read_heading
from rubricate.formats.criteria.layouts import find_grids, mistaken_for_rubric
from rubricate.formats.criteria.markup import html_page
from rubricate.formats.criteria.tables import NESTED, RubricSource, SourceTable
from rubricate.formats.criteria.vocabulary import is_name, is_sentence, rank, without_worth
from rubricate.formats.delimited import DELIMITERS, read_records
from rubricate.formats.levels import parse_descriptor, parse_level
from rubricate.formats.table import Record

MOST_COLUMNS = 14
PROMPT = re.compile(r"(?:prompt|question|pregunta)\s*[:\n]\s*(.+)", re.IGNORECASE | re.DOTALL)
MARKER = re.compile(r"(?:[-*•·▪◦]|\d+[.)])\s+")
MARKDOWN_RULE = re.compile(r"^ *\|? *:?-+:? *\|[-:| ]*$", re.MULTILINE)


def delimited_page(text: str, place: str) -> RubricSource:
    """The records under the delimiter that gives the earliest header, and then the widest."""

    def rank(table: SourceTable) -> tuple[bool, int, int]:
        grid = next(iter(find_grids(table)), None)
        widths = (len(record.filled) for record in table.records)
        return (True, -len(grid.above), len(grid.headings)) if grid else (False, 0, min(widths, default=0))

    return RubricSource([max((SourceTable(place, _records(text, delimiter)) for delimiter in DELIMITERS), key=rank)])


def text_page(text: str, place: str, notify: Notify) -> RubricSource:
    text = re.sub(r"\r\n?", "\n", text)
    lines = [line for line in text.split("\n") if line.strip(" ")]
    if MARKDOWN_RULE.search(text):
        from markdown_it import MarkdownIt

        return html_page(MarkdownIt("commonmark").enable("table").render(text), place)
    if any("\t" in MARKER.sub("", line.strip(), 1) for line in lines):
        return RubricSource([SourceTable(place, _copied(text, lines, place, notify))])
    lines = [line.strip() for line in lines if line.strip()]
    if len(lines) > 1 and re.search("[,;]", lines[0] + lines[1]):
        page = delimited_page(text, place)
        is_named = any(len(grid.keys) > 1 and {"title", "id"} & set(grid.keys) for grid in find_grids(page.tables[0]))
        if is_named or mistaken_for_rubric(page.tables[0]):
            return page
    return RubricSource([table]) if (table := _cell_to_a_line(lines, place)) else RubricSource([], lines)


def outline(lines: Sequence[str], place: str, notify: Notify) -> SourceTable:
    """A criterion on each line, as in "1. Thesis (20 points): Takes a side", and perhaps its levels below."""
    rows: list[list[str]] = []
    for line in lines:
        plain = MARKER.sub("", line, 1) if MARKER.match(line) else line
        if rows and (level := _level_line(plain)):
            rows[-1][2] = f"{rows[-1][2]}{NESTED}{level}".lstrip(NESTED)
        elif (found := re.fullmatch(r"([^:]{1,60}?)(?::| [–—-])\s+(.+)", plain)) and without_worth(found[2]):
            rows.append([found[1], found[2], ""])
        elif is_name(without_worth(plain)):
            rows.append([plain.removesuffix(":"), "", ""])
        elif rows and rows[-1][0] and not any(rows[-1][1:]) and not re.match(r"\d", line):
            rows[-1][1] = plain
        else:
            rows.append(["", plain, ""])
    if rows[1:] and "rubric" in rows[0][0].casefold() and not rows[0][2]:
        del rows[0]
    if unnamed := [(n, row) for n, row in enumerate(rows, 1) if not row[0]]:
        notify(Problem("unnamed_criteria", "some lines have no name, and are numbered.", "Name them.").at(place))
    for n, row in unnamed:
        row[0] = f"Criterion {n}"
    records = (Record(n, cells) for n, cells in enumerate([["Criterion", "Description", "Levels"], *rows]))
    return SourceTable(place, list(records), line="item")


def states_points(lines: Sequence[str]) -> bool:
    """Whether paragraphs look like a rubric, and not like an essay."""
    return (
        sum(
            bool(_level_line(line)) or without_worth(line.partition(":")[0]) != line.partition(":")[0].strip()
            for line in lines
        )
        > 1
    )


def _level_line(line: str) -> str | None:
    """In the form of a cell with its points, its name and its descriptor on separate lines."""
    head, *rest = re.split(r":\s+| [–—-] (?=\D)", line, maxsplit=1)
    level = parse_level(head) or (parse_descriptor(line) if line[:1].isdigit() else None)
    if not level or (level.name and rank(level.name) is None and not re.match(r"(?i)\d|level", head)):
        return None
    return "\n".join(filter(None, (f"{level.low:g}-{level.points:g}", level.name, level.description or "".join(rest))))


def _records(text: str, delimiter: str) -> list[Record]:
    return [record for record in read_records(io.StringIO(text, newline=""), delimiter) if record.filled]


def _copied(text: str, lines: Sequence[str], place: str, notify: Notify) -> list[Record]:
    """A spreadsheet quotes a cell of several lines. A word processor and a browser do not."""
    records = _records(text, "\t")
    if any(record.fault for record in records):
        records = [Record(n, line.split("\t")) for n, line in enumerate(lines, 1)]
    elif any("\n" in cell for record in records for cell in record.cells):
        return records
    start = next(n for n, line in enumerate(lines) if "\t" in line)
    widths = {line.count("\t") + 1 for line in lines[start:]}
    joinings = (_joined(lines[start:], width) for width in range(max(widths), MOST_COLUMNS + 1))
    best = min(filter(None, joinings), key=lambda rows: sum(_runs_on(row[0]) for row in rows), default=None)
    if not best or len(best) in (1, len(lines) - start):
        return records
    cause = "it came as plain text, and the cells that have several lines were pieced together."
    notify(Problem("joined_cells", cause, "Check that each is in its place.").at(place))
    rows = [*([line] for line in lines[:start]), *best]
    return [Record(n, cells) for n, cells in enumerate(rows, 1) if "".join(cells).strip()]


def _joined(lines: Sequence[str], width: int) -> list[list[str]] | None:
    """The lines as rows of this many cells, if their tabs fall so."""
    rows: list[list[str]] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        first, *others = line.split("\t")
        if rows and len(rows[-1]) < width:
            joins = True
        else:
            joins = bool(rows) and not others and (_runs_on(first) or len(first.split()) > 3)
        if joins:
            rows[-1][-1] += f"\n{first}"
            rows[-1] += others
        elif others or _runs_on(following.partition("\t")[0]):
            rows.append([first, *others])
        else:
            rows.append([first, *[""] * (width - 1)])
        if len(rows[-1]) > width:
            return None
    return rows if len(rows[-1]) in (1, width) else None


def _runs_on(text: str) -> bool:
    """Whether it reads as the rest of a cell, and not as the name that starts a row."""
    first = text.partition("\n")[0].strip()
    is_points = (level := parse_level(first)) and not level.name
    return bool(
        first and (is_points or first[0].islower() or first[0] in "•·-*(" or is_sentence(first) or len(first) > 60)
    )


def _cell_to_a_line(lines: Sequence[str], place: str) -> SourceTable | None:
    """Google Docs, and a browser where cells hold paragraphs, copy a table's text with no sign of its columns."""
    cells = list(_with_points_joined(lines))
    keys = [read_heading(cell).key if is_name(cell) else "" for cell in cells[: 2 * MOST_COLUMNS]]
    first = next((n for n in range(min(len(keys), 6)) if keys[n : n + 2] == [LEVEL, LEVEL]), None)
    if first is None:
        return None
    names = [level.name if (level := parse_level(cell)) else cell for cell in cells[first : first + 2]]
    start = next((n for n in range(first) if keys[n] == "title"), first)
    if start == first and any(name and rank(name) is None for name in names):
        return None
    end = next((n for n in range(first, len(keys)) if not keys[n]), len(keys))
    header, body = [""] * (start == first) + cells[start:end], cells[end:]
    rows = [body[n : n + len(header)] for n in range(0, len(body), len(header))]
    if not rows or len(rows[-1]) < len(header) or any(_runs_on(row[0]) for row in rows):
        raise InputError(
            f"{place} looks like a table that has lost its columns. "
            "Copy the whole table again and paste it with its formatting, or import its file."
        )
    return SourceTable(
        place, [Record(n, row) for n, row in enumerate([*([cell] for cell in cells[:start]), header, *rows], 1)]
    )


def _with_points_joined(lines: Sequence[str]) -> Iterator[str]:
    """ "Excellent" and then "4 points" are one cell."""
    cells: list[str] = []
    for line in lines:
        if cells and (level := parse_level(line)) and not level.name and rank(cells[-1]) is not None:
            cells[-1] += f"\n{line}"
        else:
            cells.append(line)
    yield from cells
