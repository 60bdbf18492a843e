"""A marking scheme, which has a row for each level of each criterion, as GCSE and IB schemes do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rubricate.formats.criteria.header import BLANK, LEVEL, Heading, RubricGrid, read_heading
from rubricate.formats.criteria.tables import SourceTable, cell_at
from rubricate.formats.criteria.vocabulary import has_words, is_name, means
from rubricate.formats.levels import parse_level
from rubricate.formats.table import HEADER_ROWS, Record


@dataclass(frozen=True, slots=True)
class _SchemeColumns:
    """Of the `levels`, those of names come before those of marks."""

    titles: list[int]
    levels: list[int]
    descriptor: int


@dataclass(slots=True)
class _SchemeCriterion:
    """The lines `above` it may name it. Each of its `levels` is a heading and a descriptor."""

    above: list[Record]
    rows: list[Record] = field(default_factory=list)
    levels: list[tuple[str, str]] = field(default_factory=list)


def scheme_grids(table: SourceTable) -> list[RubricGrid]:
    """A grid of one row for each criterion, if the table is a scheme."""
    for at, header in enumerate(table.records[:HEADER_ROWS]):
        rows = [row for row in table.records[at + 1 :] if row.filled != header.filled and not _is_total(row)]
        if not any(row.fault for row in rows) and (columns := _columns(header, rows)):
            criteria = _criteria(list(table.records[:at]), rows, columns)
            if _are_levels(criteria, header, columns):
                return [_grid(table, header, columns, criterion) for criterion in criteria]
    return []


def _is_total(row: Record) -> bool:
    return all(means(cell, "totals") or not has_words(cell) for cell in row.filled) and has_words("".join(row.cells))


def _columns(header: Record, rows: Sequence[Record]) -> _SchemeColumns | None:
    """Criteria are in a column where a name is repeated or left out below its first row."""
    names = [cell.strip() for cell in header.cells]
    if len(header.filled) < 2 or not any(means(name, "level_headings") for name in names):
        return None
    cells = [[cell_at(row, n) for row in rows if len(row.filled) > 1] for n in range(len(names))]
    levels = [n for n, name in enumerate(names) if means(name, "level_headings") and any(cells[n])]
    worded = [n for n, own in enumerate(cells) if n not in levels and any(map(has_words, own))]
    runs = [n for n in worded if cells[n][0] and 2 * len(set(filter(None, cells[n]))) <= len(cells[n]) + 1]
    headed = [n for n, name in enumerate(names) if read_heading(name).key == "title"]
    named = [n for n, name in enumerate(names) if means(name, "descriptions") and not (n in headed and n in runs)]
    descriptors = [n for n in named if n not in headed] or named or [n for n in worded if n not in runs]
    if not levels or len(descriptors) != 1 or not names[descriptors[0]]:
        return None
    unheaded = [n for n in runs if n < descriptors[0] and (named or not n)]
    titles = [n for n in headed if n not in descriptors] or unheaded[:1]
    if descriptors == [0] == headed and not titles:
        return None
    if not named and set(worded) - {*titles, *descriptors}:
        return None
    return _SchemeColumns(titles, sorted(levels, key=lambda n: means(names[n], "marks")), descriptors[0])


def _criteria(above: list[Record], rows: Sequence[Record], columns: _SchemeColumns) -> list[_SchemeCriterion]:
    """One starts at a new name, in its column or on a line of its own. A row with no level carries on the last."""
    criteria, names = [_SchemeCriterion(above)], dict.fromkeys(columns.titles, "")
    for row in rows:
        level, descriptor = _level([cell_at(row, n) for n in columns.levels]), cell_at(row, columns.descriptor)
        own = {n: cell for n in columns.titles if (cell := cell_at(row, n))}
        is_line = len(row.filled) == 1 and not (own or (descriptor and columns.descriptor) or level.isdigit())
        if criteria[-1].levels and (is_line or names | own != names):
            criteria.append(_SchemeCriterion([]))
        names, last = names | own, criteria[-1]
        (last.above if is_line else last.rows).append(row)
        if level and not is_line:
            last.levels.append((level, descriptor))
        elif descriptor and not is_line:
            level, start = last.levels.pop() if last.levels else ("", "")
            last.levels.append((level, f"{start}\n{descriptor}".strip()))
    criteria[0].above[:0] = [line for own in criteria[1:] if not own.levels for line in own.above]
    return [criterion for criterion in criteria if criterion.levels]


def _level(cells: Sequence[str]) -> str:
    """As a grid's header has it, from a name and marks that are in cells or on lines of their own."""
    lines = list(dict.fromkeys(line.strip("() ") if line[:1] == "(" else line for line in "\n".join(cells).split("\n")))
    marks = next((line for line in reversed(lines) if (level := parse_level(line)) and not level.name), "")
    name = " ".join(line for line in lines if line and line != marks)
    return f"{name} ({marks})" if name and marks else name or marks


def _are_levels(criteria: Sequence[_SchemeCriterion], header: Record, columns: _SchemeColumns) -> bool:
    """And not the items of a checklist, whose points add up: levels have names, or bands, or a row for no marks."""
    ladders = [[text for text, _ in criterion.levels] for criterion in criteria]
    if not all(all(ladder) and len(set(ladder)) == len(ladder) for ladder in ladders):
        return False
    if not any(sum(read_heading(text).key == LEVEL or is_name(text) for text in ladder) > 1 for ladder in ladders):
        return False
    if not all(means(header.cells[n], "marks") for n in columns.levels):
        return True
    stated = [[level for text in ladder if (level := parse_level(text))] for ladder in ladders]
    for levels in stated:
        rising = levels if levels and levels[0].points < levels[-1].points else levels[::-1]
        if len(levels) < 2 or any(below.points > above.low for below, above in pairwise(rising)):
            return False
    is_repeated = ladders.count(ladders[0]) == len(ladders) > 1 and len(ladders[0]) > 2
    is_banded = all(any(own.name or own.low < own.points or not own.low for own in levels) for levels in stated)
    return is_repeated or is_banded or means(header.cells[columns.descriptor], "descriptors")


def _grid(table: SourceTable, header: Record, columns: _SchemeColumns, criterion: _SchemeCriterion) -> RubricGrid:
    def first(n: int) -> str:
        return next(filter(None, (cell_at(row, n) for row in criterion.rows)), "")

    others = (n for n in range(len(header.cells)) if n not in (*columns.titles, *columns.levels, columns.descriptor))
    pairs = [(Heading("", "title"), first(n)) for n in columns.titles]
    pairs += [(Heading(text, LEVEL), descriptor) for text, descriptor in criterion.levels]
    for n in others:
        own = read_heading(header.cells[n])
        pairs.append((own if own.key in ("weight", "max", "kind") else Heading(own.text, BLANK), first(n)))
    row = Record(criterion.rows[0].number, [cell for _, cell in pairs])
    return RubricGrid(table, criterion.above, [heading for heading, _ in pairs], [row], is_scheme=True)
