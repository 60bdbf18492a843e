"""Students as a teacher lists them: in an LMS's grade sheet, in a table of names, or pasted."""

import re
from collections import Counter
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
from rubricate.people import NEARLY, name_in, name_key, resemblance
from rubricate.text.document import tidy
from rubricate.workspace.records import LimitError
from rubricate.workspace.roster.members import MOODLE, MOST_STUDENTS, Members
from rubricate.workspace.storage.tables import MemberRow

OWN_IDS = "id"  # those of the teacher's own list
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
        return cls(name or id, id, [f"{OWN_IDS}:{id.casefold()}"] if id and id != name else ())


def enrol(members: Members, listings: Sequence[Listing]) -> int:
    """Add those who are not there, and say how many. The same list twice adds nobody, and two namesakes stay two."""
    members.learn_groups(own.extra.get("group", "") for own in listings if own.extra.get("lms") == MOODLE)
    present, before = Counter(name_key(row.name) for row in members if row.listed), len(list(members))
    for listing in listings:
        known = next(filter(None, map(members.known_as, listing.ids)), None)
        if known and ("lms" in listing.extra or agrees(known, listing.name)):
            if not known.listed and (known.name == known.key or resemblance(known.name, listing.name) >= NEARLY):
                known.name = listing.name or known.name  # a file's name has lost spaces and punctuation
            known.listed, known.extra = True, known.extra | dict(listing.extra)
            known.ids = list(dict.fromkeys([*known.ids, *listing.ids]))
        elif not listing.ids and present[name_key(listing.name)] > 0:
            present[name_key(listing.name)] -= 1
        else:
            members.add(listing.key or listing.name, listing.name, listing.ids, listing.extra, listed=True)
    return len(list(members)) - before


def agrees(student: MemberRow, name: str) -> bool:
    """Two classes' lists may both number their students from 1."""
    return not name or student.name == student.key or resemblance(student.name, name) > 0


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
            {"lms": lms, "sheet_id": row.id} | ({"group": row.group} if row.group else {}),
        )
        for row in rows
    ]


def listed_in(path: Path) -> list[Listing]:
    if found := in_grade_sheet(path):
        return found
    if kind_at(path) is FileKind.TEXT:
        return listed_in_text(read_text(path, ignore))
    rows = list(islice(read_table(path, Columns(None, needed="id", notify=ignore)), MOST_STUDENTS + 1))
    people = [(name_in(row.cells), cell_text(row.cells.get("id"))) for row in rows]
    return _checked([Listing.own(name or id, id) for name, id in people if name or id], str(path))


def listed_in_text(text: str) -> list[Listing]:
    """A name on each line, with any id or email address. Cells copied from a spreadsheet may have their header."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1 and (";" in lines[0] or lines[0].count(",") > 1):
        lines = lines[0].split(";" if ";" in lines[0] else ",")
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
    if rows and any(map(familiar, header := rows[0])):
        named = [dict(zip(header, row, strict=False)) for row in rows[1:]]
        rows = [
            [name_in(row), *filter(_ID.fullmatch, row.values())] if name_in(row) else [*row.values()] for row in named
        ]
    return _checked([listing for row in rows if (listing := _person(row)).name], "The list")


def _person(cells: Sequence[str]) -> Listing:
    line = _NUMBERING.sub("", " ".join(cell for cell in cells if not re.fullmatch(r"\d{1,2}", cell)))
    id = next(iter(_ID.findall(line[:1000])), "")
    return Listing.own(tidy(re.sub(r'<>|"|\(\)', "", _ID.sub("", line[:1000]))).strip(" ,;"), id)


def _checked(listings: list[Listing], place: str) -> list[Listing]:
    if len(listings) > MOST_STUDENTS:
        raise LimitError(f"{place} has over {MOST_STUDENTS:,} students. Split the class.")
    if long := next((own.name for own in listings if len(own.name) > 2 * PROSE), None):
        raise InputError(f"{place} has {quoted(long)}, which is too long for a name. Give one student on each line.")
    if not listings:
        raise InputError(f"{place} has no names. Give one student on each line.")
    return listings
