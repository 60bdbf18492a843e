"""Whose row each result belongs in. An id decides it. A name only suggests it, for the teacher to confirm."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from rubricate.errors import Problem
from rubricate.exports.gradebook import Gradebook, StudentRow
from rubricate.formats.names import id_key
from rubricate.formats.submissions.moodle import owner_of
from rubricate.people import name_in, name_key, name_parts
from rubricate.report.authors import author, plain_id
from rubricate.result import Result

BY_NAME = Problem("by_name", "Matched by name, with no id to go by.", "Check each pair, and then accept them.")
BY_ID = Problem(
    "by_name", "Matched by a number, which no name bears out.", "Check each pair, and the sheet, and then accept them."
)
GROUP_ALONE = Problem(
    "canvas_group",
    "This looks like a group's work, and Canvas's download names only one member. No row is sent for the others.",
    "Give Canvas's list of groups too.",
)


@dataclass(frozen=True, slots=True)
class RowMatch:
    """A result's rows: one, or a group's. `doubt` is for the teacher to confirm, and `note` for them to know."""

    students: Sequence[StudentRow] = ()
    doubt: Problem | None = None
    note: Problem | None = None
    shared: bool = False


def match_rows(results: Sequence[Result], book: Gradebook) -> list[RowMatch]:
    index = RowIndex(book)
    matches = [index.by_id(result) for result in results]
    taken = {student.id for match in matches if not match.doubt for student in match.students}
    for n, (result, match) in enumerate(zip(results, matches, strict=True)):
        # Moodle numbers each assignment's students afresh, so there a name alone means another assignment's sheet.
        if (match.doubt or not match.students) and not (book.lms == "moodle" and moodle_folder(result)):
            named = index.names.get(name_key(author(result) or name_in(result.extra) or _file_name(result)), [])
            if len(named) == 1 and named[0].id not in taken:
                matches[n] = RowMatch(named, BY_NAME)
        if matches[n].doubt and any(student.id in taken for student in matches[n].students):
            matches[n] = RowMatch()
    # A member whom the class list gives work of their own is graded on that.
    members = (match for result, match in zip(results, matches, strict=True) if result.extra.get("group"))
    own = {student.id for match in members if not match.shared for student in match.students}
    others = ([student for student in match.students if student.id not in own] for match in matches)
    return [
        replace(match, students=rest) if match.shared else match for match, rest in zip(matches, others, strict=True)
    ]


class RowIndex:
    def __init__(self, book: Gradebook) -> None:
        self.lms, students = book.lms, book.students
        self.ids = _index(students, lambda student: id_key(student.id))
        self.usernames = _index(students, lambda student: id_key(student.username))
        self.names = _index(students, lambda student: name_key(student.name))
        self.groups = _index(students, lambda student: student.group)

    def by_id(self, result: Result) -> RowMatch:
        if students := self._rows(str(result.extra.get("sheet_id") or "")):
            folder = moodle_folder(result) if self.groups else None
            if folder and folder[1] == students[0].id:  # a group's number, which was taken for this student's
                return self._in_moodle(replace(result, extra={"files": [_first_file(result)]}), students)
            return self._in_canvas(result, students) if self.lms == "canvas" else RowMatch(students)
        lms, students = result.extra.get("lms"), self._rows(plain_id(result.id))
        if lms and lms != self.lms:
            return RowMatch()
        if self.lms == "moodle":
            return self._in_moodle(result, students)
        if lms == "canvas" and students:
            return self._in_canvas(result, students)
        # The number in Brightspace's download need not be the sheet's, and may be someone else's there.
        if lms == "brightspace" and students and name_key(author(result)) != name_key(students[0].name):
            return RowMatch(students, BY_ID) if _may_be(author(result), students[0].name) else RowMatch()
        return RowMatch(students)

    def _rows(self, id: str) -> list[StudentRow]:
        return self.ids.get(id_key(id)) or self.usernames.get(id_key(id), [])

    def _in_moodle(self, result: Result, students: list[StudentRow]) -> RowMatch:
        """A group's folder can look like a student's, and its number can be someone else's."""
        folder = moodle_folder(result)
        if students and _is_group(str(result.extra.get("group") or ""), students[0].group):
            return RowMatch(students)  # one member's share of a group's work
        name = folder[0] if folder else author(result)
        numbered = self._rows(folder[1]) if folder else students
        # Moodle 4.1 files a group's work under each member, as "group-member".
        if any(_filed(name) in (_filed(own.name), _filed(f"{own.group}-{own.name}")) for own in numbered if own.name):
            return RowMatch(numbered)
        if groups := _groups_filed_as(name, self.groups):
            if len(groups) > 1:
                cause = f"Moodle's download gives these groups one name: {', '.join(groups)}."
                return RowMatch(note=Problem("same_groups", cause, "Rename one, and download both files again."))
            return RowMatch(self.groups[groups[0]], shared=True)
        other = students and not _may_be(name, students[0].name)
        if folder and (self.groups or other):
            return RowMatch()
        return RowMatch(students, BY_ID if other else None)

    def _in_canvas(self, result: Result, students: list[StudentRow]) -> RowMatch:
        """A group's files have its name, and one member's id."""
        file, student = _first_file(result).rpartition("/")[2], students[0]
        filed = re.match(rf"(.*?)(?:_LATE|_late)?_{re.escape(student.id)}_", file)
        name = _letters(filed[1] if filed else author(result))
        if not name or name == _letters(student.name):
            return RowMatch(students)
        if name == _letters(student.group):
            return RowMatch(self.groups[student.group], shared=True)
        given = not filed and (file or result.extra.get("sheet_id"))  # to this student, by the teacher
        return RowMatch(students, note=None if given else GROUP_ALONE)


def moodle_folder(result: Result) -> tuple[str, str] | None:
    """The name and number on the work in Moodle's download, unless the teacher has given it to someone else since."""
    id, group = plain_id(result.id), str(result.extra.get("group") or "")
    folder = owner_of(_first_file(result))
    if folder and (id in (folder[1], f"group-{folder[1] or 0}") or _is_group(folder[0], group)):
        return folder
    number = re.fullmatch("group-(?:0|([0-9]+))", id)
    return (group or author(result), number[1] or "") if number else None


def _groups_filed_as(name: str, groups: Iterable[str]) -> list[str]:
    """Moodle 4.5 escapes a group's name for HTML first, so that "R&D" is filed as "Ramp;D"."""
    wanted = _filed(name)
    escaped = [group for group in groups if _filed(html.escape(html.unescape(group), quote=False)) == wanted]
    return escaped or [group for group in groups if _filed(group) == wanted] if wanted else []


def _is_group(name: str, group: str) -> bool:
    return bool(_groups_filed_as(name, [group]))


def _filed(name: str) -> str:
    """Moodle's file names have spaces for underscores, and lack some punctuation."""
    return " ".join(re.sub(r"""&quot;|[&<>"`|':\\/]""", "", id_key(name)).replace("_", " ").split())


def _may_be(name: str, other: str) -> bool:
    """Whether two names have any word in common, or one is not known."""
    ours, theirs = set(name_parts(name)), set(name_parts(other))
    return not ours or not theirs or bool(ours & theirs)


def _letters(name: str) -> list[str]:
    """Canvas runs a name's words together."""
    return sorted("".join(name_parts(name)))


def _first_file(result: Result) -> str:
    files = result.extra.get("files")
    return str(files[0]) if isinstance(files, list | tuple) and files else ""


def _file_name(result: Result) -> str:
    return plain_id(result.id).rpartition("/")[2]


def _index(students: Iterable[StudentRow], key: Callable[[StudentRow], str]) -> dict[str, list[StudentRow]]:
    found = defaultdict(list)
    for student in students:
        found[key(student)].append(student)
    found.pop("", None)
    return dict(found)
