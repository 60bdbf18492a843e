"""Taking a deleted student out of the comment bank: their name, their words, and remarks to them alone."""

import re
from collections.abc import Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, undefer

from rubricate.people import name_parts
from rubricate.workspace.marking.bank import said_in
from rubricate.workspace.storage.tables import AssignmentRow, BankRow, EssayRow

QUOTED_RUN = 4  # words, where there are no quotation marks
_QUOTATION = re.compile(r"[\"“«„]([^\"“”«»]+)[\"”»“]|(?<!\w)['‘](.+?)['’](?!\w)")


def clear_bank(db: Session, assignment: AssignmentRow, which: Sequence[ColumnElement[bool]]) -> None:
    """Before these essays go. With no condition it is the whole class, whose general comments are for the next one."""
    if not (bank := db.scalars(select(BankRow).filter_by(teacher_id=assignment.teacher_id)).all()):
        return
    own = select(EssayRow).filter_by(assignment_id=assignment.id)
    leaving = set(db.scalars(own.where(*which)))
    essays = db.scalars(own.options(undefer(EssayRow.text))).all()
    students: dict[str, str] = {}
    for essay in essays:
        students[essay.student_id] = students.get(essay.student_id, "") + _spaced(essay.text)
    said = {essay: set(said_in(essay)) for essay in essays}
    for row in bank:
        users = {essay for essay in essays if essay.id == row.essay_id or row.words in said[essay]}
        theirs_alone = bool(which) and row.essay_id in {essay.id for essay in leaving} and users <= leaving
        suspects = leaving if which else users
        if theirs_alone or any(_is_personal(row.words, essay, students, essay in users) for essay in suspects):
            db.delete(row)


def _is_personal(words: str, essay: EssayRow, students: dict[str, str], used: bool) -> bool:
    """Words that several students wrote are the subject's, and nobody's own."""
    parts, name = name_parts(words), name_parts(essay.student.name)
    capitalized = name_parts(" ".join(re.findall(r"\b[^\Wa-z\d]\w+", words)))
    if (used and set(name) & set(capitalized)) or (len(name) > 1 and _spaced(essay.student.name) in _spaced(words)):
        return True
    runs = [" ".join(parts[n : n + QUOTED_RUN]) for n in range(len(parts) - QUOTED_RUN + 1)]
    quotations = map(_spaced, (*runs, *("".join(found) for found in _QUOTATION.findall(words))))
    theirs = [own for own in quotations if own.strip() and own in students[essay.student_id]]
    return any(sum(own in text for text in students.values()) == 1 for own in theirs)


def _spaced(text: str) -> str:
    return f" {' '.join(name_parts(text))} "
