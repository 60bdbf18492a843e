"""Which results become whose grades. Every upload is written from this one decision."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from rubricate.errors import Problem
from rubricate.exports.gradebook import Gradebook, StudentRow
from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.report.authors import author, label, plain_id
from rubricate.result import Result
from rubricate.rubric import Rubric


@dataclass(frozen=True, slots=True)
class Consent:
    """What the teacher has asked for. None of it happens otherwise."""

    provisional: bool = False
    flagged: bool = False
    drafts: bool = False
    replace_grades: bool = False
    replace_comments: bool = False


@dataclass(frozen=True, slots=True)
class Grade:
    """`id` and `name` are the student's, even where the result is their group's."""

    id: str
    name: str
    result: Result
    share: float
    student: StudentRow | None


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
    checked: Collection[str] = (),
) -> Release:
    """Join results to the gradebook's students by id, and hold back those that should not be grades.

    `checked` are the ids of results that the teacher has read and scored. No flag or lack of text holds those back.
    """
    consent, columns = consent or Consent(), columns_of(rubric)
    pairs = list(_pairs(list(results), book))
    essays = Counter(
        _key(student.id if student else plain_id(result.id)) for result, student in pairs if student or not book
    )
    rows = Counter(_key(student.id) for student in book.students) if book else Counter()
    grades, omissions = [], []
    for result, student in pairs:
        id, name = (student.id, student.name) if student else (plain_id(result.id), author(result))
        card = Scorecard.of(result, columns)
        if book and not student:
            why = f"No student in {book.grid.path.name} has this id, or is in this group."
        elif rows[_key(id)] > 1:
            why = "The sheet has this id more than once. Download it again."
        elif essays[_key(id)] > 1:
            why = f"Essay {result.id} is one of {essays[_key(id)]} for this student. Keep the one that counts."
        else:
            vouched = result.id in checked and card.share is not None and not (card.missing or card.provisional)
            why = "" if vouched else _unfit(result, card, consent)
            why = why or (_barred(book, student, card, consent) if book and student else "")
        if why:
            omissions.append(Omission(_who(student) if student else label(result), Problem("held", why)))
        else:
            grades.append(Grade(id, name, result, card.share or 0, student))
    absent = [student for student in book.students if _key(student.id) not in essays] if book else []
    omissions += [Omission(_who(student), Problem("no_essay", "No essay. The row is unchanged.")) for student in absent]
    return Release(rubric, consent, book, tuple(grades), tuple(omissions))


def _pairs(results: Sequence[Result], book: Gradebook | None) -> Iterator[tuple[Result, StudentRow | None]]:
    by_id: dict[str, list[StudentRow]] = defaultdict(list)
    groups: dict[str, list[StudentRow]] = defaultdict(list)
    for student in book.students if book else ():
        by_id[_key(student.id)].append(student)
        if student.group:
            groups[_group_key(student.group)].append(student)
    for result in results:
        students = by_id.get(_key(plain_id(result.id)), [])
        if book and (result.extra.get("lms") or book.lms) != book.lms:
            students = []
        elif book and book.lms == "moodle":
            # A group's folder can look like a student's, and its number can equal someone else's.
            name = _group_key(str(result.extra.get("group") or author(result)))
            named = any(_group_key(student.name) == name for student in students)
            if result.id.startswith("group-") or (name in groups and not named and not result.extra.get("group")):
                students = groups.get(name, [])
        yield from ((result, student) for student in students)
        if not students:
            yield result, None


def _unfit(result: Result, card: Scorecard, consent: Consent) -> str:
    flags = " ".join(flag.message for flag in result.flags)
    if not result.text.strip() or (card.share is None and flags):
        return f"It could not be scored. {flags}".strip()
    if card.missing:
        fix = " Give your own scores with --scores." if any(column.manual for column in card.missing) else ""
        if card.organization and card.organization.column in card.missing:
            fix += " Train on organization scores, or give organization a weight of 0 in the rubric."
        return f"No total: there is no score for {', '.join(column.name for column in card.missing)}.{fix}"
    if card.share is None:
        return "No total: the rubric is worth no points."
    if flags and not consent.flagged:
        return f"Flagged: {flags} To grade it anyway, add --accept flagged."
    if any(score.provisional for score in card.scores) and not consent.provisional:
        return "The scores are provisional. Check them, then add --accept provisional."
    return ""


def _barred(book: Gradebook, student: StudentRow, card: Scorecard, consent: Consent) -> str:
    if student.closed:
        return student.closed
    if student.draft and not consent.drafts:
        return "A draft that was not submitted. To grade it anyway, add --accept drafts."
    if book.would_change(student, card.share or 0) and not consent.replace_grades:
        return "There is a different grade already. To change it, add --replace grades."
    return ""


def _who(student: StudentRow) -> str:
    return f"{student.name} ({student.id})" if student.name else student.id


def _key(id: str) -> str:
    return unicodedata.normalize("NFC", id).casefold()


def _group_key(name: str) -> str:
    """Moodle's file names have spaces for underscores, and lack some punctuation."""
    return " ".join(re.sub(r"""[&<>"`|':\\/]""", "", _key(name)).replace("_", " ").split())
