"""Students as a teacher lists them: in an LMS's grade sheet, in a table of names, or pasted."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from rubricate.errors import InputError, ignore
from rubricate.exports.reading import students_in
from rubricate.files import read_text
from rubricate.formats.detection import FileKind, kind_at
from rubricate.formats.guess import PROSE, familiar
from rubricate.formats.names import quoted
from rubricate.formats.readers import read_table
from rubricate.formats.rows import Columns, cell_text
from rubricate.people import may_be, name_in, name_key
from rubricate.text.document import tidy
from rubricate.workspace.records import LimitError
from rubricate.workspace.roster.members import MOODLE, MOST_STUDENTS, OWN_IDS, Members
from rubricate.workspace.storage.tables import MemberRow

TITLE_LINES = 3
_NUMBERING = re.compile(r"^\s*(?:\d{1,3}[.)]\s|[-•*]\s)")
_ID = re.compile(r"[^\s,;<>()]+@[^\s,;<>()]+|(?<![^\s,;(])[^\s,;()]*\d{3}[^\s,;()]*")


@dataclass(frozen=True, slots=True)
class Listing:
    name: str
    key: str = ""
    ids: Sequence[str] = ()
    extra: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def own(cls, name: str, id: str) -> "Listing":
        return cls(name, id, [f"{OWN_IDS}:{id.casefold()}"] if id and id != name else ())


def enrol(members: Members, listings: Sequence[Listing]) -> int:
    """Add those who are not there, and say how many. The same list twice adds nobody, and two namesakes stay two."""
    members.learn_groups(own.extra.get("group", "") for own in listings if own.extra.get("lms") == MOODLE)
    present, before = defaultdict[str, list[MemberRow]](list), len(list(members))
    for row in members:
        for key in set(map(name_key, [row.name, *row.aliases])) if row.listed else ():
            present[key].append(row)
    for listing in listings:
        if known := next(filter(None, (members.known_as(id, listing.name) for id in listing.ids)), None):
            if known.name == known.key or (not known.listed and may_be(known.name, listing.name)):
                known.name = listing.name or known.name  # a file's name has lost spaces and punctuation
            known.listed, known.extra = True, known.extra | dict(listing.extra)
            known.ids = list(dict.fromkeys([*known.ids, *listing.ids]))
        elif not listing.ids and present[name_key(listing.name)]:
            present[name_key(listing.name)].pop()
        else:
            members.add(listing.key or listing.name, listing.name, listing.ids, listing.extra, listed=True)
    return len(list(members)) - before


def for_another_assignment(student: MemberRow) -> Listing:
    """Moodle numbers its students afresh for each assignment."""
    ids = [id for id in student.ids if not id.startswith(f"{MOODLE}:")]
    lasting = {} if student.extra.get("lms") == MOODLE else student.extra
    return Listing(student.name, student.key if ids and (lasting or not student.extra) else "", ids, lasting)


def in_grade_sheet(path: Path) -> list[Listing]:
    """Nobody, unless it is an LMS's."""
    lms, rows = students_in(path) or ("", [])
    return [
        Listing(
            row.name,
            row.id,
            [f"{lms}-sheet:{row.id}" if lms == "brightspace" else f"{lms}:{row.id}"],
            {"lms": lms}
            | ({} if lms == MOODLE else {"sheet_id": row.id})
            | ({"group": row.group} if row.group else {}),
        )
        for row in rows
    ]


def listed_in(path: Path) -> list[Listing]:
    if found := in_grade_sheet(path):
        return found
    if (kind := kind_at(path)) is not FileKind.TEXT:
        try:
            rows = list(islice(read_table(path, Columns(None, needed="id", notify=ignore)), MOST_STUDENTS + 1))
        except InputError as error:
            if error.problems[0].kind != "no_column":
                raise
            if kind is not FileKind.DELIMITED:
                raise InputError(
                    f"{path} has no column of names. Give it the header 'Name', or paste the names."
                ) from error
        else:
            people = [(name_in(row.cells), cell_text(row.cells.get("id"))) for row in rows]
            return _listings([(name or id, id) for name, id in people if name or id], str(path))
    return listed_in_text(read_text(path, ignore))


def listed_in_text(text: str) -> list[Listing]:
    """A name on each line, with any id or email address. Rows from a spreadsheet may have their header."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and (";" in lines[0] or lines[0].count(",") > 1):
        lines = lines[0].split(";" if ";" in lines[0] else ",")
    rows = _under_header(lines) or [[cell.strip() for cell in line.split("\t")] for line in lines]
    return _listings([(name or id, id) for name, id in map(_person, rows) if name or id], "The list")


def _under_header(lines: Sequence[str]) -> list[list[str]]:
    for n, line in enumerate(lines[:TITLE_LINES]):
        delimiter = max("\t,;", key=line.count)
        header, *rows = (
            [cell.strip() for cell in row] for row in csv.reader((own[:2000] for own in lines[n:]), delimiter=delimiter)
        )
        if any(map(familiar, header)):
            named = [dict(zip(header, row, strict=False)) for row in rows]
            return [
                [name, *filter(_ID.fullmatch, row.values())] if (name := name_in(row)) else [*row.values()]
                for row in named
            ]
    return []


def _person(cells: Sequence[str]) -> tuple[str, str]:
    line = _NUMBERING.sub("", " ".join(cell for cell in cells if not re.fullmatch(r"\d{1,2}", cell)))[:1000]
    name = re.sub(r'<>|"|\(\)', "", _ID.sub("", line)).replace(",", ", ")
    return tidy(name).strip(" ,;"), next(iter(_ID.findall(line)), "")


def _listings(people: Sequence[tuple[str, str]], place: str) -> list[Listing]:
    """From names and ids. What several share, such as a class's code or a family's address, is no id."""
    if len(people) > MOST_STUDENTS:
        raise LimitError(f"{place} has over {MOST_STUDENTS:,} students. Split the class.")
    if long := next((name for name, _ in people if len(name) > 2 * PROSE), None):
        raise InputError(f"{place} has {quoted(long)}, which is too long for a name. Give one student on each line.")
    if not people:
        raise InputError(f"{place} has no names. Give one student on each line.")
    uses = Counter(id for _, id in set(people))
    return [Listing.own(name, id if uses[id] == 1 else "") for name, id in people]
