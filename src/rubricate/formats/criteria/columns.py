"""Settling a grid's columns: which names the criteria, which are levels, and what each level is worth."""

from collections.abc import Sequence
from dataclasses import replace

from rubricate.errors import InputError, Notify, Problem
from rubricate.formats.criteria.header import BLANK, LEVEL, REPEATED, Heading, RubricGrid
from rubricate.formats.criteria.tables import cell_at
from rubricate.formats.criteria.vocabulary import has_words, is_name, means, rank
from rubricate.formats.levels import Level, parse_level
from rubricate.formats.names import listed, quoted
from rubricate.formats.table import Record

OVERALL = "Overall"


def settled(grid: RubricGrid, notify: Notify) -> RubricGrid:
    """With a title column, and one column for each level."""
    if "rating" not in grid.keys:
        grid = _with_own_levels(_with_titles(_single_point(_unsplit(grid))))
    place, keys = grid.table.place, grid.keys
    for key in keys:
        if key not in ("", LEVEL, BLANK, *REPEATED) and keys.count(key) > 1:
            both = [heading.name for heading in grid.headings if heading.key == key]
            raise InputError(f"{place}: the columns {listed(both)} mean the same. Rename or remove one.")
    unread = [
        heading.name or f"no. {n + 1}"
        for n, heading in enumerate(grid.headings)
        if (not heading.key and heading.text) or (heading.key in ("", BLANK) and _is_worded(grid, n))
    ]
    if unread:
        fix = "If one is a level, give its points, as in 'Good (3)'."
        notify(Problem("unread_columns", f"these columns are not read: {listed(unread)}.", fix).at(place))
    return grid


def stated_level(heading: Heading) -> Level | None:
    """A header may go on to describe its level, below the name and points."""
    lines = heading.text.split("\n")
    return next(filter(None, (parse_level(" ".join(lines[:n])) for n in (2, 1, len(lines)))), None)


def levels_of(grid: RubricGrid) -> tuple[list[Level], Problem | None]:
    """The header's levels, and what to say if some have no points and are given those that their place suggests."""
    headings = [heading for heading in grid.headings if heading.key == LEVEL]
    stated = [stated_level(heading) for heading in headings]
    names = [_name(heading) for heading in headings]
    if all(stated):
        return [level for level in stated if level], None
    points = _continued(stated, names) if any(stated) else _counted(names)
    levels = [own or Level(name, score, score) for own, name, score in zip(stated, names, points, strict=True)]
    guessed = (level for level, own in zip(levels, stated, strict=True) if not own)
    given = ", ".join(
        f"{level.points:g} for {quoted(level.name)}" if level.name else f"{level.points:g}" for level in guessed
    )
    cause = f"some levels have no points, and were given these: {given}."
    return levels, Problem("unnumbered_levels", cause, "Check them.").at(grid.table.place)


def _name(heading: Heading) -> str:
    first = heading.text.partition("\n")[0]
    return first if rank(first) is not None and len(heading.name.split()) > 2 else heading.name


def _counted(names: Sequence[str]) -> list[float]:
    """From the best down, unless the names rise."""
    ranks = [found for name in names if (found := rank(name)) is not None]
    rising = bool(ranks) and (ranks[0] < ranks[-1] or (len(ranks) == 1 and (rank(names[0]) or 9) < 2))
    lowest = 0 if rank(names[0 if rising else -1]) == 0 else 1
    points = [float(n) for n in range(lowest, lowest + len(names))]
    return points if rising else points[::-1]


def _continued(stated: Sequence[Level | None], names: Sequence[str]) -> list[float]:
    known = {n: level for n, level in enumerate(stated) if level}
    points = []
    for n, name in enumerate(names):
        near, *others = sorted(known, key=lambda other: abs(other - n))
        step = (known[near].points - known[others[0]].points) / (near - others[0]) if others else -1
        start = known[near].low if (n - near) * step < 0 else known[near].points
        points.append(0 if rank(name) == 0 else max(round(start + (n - near) * step, 2), 0))
    return points


def _is_worded(grid: RubricGrid, n: int) -> bool:
    return any(has_words(cell_at(row, n)) for row in grid.rows if len(row.filled) > 1)


def _is_standard(text: str) -> bool:
    return has_words(text) and not means(text, "totals") and not means(text, "blanks")


def _unsplit(grid: RubricGrid) -> RubricGrid:
    """A level may head two columns, as when its points stand beside each descriptor."""
    groups: list[list[int]] = []
    headings, paired = grid.headings, grid.keys.count("max") > 1
    for n, heading in enumerate(headings):
        before = headings[groups[-1][0]] if groups else None
        repeats = before and heading.text and heading.text == before.text and heading.key != "title"
        follows = before and before.key == LEVEL and (heading == Heading("") or (paired and heading.key == "max"))
        if repeats or (follows and (LEVEL in grid.keys[n:] or len(groups[-2:][0]) > len(groups[-1]))):
            groups[-1].append(n)
        else:
            groups.append([n])

    def gathered(row: Record) -> Record:
        cells = ("\n".join(dict.fromkeys(filter(None, (cell_at(row, n) for n in group)))) for group in groups)
        return replace(row, cells=[*cells, *row.cells[len(headings) :]])

    return replace(grid, headings=[headings[group[0]] for group in groups], rows=list(map(gathered, grid.rows)))


def _single_point(grid: RubricGrid) -> RubricGrid:
    """The standard alone is described, in the middle. The columns beside it are for the teacher's remarks."""
    worded = [n for n in range(len(grid.headings)) if any(_is_standard(cell_at(row, n)) for row in grid.rows)]
    if len(worded) != 1 or not 0 < (at := worded[0]) < len(grid.headings) - 1:
        return grid
    left, _, right = grid.headings[at - 1 : at + 2]
    if LEVEL not in (left.key, right.key) or left.key not in ("", LEVEL) or not (left.text and right.text):
        return grid

    def titled(row: Record) -> Record:
        standard = cell_at(row, at)
        title, *rest = (part.strip() for part in standard.replace(":", "\n", 1).split("\n", 1))
        named = rest and is_name(title)
        return replace(row, cells=[title if named else standard, "", rest[0] if named else standard, ""])

    beside = [own.text for own in grid.headings[at : at + 3] if own.key == LEVEL]
    levels = [left.text, *(beside[:2] if beside[1:] else ("Meets", right.text))]
    headings = [Heading("", "title"), *(Heading(text, LEVEL) for text in levels)]
    return replace(grid, headings=headings, rows=[titled(row) if cell_at(row, at) else row for row in grid.rows])


def _with_titles(grid: RubricGrid) -> RubricGrid:
    """A table of one criterion has its name above it, or none."""
    headings, rows, keys = list(grid.headings), list(grid.rows), grid.keys
    first = next((n for n, key in enumerate(keys) if key == LEVEL), len(keys))
    if "title" not in keys and "id" not in keys and first:
        worded = [n for n in range(first) if _is_worded(grid, n)]
        for n in worded[:1] or [0]:
            headings[n] = Heading(headings[n].text, "title")
    grid = replace(grid, headings=headings)
    own_title = next((record.filled[0] for record in grid.above[-1:] if len(record.filled) == 1), grid.table.heading)
    title = own_title if 0 < len(own_title) < 80 and "rubric" not in own_title.casefold() else OVERALL
    if not first:
        headings.insert(0, Heading("", "title"))
        rows = [replace(row, cells=["" if n else title, *row.cells]) for n, row in enumerate(rows)]
    elif first == 1 and len(rows) == 1 and (not cell_at(rows[0], 0) or means(cell_at(rows[0], 0), "descriptions")):
        rows = [replace(rows[0], cells=[title, *rows[0].cells[1:]])]
    if "title" in (keys := [heading.key for heading in headings]):
        # A category's cell may be merged down beside its criteria, under one heading.
        at = keys.index("title") + 1
        if at < len(headings) and headings[at] == Heading("") and _is_worded(grid, at):
            headings[at] = Heading("", "title")
    return replace(grid, headings=headings, rows=rows)


def _with_own_levels(grid: RubricGrid) -> RubricGrid:
    """A column with an unknown name is a level if it has descriptors, unless it lies outside the numbered ones."""
    headings, keys = list(grid.headings), grid.keys
    levels = [n for n, key in enumerate(keys) if key == LEVEL]
    if len(levels) < 2 and {"description", "levels"} & set(keys):
        unsure = (Heading(own.text) if own.key == LEVEL and not stated_level(own) else own for own in headings)
        return replace(grid, headings=list(unsure))
    numbered = sum(stated_level(headings[n]) is not None for n in levels) > 1
    start, end = (levels[0], levels[-1]) if numbered else (0, len(keys))
    own = [
        n for n, key in enumerate(keys) if not key and headings[n].text and start <= n <= end and _is_worded(grid, n)
    ]
    for n in own:
        headings[n] = Heading(headings[n].text, LEVEL if len(own) + len(levels) > 1 else "description")
    return replace(grid, headings=headings)
