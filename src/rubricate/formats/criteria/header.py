"""Which rows are the header, and what each of its columns holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rubricate.formats.criteria.classroom import unstacked
from rubricate.formats.criteria.tables import NESTED, SourceTable, cell_at
from rubricate.formats.criteria.vocabulary import TO_CIRCLE, has_words, is_name, is_sentence, means, rank
from rubricate.formats.levels import UNNAMED, parse_descriptor, parse_level
from rubricate.formats.names import words
from rubricate.formats.table import HEADER_ROWS, Record

HEADERS = {
    "id": r"(topic )?id",
    "title": r"((assessment|grading|scoring|evaluation|success|writing|reporting) )?"
    r"(topic|criteri(on|a)|categor(y|ies)|traits?|dimensions?|skills?|aspects?|elements?|components?|domains?)"
    r"( name| title| levels?| criteria| standards for.*)?"
    r"|topics|title|name|questions?|kriterium|critères?|criterios?|categoría|aspectos?",
    "description": r"(topic |criteri(on|a) )?descriptions?|beschreibung|descripción|requirements?|expectations?"
    r"|(expected |correct )?answers?|mark(ing)? (scheme|points)",
    "min": r"min(imum)?( points| score)?",
    "max": r"max(imum)?( points| pts| score| marks?)?|(points|pts|marks)( possible| available)?|possible( points)?"
    r"|out of|point value|value|worth|puntos",
    "step": r"step",
    "scale": r"scale",
    "levels": r"levels|ratings",
    "weight": r"weight(ing|age)?( factor)?|multiplier|factor|percent(age)?|(percent )?of (the )?(grade|total)|x"
    r"|peso|ponderación",
    "manual": r"manual",
    "kind": r"kind|scored as",
    "references": r"(reference|example|model answer)s?( \d+)?",
    "misconceptions": r"misconceptions?( \d+)?",
    "feedback": r"feedback (for )?\d[\d ]*",
    "rubric": r"rubric name",
    "range": r"criteria enable range",
    "rating": r"rating name( \d+)?",
    "rating description": r"rating description( \d+)?",
    "rating points": r"rating points( \d+)?",
}
RATING = ("rating", "rating description", "rating points")
REPEATED = ("title", "references", "misconceptions", "feedback", *RATING)
LEVEL, BLANK = "level", "blank"  # a column that is filled in for each student is blank


@dataclass(frozen=True, slots=True)
class Heading:
    """`key` is one of HEADERS, LEVEL, BLANK, or empty if it is not known."""

    text: str
    key: str = ""

    @property
    def name(self) -> str:
        return " ".join(self.text.split())


@dataclass(frozen=True, slots=True)
class RubricGrid:
    """A table taken apart: the rows `above` its header, a heading for each column, and the rows under them."""

    table: SourceTable
    above: Sequence[Record]
    headings: Sequence[Heading]
    rows: Sequence[Record]
    is_scheme: bool = False

    @property
    def keys(self) -> list[str]:
        return [heading.key for heading in self.headings]

    def under(self, row: Record, key: str) -> list[str]:
        return [cell_at(row, n) for n, own in enumerate(self.keys) if own == key]


def find_grid(table: SourceTable) -> RubricGrid | None:
    """With criteria down the side, whichever way round the table has them."""
    upright = _headed(table := unstacked(table))
    sure = [own for own in upright.headings if _is_surely_level(own.text)] if upright else []
    if upright and upright.keys[0] != LEVEL and (_stated(sure) > 1 or "rating" in upright.keys):
        return upright
    side = [record.filled[0] for record in table.records if len(record.filled) > 1]
    is_headed = any(means(cell, "level_headings") for cell in side[:2])
    # Rows may be numbered or lettered, which does not make them levels.
    levels = [cell for cell in side if _is_level(cell) and (is_headed or not re.match(r"\d+[.)]|\D$", cell))]
    named = [cell for cell in levels if rank(getattr(parse_level(cell), "name", cell)) is not None]
    is_unheaded = not upright or upright.keys[0] == LEVEL
    if is_unheaded and not (is_headed or named) and sum(map(_has_own_points, table.records)) > len(side) / 2:
        return None
    ladder = levels if is_headed or is_unheaded else named
    return (_headed(table.turned()) if len(ladder) > max(1, len(side) / 3) else None) or upright


def headless(table: SourceTable) -> RubricGrid | None:
    """For rows that were copied without their header: each has a name, and then descriptors or ratings."""
    rows = [record for record in table.records if len(record.filled) > 1]
    if rows and read_heading(rows[0].filled[0]).key == "title" and any(map(_has_own_points, rows[1:2])):
        del rows[0]
    if not rows or any(record.fault for record in rows):
        return None
    width = max(len(record.cells) for record in rows)
    described = [any(map(_is_descriptor, row.filled[1:])) for row in rows]
    if not described[0] or sum(described) < len(rows) / 2:
        return None
    if not all(has_words(row.filled[1]) and has_words(cell_at(row, 0)) for row in rows):
        return None
    keys = ["levels" if all(map(_has_ratings, rows)) else "description"] if width == 2 else [LEVEL] * (width - 1)
    at = table.records.index(rows[0])
    return RubricGrid(table, table.records[:at], [Heading("", key) for key in ("title", *keys)], table.records[at:])


def read_heading(text: str) -> Heading:
    text = text.strip()
    for part in (text, text.partition("\n")[0], re.sub(r"\(.*", "", text)) if len(text) < 200 else ():
        if key := next((key for key, form in HEADERS.items() if re.fullmatch(form, words(part))), ""):
            return Heading(text, key)
    if _is_level(text):
        return Heading(text, LEVEL)
    return Heading(text, "weight" if text == "%" else BLANK if text == "#" or means(text, "blanks") else "")


def _is_level(text: str) -> bool:
    for part in (text, text.partition("\n")[0]):
        if rank(part) is not None or ((level := parse_level(part)) and not is_sentence(level.name)):
            return True
    return False


def _is_descriptor(text: str) -> bool:
    has_points = (level := parse_descriptor(text)) and level.description
    return len(text) < 1000 and bool(len(text.split()) > 2 or is_sentence(text) or has_points)


def _is_surely_level(text: str) -> bool:
    """By more than a number, which a criterion's weight also is."""
    level = parse_level(text)
    return not level or not has_words(level.name) or rank(level.name) is not None


def _has_ratings(row: Record) -> bool:
    parts = row.filled[1].split(NESTED)
    return len(parts) > 1 and all(map(parse_descriptor, parts))


def _stated(headings: Sequence[Heading]) -> int:
    return _count(heading for heading in headings if heading.key == LEVEL)


def _count(headings: Iterable[Heading]) -> int:
    """A heading that is merged across columns counts once."""
    return len({heading.text for heading in headings if heading.text})


def _headed(table: SourceTable) -> RubricGrid | None:
    records = table.records
    for at, record in enumerate(records[:HEADER_ROWS]):
        headings, rows = [read_heading(cell) for cell in record.cells], records[at + 1 :]
        for n, heading in enumerate(headings):
            if heading.key != LEVEL and any(TO_CIRCLE.fullmatch(cell_at(row, n)) for row in rows[:1]):
                headings[n] = Heading(heading.text, "levels")
        if record.fault or not _is_header(headings, rows):
            continue
        above = records[:at]
        if above and (joined := _joined(headings, above[-1])):
            headings, above = joined, above[:-1]
        elif above and len(above[-1].filled) > 1 and any(read_heading(cell).key == "title" for cell in above[-1].cells):
            headings, above = _filled(headings, above[-1]), above[:-1]
        while rows and (joined := _joined(headings, rows[0])):
            headings, rows = joined, rows[1:]
        repeats = _repeats(records, above, rows)
        footers = [row for row in rows if means(cell_at(row, 0), "level_headings")]
        if len(footers) == 1 and len(rows) > 2 and (joined := _joined(headings, footers[0])):
            headings, repeats = joined, [*repeats, footers[0].filled]
        return RubricGrid(table, above, headings, [row for row in rows if row.filled not in repeats])
    return None


def _repeats(records: Sequence[Record], above: Sequence[Record], rows: Sequence[Record]) -> list[list[str]]:
    """The header's own rows, which a long table has again on each page."""
    return [record.filled for record in records[len(above) : len(records) - len(rows)]]


def _is_header(headings: Sequence[Heading], rows: Sequence[Record]) -> bool:
    keys = [heading.key for heading in headings]
    named, stated = "title" in keys or "id" in keys, _stated(headings)
    if named and {"description", "rating", "levels"} & set(keys):
        return True
    if stated > 1 and named:
        return True
    if stated > 1:
        cells = [cell for row in rows for cell in row.filled[1:]]
        is_score_sheet = re.search(r"\d", "".join(cells)) and not any(map(has_words, cells)) and keys[0] in ("", BLANK)
        is_criterion = not keys[0] and all(map(_has_own_points, (Record(0, [own.text for own in headings]), *rows[:1])))
        is_mostly_levels = _count(headings) <= 2 * stated
        is_prose = any(is_sentence(heading.text) and heading.key != LEVEL for heading in headings)
        is_body = is_prose or (headings[0].text and (is_score_sheet or is_criterion))
        return bool(rows) and is_mostly_levels and not is_body
    if not rows or "id" in keys or _is_more_header(rows[0]) or any(is_sentence(own.text) for own in headings):
        return False
    if {"max", "weight"} & set(keys) and (named or (keys[0] in ("", "description") and has_words(cell_at(rows[0], 0)))):
        return True
    # Levels with names of the teacher's own have descriptors under them.
    own = [n for n, heading in enumerate(headings) if heading.key in ("", LEVEL) and is_name(heading.text)]
    cells = [cell_at(row, n) for row in rows for n in own]
    return (named or not headings[0].text) and _count(headings[n] for n in own) > 1 and any(map(_is_descriptor, cells))


def _has_own_points(row: Record) -> bool:
    cells = row.filled[1:]
    return len(cells) > 1 and all((found := parse_descriptor(cell)) and found.description for cell in cells)


def _is_more_header(row: Record) -> bool:
    return not cell_at(row, 0) and sum(map(_is_level, row.filled)) > 1


def _joined(headings: Sequence[Heading], record: Record) -> list[Heading] | None:
    """The headings, if `record` is another row of the header: the levels' points, or else their names."""
    levels = [n for n, heading in enumerate(headings) if heading.key in (LEVEL, "") and heading.text and n]
    levels += [0] * (headings[0].key == LEVEL)
    cells = [cell for n in levels if (cell := cell_at(record, n))]
    labels = [cell_at(record, n) for n in range(min(levels, default=0))]
    if len(set(cells)) < max(2, len(levels) - 1) or any("__" in cell for cell in cells):
        return None
    if not all(not label or means(label, "level_headings") or read_heading(label).key == "title" for label in labels):
        return None
    stated = [parse_level(headings[n].text) for n in levels]
    has_points = any(level and not level.name for level in stated) or any("\n" in headings[n].text for n in levels)
    if all((level := parse_level(cell)) and not level.name for cell in cells) and not has_points:
        form = "{0}\n({1})"
    elif all(map(is_name, cells)) and all(
        level and words(level.name).partition(" ")[0] in ("", *UNNAMED) for level in stated
    ):
        form = "{1}\n{0}"
    else:
        return None
    joined = _filled(headings, record)
    for n in levels:
        if cell := cell_at(record, n):
            own = re.sub(r"(?i)^level ", "", headings[n].text) if form.startswith("{1}") else headings[n].text
            joined[n] = Heading(form.format(own, cell.strip("()")), LEVEL)
    return joined


def _filled(headings: Sequence[Heading], record: Record) -> list[Heading]:
    """A heading that is merged down over two rows stands in only one of them."""
    wide = [*headings, *[Heading("")] * (len(record.cells) - len(headings))]
    others = (read_heading(cell_at(record, n)) for n in range(len(wide)))
    return [own if own.text or other.key == LEVEL else other for own, other in zip(wide, others, strict=True)]
