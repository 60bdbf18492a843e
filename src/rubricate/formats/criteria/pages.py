"""A rubric from all that a file holds, with a note for whatever is left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rubricate.errors import InputError, Notify, Problem
from rubricate.formats.criteria.columns import OVERALL
from rubricate.formats.criteria.header import RubricGrid, headless
from rubricate.formats.criteria.layouts import find_grids, mistaken_for_rubric
from rubricate.formats.criteria.plain import PROMPT, outline
from rubricate.formats.criteria.row import Criterion
from rubricate.formats.criteria.rows import read_criteria
from rubricate.formats.criteria.tables import RubricSource, SourceTable
from rubricate.formats.criteria.topics import topics_of
from rubricate.formats.criteria.vocabulary import has_words
from rubricate.formats.names import quoted
from rubricate.rubric import Rubric

MOST_CRITERIA = 200
MOST_QUOTED = 5
LONGEST_TITLE = 8  # words; a line that is longer says something


def rubric_of(page: RubricSource, place: str, notify: Notify, refuse: Notify) -> Rubric:
    """A document's grids make one rubric. With no table, its paragraphs are a list of criteria.

    `refuse` takes what cannot be read. If it returns, the rest is the rubric.
    """
    tables, lines = page.tables, list(page.paragraphs)
    if not tables:
        tables = [outline([line for line in lines if not PROMPT.fullmatch(line)], place, notify)]
        lines = [line for line in lines if PROMPT.fullmatch(line)]
    if not any(grids := _grids(tables)):
        if noun := next(filter(None, map(mistaken_for_rubric, tables)), None):
            raise InputError(f"{place} looks like {noun}. Give the rubric, which lists the criteria that you mark by.")
        raise InputError(
            f"{place} has no row that heads a rubric. Name the columns 'Criterion' and 'Description', "
            "or give a column to each level, with its points in the header, as in 'Good (3)'."
        )
    if sum(len(grid.rows) for own in grids for grid in own) > MOST_CRITERIA:
        raise InputError(f"{place} has over {MOST_CRITERIA} criteria. Check that it is the right file.")
    criteria: list[Criterion] = []
    faults: list[Problem] = []
    for table, own in zip(tables, grids, strict=True):
        lines += ("\n".join(dict.fromkeys(record.filled)) for grid in own for record in grid.above)
        notes: list[Problem] = []
        found = [criterion for grid in own for criterion in read_criteria(grid, notes.append, faults.append)]
        for note in {str(note): note for note in notes}.values():
            notify(note)
        if found:
            criteria += _new(found, criteria, table, notify)
        elif tables[1:]:
            lines += filter(PROMPT.fullmatch, ("\n".join(record.filled) for record in table.records))
            cause = (
                f"Left out: {table.place}, which starts with {quoted(table.records[0].filled[0])} and has no criteria."
            )
            notify(Problem("other_tables", cause, place=table.place))
    if not criteria:
        empty = InputError(f"{place} has no criteria under its header. Give each a row.")
        raise InputError(*faults[:MOST_QUOTED]) if faults else empty
    for fault in faults:
        refuse(fault)
    prompt = next((asked[1] for line in lines if (asked := PROMPT.fullmatch(line))), None)
    _note_unread([line for line in lines if not (prompt and line.endswith(prompt))], place, notify)
    return Rubric.from_dict({"prompt": prompt, "topics": topics_of(criteria, place, notify)}, place)


def _grids(tables: Sequence[SourceTable]) -> list[list[RubricGrid]]:
    """Beside a grid, a table of grades and their meanings is a key, and one of the same width carries the grid on."""
    found = [find_grids(table) for table in tables]
    if not any(found):
        return [[grid] if (grid := headless(table)) and not mistaken_for_rubric(table) else [] for table in tables]
    if any(grids and not _is_ladder(grids) for grids in found):
        found = [[] if grids and _is_ladder(grids) else grids for grids in found]
    return list(_carried_on(tables, found))


def _is_ladder(grids: Sequence[RubricGrid]) -> bool:
    """Levels down the side, and no criteria."""
    grid, *more = grids
    if grid.table.line == "column":
        return sum(has_words(" ".join(row.filled[1:])) for row in grid.rows) < 2
    return grid.is_scheme and not more and "title" not in grid.keys


def _carried_on(tables: Sequence[SourceTable], found: Sequence[list[RubricGrid]]) -> Iterator[list[RubricGrid]]:
    last: list[RubricGrid] = []
    for table, grids in zip(tables, found, strict=True):
        headings = last[0].headings if last and not last[0].is_scheme else ()
        if not grids and (rest := headless(table)) and len(rest.headings) == len(headings) > 2:
            grids = [replace(rest, headings=headings)]
        yield (last := grids)


def _new(found: list[Criterion], earlier: Sequence[Criterion], table: SourceTable, notify: Notify) -> list[Criterion]:
    """A handout often has the rubric twice: for the student and for the teacher, or two to a page."""
    names = {criterion.name for criterion in earlier} - {OVERALL}
    if not all(criterion.name in names for criterion in found):
        return found
    notify(Problem("other_tables", f"Left out: {table.place}, which has the same criteria again.", place=table.place))
    return []


def _note_unread(lines: Sequence[str], place: str, notify: Notify) -> None:
    if long := [line for line in lines if len(line.replace("_", " ").split()) > LONGEST_TITLE]:
        more = f" and {len(long) - MOST_QUOTED} more paragraphs" if len(long) > MOST_QUOTED else ""
        cause = f"Left out: the text around the grid in {place}: {', '.join(map(quoted, long[:MOST_QUOTED]))}{more}."
        notify(Problem("other_text", cause, "If it is the question, start it with 'Prompt:'.", place))
