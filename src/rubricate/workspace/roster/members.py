"""Who is who. An id from an LMS or from the teacher's list is sure. A name is only ever a question for the teacher."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from rubricate.people import NEARLY, PARTLY, SAME, WITHIN, Directory, name_parts
from rubricate.report.authors import plain_id
from rubricate.workspace.records import LimitError, NotFoundError
from rubricate.workspace.roster.attempts import join
from rubricate.workspace.storage.columns import LONGEST_NAME, storable
from rubricate.workspace.storage.tables import AssignmentRow, MemberRow, new_id

MOST_STUDENTS = 4000  # room for a full assignment, and its list, before they are matched
MOODLE = "moodle"
BARE, NAMED, IN_LMS, LISTED = range(4)

Candidates = list[tuple[int, MemberRow]]  # with their resemblance, the surest first


def standing(student: MemberRow) -> int:
    """How well they are known. A BARE one has only a file's name or an id."""
    if student.listed or student.ids:
        return LISTED if student.listed else IN_LMS
    return NAMED if student.name != student.key else BARE


def group_key(name: str) -> str:
    return "".join(name_parts(name.replace("amp;", "")))  # what is left of an "&" in Moodle's download


def as_group(id: str) -> str:
    return f"group-{id.removeprefix('group-')}"


class Members:
    """An assignment's students, within one transaction."""

    def __init__(self, db: Session, assignment: AssignmentRow) -> None:
        self._db, self._assignment = db, assignment
        query = select(MemberRow).filter_by(assignment_id=assignment.id).order_by(MemberRow.position)
        self._rows = {row.id: row for row in db.scalars(query.options(selectinload(MemberRow.attempts)))}
        self._by_id = {id: row for row in reversed(self._rows.values()) for id in row.ids}
        self._groups = {group_key(name): name for row in self if row.listed and (name := row.extra.get("group"))}
        self._positions = count(max((row.position for row in self), default=0) + 1)

    def __iter__(self) -> Iterator[MemberRow]:
        return iter(self._rows.values())

    def get(self, student_id: str) -> MemberRow:
        if row := self._rows.get(student_id):
            return row
        raise NotFoundError("There is no such student. They may have been merged with another, or deleted.")

    def known_as(self, id: str) -> MemberRow | None:
        return self._by_id.get(id)

    def group_named(self, filed: str) -> str | None:
        return self._groups.get(group_key(filed))

    def has_work(self, student: MemberRow) -> bool:
        """Their own, or their group's."""
        group = student.extra.get("group")
        shared = (row.attempts for row in self if group and not row.listed and row.extra.get("group") == group)
        return bool(student.attempts) or any(shared)

    def learn_groups(self, names: Iterable[str]) -> None:
        """Moodle's download does not say that "Owls_8" is a group's, and the number can be a student's too."""
        self._groups |= {group_key(name): name for name in names if name}
        for row in self:
            if not row.listed and (id := f"{MOODLE}:{row.key}") in row.ids and (group := self.group_named(row.name)):
                row.key, row.name, row.extra = as_group(row.key), group, row.extra | {"group": group}
                row.ids = [f"{MOODLE}:{row.key}" if own == id else own for own in row.ids]
        self._by_id = {id: row for row in reversed(self._rows.values()) for id in row.ids}

    def add(
        self, key: str, name: str, ids: Sequence[str] = (), extra: Mapping[str, Any] = {}, *, listed: bool = False
    ) -> MemberRow:
        if len(self._rows) >= MOST_STUDENTS:
            raise LimitError(f"A class list may have {MOST_STUDENTS:,} students, so none were added. Split the class.")
        row = MemberRow(id=new_id(), assignment_id=self._assignment.id, position=next(self._positions), attempts=[])
        row.key, row.name = (storable(own)[:LONGEST_NAME] for own in (key, name or key))
        row.ids, row.extra, row.listed, row.undecided = list(ids), dict(extra), listed, False
        self._rows[row.id] = row
        self._by_id |= dict.fromkeys(ids, row)
        self._db.add(row)
        return row

    def merge(self, one: MemberRow, other: MemberRow) -> MemberRow:
        """The better known stays, and takes any LMS id that it lacks."""
        goes, stays = sorted((one, other), key=_rank)
        if _in_lms(goes) > _in_lms(stays):
            stays.key = goes.key
        stays.extra, stays.ids = goes.extra | stays.extra, list(dict.fromkeys(stays.ids + goes.ids))
        stays.typed = stays.typed or goes.typed
        stays.undecided = stays.undecided or goes.undecided
        stays.unsure = None if stays.unsure else stays.unsure
        for essay in list(goes.attempts):
            if essay.counts:
                join(stays, essay)
            else:
                essay.student = stays
        self.discard(goes)
        self._by_id |= dict.fromkeys(stays.ids, stays)
        return stays

    def discard(self, student: MemberRow) -> None:
        """One who has no attempts."""
        self._db.flush()
        self._db.delete(self._rows.pop(student.id))

    def doubts(self) -> list[tuple[MemberRow, Candidates]]:
        """Those who resemble someone better known, and work with no name in a class where the names are known."""
        directory = Directory((name, row) for row in self for name in {row.name, plain_id(row.key)})
        named_class, found = 4 * sum(standing(row) >= IN_LMS for row in self) > len(self._rows), []
        for row in self:
            if row.unsure is not False:
                offered = {own.id: (degree, own) for degree, own in reversed(_candidates(row, directory))}
                if offered or (named_class and standing(row) < IN_LMS):
                    found.append(
                        (row, sorted(offered.values(), key=lambda pair: (pair[0], _rank(pair[1])), reverse=True))
                    )
        return found

    def raise_doubts(self) -> None:
        """After every change, so that other pages can count them without comparing names."""
        doubted = {row.id for row, _ in self.doubts()}
        for row in self:
            if row.unsure is not False:
                row.unsure = row.id in doubted or None


def _rank(student: MemberRow) -> tuple[int, int]:
    return standing(student), -student.position


def _in_lms(student: MemberRow) -> tuple[bool, bool]:
    return any(id.startswith(f"{student.extra.get('lms')}:") for id in student.ids), bool(student.ids)


def _candidates(student: MemberRow, directory: Directory[MemberRow]) -> Candidates:
    by_key = [pair for pair in directory.find(plain_id(student.key)) if pair[0] == SAME]
    found = sorted([*by_key, *directory.find(student.name)], key=lambda pair: -pair[0])
    return [
        (degree, other)
        for degree, other in found
        if _rank(other) > _rank(student) and not _told_apart(student, other) and degree >= _needed(student, other)
    ]


def _told_apart(one: MemberRow, other: MemberRow) -> bool:
    """Two whom the same list or LMS knows by different ids are two people, whatever their names."""
    ours, theirs = ({id.partition(":")[0] for id in own.ids} for own in (one, other))
    listed_apart = one.listed and other.listed and not ours and not theirs
    return listed_apart or (bool(ours & theirs) and not set(one.ids) & set(other.ids))


def _needed(student: MemberRow, other: MemberRow) -> int:
    if standing(student) == BARE != standing(other):
        return PARTLY
    return WITHIN if student.attempts and other.attempts else NEARLY
