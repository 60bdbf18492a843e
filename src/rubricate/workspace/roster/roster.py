"""What a teacher does with the class list."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from rubricate.people import WITHIN
from rubricate.report.authors import plain_id
from rubricate.workspace.records import ConflictError, File
from rubricate.workspace.roster import attempts
from rubricate.workspace.roster.lists import Listing, enrol, for_another_assignment, listed_in, listed_in_text
from rubricate.workspace.roster.members import LTI, NAMED, Candidates, Members, ids_in, standing
from rubricate.workspace.roster.records import Attempt, Doubt, Member
from rubricate.workspace.storage.columns import NO_TEXT, checked_name
from rubricate.workspace.storage.scope import Scope, ask_to_send, essay_of
from rubricate.workspace.storage.tables import AssignmentRow, DraftRow, EssayRow, MemberRow, ReleaseRow
from rubricate.workspace.students.hand_in import arrival
from rubricate.workspace.uploads.staging import staged

MOST_OFFERED = 5


class Roster:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def all(self) -> list[Member]:
        """In the order in which they came."""
        with self._scope.reading() as (db, assignment):
            return _listed(Members(db, assignment))

    def with_doubts(self) -> tuple[list[Member], list[Doubt]]:
        """`all`, and the questions about them."""
        with self._scope.reading() as (db, assignment):
            found = (members := Members(db, assignment)).doubts()
            best = {row.id: candidates[0][1].id for row, candidates in found if candidates}
            return _listed(members), [_doubt(row, candidates, best) for row, candidates in found]

    def get(self, student_id: str) -> Member:
        with self._scope.reading() as (db, assignment):
            return _member(Members(db, assignment).get(student_id))

    def doubts(self) -> list[Doubt]:
        return self.with_doubts()[1]

    def add(self, listings: Sequence[Listing]) -> int:
        """Says how many are new."""
        with self._changing() as (_, _, members):
            return enrol(members, listings)

    def match(self, listings: Sequence[Listing]) -> None:
        """To an LMS's whole roster. Of those who have left it, only the ones with work stay."""
        present = {id for listing in listings for id in listing.ids}
        with self._changing() as (_, _, members):
            for row in [row for row in members if ids_in(row, LTI) and present.isdisjoint(row.ids)]:
                if not (row.attempts or row.typed):
                    members.discard(row)
            enrol(members, listings)

    def paste(self, text: str) -> int:
        return self.add(listed_in_text(text))

    def upload(self, file: File) -> int:
        """An LMS's grade sheet, or any table of names."""
        with staged(self._scope.store) as stage:
            return self.add(listed_in(stage.put(file)))

    def copy(self, assignment_id: str) -> int:
        """The students of another of the teacher's assignments."""
        with Scope(self._scope.store, self._scope.teacher_id, assignment_id).reading() as (db, earlier):
            listings = [for_another_assignment(row) for row in Members(db, earlier) if not row.unsure]
        return self.add(listings)

    def rename(self, student_id: str, name: str) -> None:
        with self._changing() as (_, _, members):
            members.get(student_id).name = checked_name(name, "the student a name")

    def answer(self, answers: Mapping[str, str | None]) -> int:
        """For each student in doubt, who they are: another on the list, or None for someone new.

        An answer about a student who has since been merged is passed over. Says how many were taken.
        """
        with self._changing() as (_, _, members):
            now = {row.id: row for row in members}
            for id in (taken := [id for id in answers if id in now]):
                student, other_id = now[id], answers[id]
                if other_id is None:
                    student.unsure, student.key = False, _own_key(student, members)
                elif (other := now.get(other_id) or members.get(other_id)) is not student:
                    stays = members.merge(student, other)
                    now |= {own: stays for own, row in now.items() if row in (student, other)}
            return len(taken)

    def drop_absent(self) -> int:
        """Take those who have not handed in off the list, unless they are typing. Says how many."""
        with self._changing() as (_, _, members):
            for row in (absent := [row for row in members if not (members.has_work(row) or row.typed)]):
                members.discard(row)
            return len(absent)

    def count(self, essay_id: str) -> None:
        with self._scope.writing() as (db, assignment):
            essay = essay_of(db, assignment, essay_id)
            attempts.count(essay.student, essay)

    def move(self, essay_id: str, student_id: str | None = None, name: str = "") -> str:
        """Give an essay to another student, or to a new one of that `name`. Says whose it now is."""
        with self._changing() as (db, assignment, members):
            essay = essay_of(db, assignment, essay_id)
            if student_id:
                student = members.get(student_id)
            else:
                student = members.add(name := checked_name(name, "the student a name"), name)
                student.unsure = False
            if (before := essay.student) is not student:
                _take_back(db, essay)
                attempts.join(student, essay)
                members.pass_id(essay, before)
                if not before.attempts and standing(before) <= NAMED:
                    members.discard(before)
            return student.id

    @contextmanager
    def _changing(self) -> Iterator[tuple[Session, AssignmentRow, Members]]:
        with self._scope.writing() as (db, assignment):
            yield db, assignment, (members := Members(db, assignment))
            members.raise_doubts()
            ask_to_send(db, assignment.id)


def _take_back(db: Session, essay: EssayRow) -> None:
    """Nothing that one student saw or wrote may pass to another."""
    if db.scalar(select(func.count()).select_from(DraftRow).filter_by(essay_id=essay.id)):
        raise ConflictError(
            f"{essay.student.name} has sent drafts of this essay, which another student must not see. "
            "If the two are one person, merge them. Otherwise delete the essay and add it again."
        )
    db.execute(delete(ReleaseRow).filter_by(essay_id=essay.id))
    attempts.leave(essay)
    essay.counts = essay.withdrawn = False


def _own_key(student: MemberRow, members: Members) -> str:
    """The exports take "7 (2)" for a second essay of student 7."""
    shared = any(row is not student and plain_id(row.key) == plain_id(student.key) for row in members)
    return f"{plain_id(student.key)} #{student.position}" if shared and not student.ids else student.key


def _listed(members: Members) -> list[Member]:
    by_group = {str(row.extra.get("group")): row for row in members if not row.attempts}  # one stands for each group
    busy = {group for group, row in by_group.items() if members.has_work(row)}
    return [_member(row, in_group=not row.attempts and str(row.extra.get("group")) in busy) for row in members]


def _member(row: MemberRow, *, in_group: bool = False) -> Member:
    found = (
        Attempt(essay.id, _source(essay), essay.counts, essay.digest != NO_TEXT, attempts.is_marked(essay))
        for essay in row.attempts
    )
    return Member(row.id, row.key, row.name, tuple(found), row.undecided, in_group)


def _source(essay: EssayRow) -> str:
    files = essay.extra.get("files")
    if isinstance(files, list):
        return ", ".join(str(name).rpartition("/")[2] for name in files)
    return "Typed in the LMS" if arrival(essay) else plain_id(essay.key)


def _doubt(row: MemberRow, candidates: Candidates, best: Mapping[str, str]) -> Doubt:
    """A candidate who is probably the first one over again is no rival to them."""
    degrees = [degree for degree, other in candidates if best.get(other.id) != candidates[0][1].id]
    likely = bool(degrees) and degrees[0] >= WITHIN and degrees[1:2] != degrees[:1]
    # Two essays under one name may well be two students', unless one of them is known and the other is not.
    if likely and row.attempts and (other := candidates[0][1]).attempts and standing(row) == standing(other):
        likely = bool(row.ids)
    return Doubt(_member(row), tuple(_member(other) for _, other in candidates[:MOST_OFFERED]), likely)
