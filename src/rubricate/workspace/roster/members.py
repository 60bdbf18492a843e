"""Who is who. An id is sure unless a name contradicts it. A name alone is only ever a question for the teacher."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from rubricate.people import NEARLY, PARTLY, SAME, WITHIN, Directory, may_be, name_in, name_parts, resemblance
from rubricate.report.authors import plain_id
from rubricate.workspace.records import ConflictError, LimitError, NotFoundError
from rubricate.workspace.roster.attempts import join
from rubricate.workspace.storage.columns import LONGEST_NAME, storable
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, MemberRow, new_id

MOST_STUDENTS = 4000  # room for a full assignment, and its list, before they are matched
MOODLE, OWN_IDS = "moodle", "id"  # the second are those of the teacher's own list
LTI = "lti"  # an id under which a student signs in, from an LMS
BARE, NAMED, IN_LMS, LISTED = range(4)

Rank = tuple[int, int]
Candidates = list[tuple[int, MemberRow]]  # with their resemblance, the surest first


def standing(student: MemberRow) -> int:
    """How well they are known. A BARE one has only a file's name or an id."""
    if student.listed or student.ids:
        return LISTED if student.listed else IN_LMS
    return NAMED if student.name != student.key else BARE


def answers_to(student: MemberRow, name: str) -> bool:
    return not student.aliases or any(may_be(own, name) for own in (*student.aliases, student.name))


def group_key(name: str) -> str:
    return "".join(name_parts(name.replace("amp;", "")))  # what is left of an "&" in Moodle's download


def as_group(id: str) -> str:
    return f"group-{id.removeprefix('group-')}"


class Members:
    """An assignment's students, within one transaction."""

    def __init__(self, db: Session, assignment: AssignmentRow) -> None:
        self._db, self._assignment = db, assignment
        query = select(MemberRow).filter_by(assignment_id=assignment.id).order_by(MemberRow.position)
        self._rows = {
            row.id: row
            for row in db.scalars(query.options(selectinload(MemberRow.attempts).selectinload(EssayRow.unsaved)))
        }
        self._index()
        self._groups = {group_key(name): name for row in self if row.listed and (name := row.extra.get("group"))}
        self._positions = count(max((row.position for row in self), default=0) + 1)

    def __iter__(self) -> Iterator[MemberRow]:
        return iter(self._rows.values())

    def get(self, student_id: str) -> MemberRow:
        if row := self._rows.get(student_id):
            return row
        raise NotFoundError("There is no such student. They may have been merged with another, or deleted.")

    def known_as(self, id: str, name: str) -> MemberRow | None:
        """A teacher's list and Moodle both number each class afresh, so another name there is another student."""
        lasting = id.partition(":")[0] not in (MOODLE, OWN_IDS)
        return next((row for row in self._by_id.get(id, ()) if lasting or answers_to(row, name)), None)

    def strangers(self) -> list[MemberRow]:
        """Those with work from Moodle whom the class's worksheet does not have, or whose number is another's."""
        numbered = [row for row in self if ids_in(row, MOODLE)]
        unlisted = [row for row in numbered if not row.listed and not row.extra.get("group") and not row.unsure]
        has_sheet = any(row.listed and not row.attempts for row in numbered)
        return [row for row in unlisted if has_sheet or any(self._by_id[id][1:] for id in row.ids)]

    def group_named(self, filed: str) -> str | None:
        return self._groups.get(group_key(filed))

    def has_work(self, student: MemberRow) -> bool:
        """Their own, or their group's."""
        if student.attempts or not (group := student.extra.get("group")):
            return bool(student.attempts)
        return any(row.attempts for row in self if not row.listed and row.extra.get("group") == group)

    def learn_groups(self, names: Iterable[str]) -> None:
        """Moodle's download does not say that "Owls_8" is a group's, and the number can be a student's too."""
        self._groups |= {group_key(name): name for name in names if name}
        for row in self:
            if not row.listed and (id := f"{MOODLE}:{row.key}") in row.ids and (group := self.group_named(row.name)):
                row.key, row.name, row.extra = as_group(row.key), group, row.extra | {"group": group}
                row.ids = [f"{MOODLE}:{row.key}" if own == id else own for own in row.ids]
        self._index()

    def add(
        self, key: str, name: str, ids: Sequence[str] = (), extra: Mapping[str, Any] = {}, *, listed: bool = False
    ) -> MemberRow:
        if len(self._rows) >= MOST_STUDENTS:
            raise LimitError(f"A class list may have {MOST_STUDENTS:,} students, so none were added. Split the class.")
        row = MemberRow(id=new_id(), assignment_id=self._assignment.id, position=next(self._positions), attempts=[])
        row.key, row.name = (storable(own)[:LONGEST_NAME] for own in (key, name or key))
        row.ids, row.extra, row.listed, row.undecided = list(ids), dict(extra), listed, False
        self._rows[row.id] = row
        row.aliases = [row.name] if name else []
        for id in ids:
            self._by_id[id].append(row)
        self._db.add(row)
        return row

    def merge(self, one: MemberRow, other: MemberRow) -> MemberRow:
        """The better known stays, and takes any LMS id that it lacks."""
        goes, stays = sorted((one, other), key=_rank)
        both = [lms for lms in (LTI, stays.extra.get("lms")) if lms and ids_in(goes, lms) and ids_in(stays, lms)]
        if both and not _share_id(goes, stays):
            lms = "The LMS" if LTI in both else both[0].title()
            raise ConflictError(
                f"{lms} has {stays.name} ({stays.key}) and {goes.name} ({goes.key}) as two students, "
                "so nothing was changed. If an essay is under the wrong one, open that student and move it."
            )
        stays.aliases = list(dict.fromkeys(stays.aliases + goes.aliases))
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
        for id in goes.ids:
            self._by_id[id] = sorted({*self._by_id[id], stays} - {goes}, key=lambda row: row.position)
        return stays

    def pass_id(self, essay: EssayRow, before: MemberRow) -> None:
        """If an essay was given to the wrong name, the id that it came with goes on with it."""
        student, name, lms = essay.student, name_in(essay.extra), str(essay.extra.get("lms"))
        id = f"{lms}:{(key := plain_id(essay.key))}"
        if id in before.ids and resemblance(name, student.name) > resemblance(name, before.name):
            before.ids, before.aliases = (
                [own for own in had if own not in (id, name)] for had in (before.ids, before.aliases)
            )
            if not ids_in(before, lms):
                before.key = before.extra.get("sheet_id") or before.name
                before.extra = before.extra if "sheet_id" in before.extra else {}
            if not ids_in(student, lms):
                student.key, student.extra = key, student.extra | {"lms": lms}
                student.ids, student.aliases = [*student.ids, id], [*student.aliases, name]

    def discard(self, student: MemberRow) -> None:
        """One who has no attempts."""
        self._db.flush()
        self._db.delete(self._rows.pop(student.id))

    def _index(self) -> None:
        self._by_id: dict[str, list[MemberRow]] = defaultdict(list)
        for row in self:
            for id in row.ids:
                self._by_id[id].append(row)

    def doubts(self) -> list[tuple[MemberRow, Candidates]]:
        """Those who resemble someone better known, and work with no name in a class where the names are known."""
        directory = Directory((name, row) for row in self for name in {row.name, plain_id(row.key)})
        named_class, found = 4 * sum(standing(row) >= IN_LMS for row in self) > len(self._rows), []
        ranks = {row: _rank(row) for row in self}
        for row in self:
            if row.unsure is not False:
                offered = {own.id: (degree, own) for degree, own in reversed(_candidates(row, directory, ranks))}
                if offered or (named_class and standing(row) < IN_LMS):
                    found.append(
                        (row, sorted(offered.values(), key=lambda pair: (pair[0], ranks[pair[1]]), reverse=True))
                    )
        return found

    def raise_doubts(self) -> None:
        """After every change, so that other pages can count them without comparing names."""
        doubted = {row.id for row, _ in self.doubts()}
        for row in self:
            if row.unsure is not False:
                row.unsure = row.id in doubted or None


def _rank(student: MemberRow) -> Rank:
    return standing(student), -student.position


def _in_lms(student: MemberRow) -> tuple[bool, bool]:
    return bool(ids_in(student, student.extra.get("lms", ""))), bool(student.ids)


def ids_in(student: MemberRow, lms: str) -> set[str]:
    return {id for id in student.ids if id.startswith(f"{lms}:")}


def _share_id(one: MemberRow, other: MemberRow) -> bool:
    return not set(one.ids).isdisjoint(other.ids) and answers_to(other, next(iter(one.aliases), ""))


def _candidates(student: MemberRow, directory: Directory[MemberRow], ranks: Mapping[MemberRow, Rank]) -> Candidates:
    def better_known(other: MemberRow) -> bool:
        return ranks[other] > ranks[student]

    name, key = next(iter(student.aliases), ""), plain_id(student.key)
    by_name = directory.find(student.name, better_known)
    same_key = by_name if key == student.name else directory.find(key, better_known)
    by_key = [(degree, other) for degree, other in same_key if degree == SAME and answers_to(other, name)]
    return [
        (degree, other)
        for degree, other in sorted([*by_key, *by_name], key=lambda pair: -pair[0])
        if degree >= _needed(student, other) and not _told_apart(student, other)
    ]


def _told_apart(one: MemberRow, other: MemberRow) -> bool:
    """Two whom the same list or LMS knows by different ids are two people, whatever their names."""
    ours, theirs = ({id.partition(":")[0] for id in own.ids} for own in (one, other))
    listed_apart = one.listed and other.listed and not ours and not theirs
    return listed_apart or (bool(ours & theirs) and not _share_id(one, other))


def _needed(student: MemberRow, other: MemberRow) -> int:
    if standing(student) == BARE != standing(other):
        return PARTLY
    return WITHIN if student.attempts and other.attempts else NEARLY
