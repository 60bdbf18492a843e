"""A grid's rows as criteria. Not every row is one: there are also totals, section headings and new headers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from pydantic import ValidationError

from rubricate.errors import Notify, Problem
from rubricate.formats.criteria.columns import levels_of, settled
from rubricate.formats.criteria.header import LEVEL, RubricGrid, find_grid, read_heading
from rubricate.formats.criteria.row import Criterion, read_criterion
from rubricate.formats.criteria.vocabulary import has_words, is_name, means, rank, without_worth
from rubricate.formats.levels import parse_level
from rubricate.formats.names import listed, quoted, words
from rubricate.formats.table import Record


def read_criteria(grid: RubricGrid, notify: Notify, refuse: Notify) -> list[Criterion]:
    """`refuse` takes what cannot be read."""
    if following := _next_grid(grid):
        rows = grid.rows[: len(grid.rows) - len(following.table.records)]
        return read_criteria(replace(grid, rows=rows), notify, refuse) + read_criteria(following, notify, refuse)
    grid = _one_rubric(settled(grid, notify), refuse)
    levels, guess = levels_of(grid)
    criteria = []
    for row in _criterion_rows(grid, notify):
        try:
            criteria.append(read_criterion(grid, row, levels, guess is None, notify))
        except ValueError as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
            cause = f"{cause.removeprefix('Value error, ').removesuffix('.')}."
            refuse(Problem("bad_criterion", cause).at(grid.table.at(row, _name(grid, row))))
    if guess and any(criterion.took_header_points for criterion in criteria):
        notify(guess)
    return criteria


def _name(grid: RubricGrid, row: Record) -> str:
    names = [*reversed(grid.under(row, "title")), *grid.under(row, "id")]
    return next(filter(None, names), "").partition("\n")[0]


def _next_grid(grid: RubricGrid) -> RubricGrid | None:
    """Another header further down, with other levels."""
    for at, row in enumerate(grid.rows):
        levels = [level for cell in row.filled[1:] if (level := parse_level(cell)) and is_name(cell)]
        is_titled = read_heading(row.filled[0] if row.filled else "").key == "title"
        is_named = len(levels) > 1 and all(rank(level.name) is not None for level in levels)
        following = grid.rows[at + 1 : at + 2]
        is_described = any(sum(not is_name(cell) for cell in own.filled) > 1 for own in following)
        if at and len(levels) > 1 and (is_titled or (is_named and is_described and not row.cells[0].strip())):
            return find_grid(replace(grid.table, records=grid.rows[at:]))
    return None


def _one_rubric(grid: RubricGrid, refuse: Notify) -> RubricGrid:
    names = list(dict.fromkeys(cell for row in grid.rows for cell in grid.under(row, "rubric") if cell))
    if len(names) < 2:
        return grid
    cause = f"{grid.table.place} holds several rubrics: {listed(names)}."
    refuse(Problem("several_rubrics", cause, "Keep the rows of one.", grid.table.place, {"read": names[0]}))
    return replace(grid, rows=[row for row in grid.rows if grid.under(row, "rubric")[0] in (names[0], "")])


def _criterion_rows(grid: RubricGrid, notify: Notify) -> Iterator[Record]:
    rows = _gathered(grid)
    bare = [len(set(row.filled)) == 1 and len(row.filled) != 2 and not row.fault for row in rows]
    for at, row in enumerate(rows):
        name, place = _name(grid, row) or row.filled[0], grid.table.at(row)
        if not bare[at] or grid.table.line == "item":
            yield row
            continue
        heads_others = bare[at + 1 : at + 2] == [False]
        is_marked = (name.isupper() and not all(_name(grid, other).isupper() for other in rows)) or name.endswith(":")
        is_section = heads_others and (is_marked or means(name, "sections") or (bare[0] and sum(bare) > 1))
        if is_section or row.number in grid.table.banners or not _name(grid, row) or not is_name(without_worth(name)):
            cause = f"Left out: {place}, which has only {quoted(row.filled[0])}."
            notify(Problem("bare_criterion", cause, "If that is a criterion, describe it.", place))
        else:
            cause = f"{quoted(name)} has only its name."
            notify(Problem("bare_criterion", cause, "Describe it, or remove it if it is no criterion.").at(place))
            yield row


def _gathered(grid: RubricGrid) -> list[Record]:
    """A row with no name carries on the one above, as under a merged cell. Totals and lines to fill in are dropped."""
    rows: list[Record] = []
    for row in filter(lambda row: words("".join(row.cells)), grid.rows):
        if rows and means(_name(grid, row), "level_headings") and _has_points_alone(grid, row):
            row = replace(
                row, cells=[cell if key == LEVEL else "" for key, cell in zip(grid.keys, row.cells, strict=False)]
            )
        label = _name(grid, row) or row.filled[0]
        worded = {cell for cell in row.filled if has_words(cell) and not _is_label(cell)}
        if not row.fault and not worded and (_is_label(label) or (not _name(grid, row) and len(row.filled) < 2)):
            continue
        if rows and LEVEL in grid.keys and not _name(grid, row) and not row.fault and any(grid.under(row, LEVEL)):
            pairs = zip_longest(rows[-1].cells, row.cells, fillvalue="")
            rows[-1] = replace(rows[-1], cells=[f"{above}\n{below}".strip() for above, below in pairs])
        else:
            rows.append(row)
    return rows


def _has_points_alone(grid: RubricGrid, row: Record) -> bool:
    cells = list(filter(None, grid.under(row, LEVEL)))
    return len(set(cells)) > 1 and all((level := parse_level(cell)) and not level.name for cell in cells)


def _is_label(text: str) -> bool:
    text = text.replace("_", "")
    return means(text, "totals") or means(text, "blanks")
