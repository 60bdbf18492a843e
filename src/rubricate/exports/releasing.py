"""Which results become whose grades. Every upload and student file is written from one Release."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from rubricate.errors import Problem
from rubricate.exports.gradebook import Gradebook, StudentRow
from rubricate.grading.rule import UNASKED, WITHDRAWN, Consent, for_student, held_back
from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.report.authors import author, label, plain_id
from rubricate.result import Result
from rubricate.rubric import Rubric


@dataclass(frozen=True, slots=True)
class Grade:
    """`id` and `name` are the student's, even where the result is their group's. It is the `position`th given."""

    id: str
    name: str
    result: Result
    share: float
    student: StudentRow | None
    position: int


@dataclass(frozen=True, slots=True)
class Omission:
    who: str
    problem: Problem

    @property
    def why(self) -> str:
        return str(self.problem)


@dataclass(frozen=True, slots=True)
class Release:
    rubric: Rubric
    consent: Consent
    book: Gradebook | None
    grades: tuple[Grade, ...]
    omissions: tuple[Omission, ...]
    results: Sequence[Result]

    def numbered(self, lms: str) -> tuple[list[Grade], list[Omission]]:
        """The grades whose id can be a student's number in this LMS, and the others."""
        usable, omitted = [], []
        for grade in self.grades:
            origin = self.book.lms if self.book else grade.result.extra.get("lms") or lms
            if origin == lms and re.fullmatch("[0-9]+", grade.id):
                usable.append(grade)
            else:
                why = f"This is not a student's id in {lms.title()}. For a Moodle group, give the worksheet too."
                omitted.append(Omission(label(grade.result), Problem("not_an_id", why)))
        return usable, omitted


def release(
    results: Iterable[Result],
    rubric: Rubric,
    book: Gradebook | None = None,
    consent: Consent | None = None,
    *,
    withdrawn: Collection[str] = (),
    graded: bool = True,
) -> Release:
    """Join results to the gradebook's students by id, and hold back those that may not go out.

    `withdrawn` are the ids of results that the teacher has taken back. Unless it is `graded`, the release is for
    feedback alone, which needs no total, and of which a student can have several.
    """
    consent, columns, results = consent or UNASKED, columns_of(rubric), list(results)
    pairs = list(_pairs(results, book))
    essays = Counter(_key(own.id if own else plain_id(results[n].id)) for n, own in pairs if own or not book)
    rows = Counter(_key(student.id) for student in book.students) if book else Counter()
    grades, omissions = [], []
    for n, student in pairs:
        result = results[n]
        id, name = (student.id, student.name) if student else (plain_id(result.id), author(result))
        share = Scorecard.of(result, columns).total or 0
        why: Problem | None
        if book and not student:
            why = Problem("no_student", f"No student in {book.grid.path.name} has this id, or is in this group.")
        elif rows[_key(id)] > 1:
            why = Problem("repeated_student", "The sheet has this id more than once.", "Download it again.")
        elif graded and essays[_key(id)] > 1:
            cause = f"Essay {result.id} is one of {essays[_key(id)]} for this student."
            why = Problem("several_essays", cause, "Keep the one that counts.")
        else:
            why = WITHDRAWN if result.id in withdrawn else held_back(result, rubric, consent, total=graded)
            why = why or (_barred(book, student, share, consent) if book and student else None)
        if why:
            omissions.append(Omission(_who(student) if student else label(result), why))
        else:
            grades.append(Grade(id, name, for_student(result, rubric, consent), share, student, n))
    absent = [student for student in book.students if _key(student.id) not in essays] if book else []
    omissions += [Omission(_who(student), Problem("no_essay", "No essay. The row is unchanged.")) for student in absent]
    return Release(rubric, consent, book, tuple(grades), tuple(omissions), results)


def _pairs(results: Sequence[Result], book: Gradebook | None) -> Iterator[tuple[int, StudentRow | None]]:
    by_id: dict[str, list[StudentRow]] = defaultdict(list)
    groups: dict[str, list[StudentRow]] = defaultdict(list)
    for student in book.students if book else ():
        by_id[_key(student.id)].append(student)
        if student.group:
            groups[_group_key(student.group)].append(student)
    for n, result in enumerate(results):
        students = by_id.get(_key(plain_id(result.id)), [])
        if book and (result.extra.get("lms") or book.lms) != book.lms:
            students = []
        elif book and book.lms == "moodle":
            # A group's folder can look like a student's, and its number can equal someone else's.
            name = _group_key(str(result.extra.get("group") or author(result)))
            named = any(_group_key(student.name) == name for student in students)
            if result.id.startswith("group-") or (name in groups and not named and not result.extra.get("group")):
                students = groups.get(name, [])
        yield from ((n, student) for student in students)
        if not students:
            yield n, None


def _barred(book: Gradebook, student: StudentRow, share: float, consent: Consent) -> Problem | None:
    """What the sheet itself has against a grade."""
    if student.closed:
        return Problem("closed", student.closed)
    if student.draft and not consent.drafts:
        return Problem("draft", "A draft that was not submitted.")
    if book.would_change(student, share) and not consent.replace_grades:
        return Problem("other_grade", "There is a different grade already.")
    return None


def _who(student: StudentRow) -> str:
    return f"{student.name} ({student.id})" if student.name else student.id


def _key(id: str) -> str:
    return unicodedata.normalize("NFC", id).casefold()


def _group_key(name: str) -> str:
    """Moodle's file names have spaces for underscores, and lack some punctuation."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", _key(name)).replace("_", " ").split())
