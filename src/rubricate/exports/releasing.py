"""Which results become whose grades. Every upload and student file is written from one Release."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from rubricate.errors import Problem
from rubricate.exports.gradebook import Gradebook, StudentRow
from rubricate.exports.matching import RowMatch, match_rows
from rubricate.formats.names import id_key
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

    @property
    def label(self) -> str:
        return self.student.label if self.student else label(self.result)


@dataclass(frozen=True, slots=True)
class Omission:
    who: str
    problem: Problem

    @property
    def why(self) -> str:
        return str(self.problem)


@dataclass(frozen=True, slots=True)
class Release:
    """`confirmed` are the matches that no id made sure, and that the teacher's consent let through."""

    rubric: Rubric
    consent: Consent
    book: Gradebook | None
    grades: tuple[Grade, ...]
    omissions: tuple[Omission, ...]
    results: Sequence[Result]
    confirmed: tuple[str, ...] = ()

    def lms_of(self, grade: Grade) -> str | None:
        return self.book.lms if self.book else grade.result.extra.get("lms") or None

    def numbered(self, lms: str, grades: Iterable[Grade]) -> tuple[list[Grade], list[Omission]]:
        """The grades whose id can be a student's number in this LMS, and the others."""
        usable, omitted = [], []
        for grade in grades:
            if self.lms_of(grade) in (lms, None) and re.fullmatch("[0-9]+", grade.id):
                usable.append(grade)
            else:
                omitted.append(Omission(grade.label, Problem("not_an_id", f"This is not an id in {lms.title()}.")))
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
    matches = match_rows(results, book) if book else [RowMatch()] * len(results)
    pairs = [(n, student) for n, match in enumerate(matches) for student in _each(match)]
    essays = Counter(id_key(own.id if own else plain_id(results[n].id)) for n, own in pairs if own or not book)
    rows = Counter(id_key(student.id) for student in book.students) if book else Counter()
    grades, omissions, confirmed = [], [], []
    for n, student in pairs:
        result, match = results[n], matches[n]
        id, name = (student.id, student.name) if student else (plain_id(result.id), author(result))
        who = student.label if student else label(result)
        who = f"{label(result)} → {who}" if match.doubt else who
        share = Scorecard.of(result, columns).total or 0
        why: Problem | None
        if book and not student:
            cause = f"No student in {book.grid.path.name} has this id and name, or is in this group."
            why = match.note or Problem("no_student", cause, "Check that the sheet is for this assignment.")
        elif rows[id_key(id)] > 1:
            why = Problem("repeated_student", "The sheet has this id more than once.", "Download it again.")
        elif graded and essays[id_key(id)] > 1:
            cause = f"Essay {result.id} is one of {essays[id_key(id)]} for this student."
            why = Problem("several_essays", cause, "Keep the one that counts.")
        else:
            why = WITHDRAWN if result.id in withdrawn else held_back(result, rubric, consent, total=graded)
            why = why or (None if consent.names else match.doubt)
            why = why or (_barred(book, student, share, consent) if book and student else None)
        if why:
            omissions.append(Omission(who, why))
        else:
            grades.append(Grade(id, name, for_student(result, rubric, consent), share, student, n))
            confirmed += [who] if match.doubt else []
        if student and match.note:
            omissions.append(Omission(f"The others in {label(result)}", match.note))
    absent = [student for student in book.students if id_key(student.id) not in essays] if book else []
    omissions += [Omission(student.label, Problem("no_essay", "No essay. Nothing is sent.")) for student in absent]
    return Release(rubric, consent, book, tuple(grades), tuple(omissions), results, tuple(confirmed))


def _each(match: RowMatch) -> Sequence[StudentRow | None]:
    return match.students or [None]


def _barred(book: Gradebook, student: StudentRow, share: float, consent: Consent) -> Problem | None:
    """What the sheet itself has against a grade."""
    if student.closed:
        return Problem("closed", student.closed)
    if student.draft and not consent.drafts:
        return Problem("draft", "A draft that was not submitted.")
    if book.would_change(student, share) and not consent.replace_grades:
        return Problem("other_grade", "There is a different grade already.")
    return None
