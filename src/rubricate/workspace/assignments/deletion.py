"""Deleting for good: the rows, what is cached, the references taken from them, and the models that they taught."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from rubricate.claims.entailment import forget_answers
from rubricate.encoders.cache import VectorCache
from rubricate.encoders.defaults import default_digests
from rubricate.languages.detection import detect_language
from rubricate.people import name_key
from rubricate.rubric import Rubric
from rubricate.text.document import segment, tidy
from rubricate.text.sentences import without_mark
from rubricate.workspace.assignments.quotations import clear_bank
from rubricate.workspace.assignments.rubrics import rubric_to_data
from rubricate.workspace.roster.attempts import leave
from rubricate.workspace.roster.members import Members
from rubricate.workspace.storage.scope import Scope, discard_model, essay_of, learners_from
from rubricate.workspace.storage.tables import AssignmentRow, DraftRow, EssayRow, MemberRow, SheetRow, UploadRow


def delete_essays(scope: Scope, essay_ids: Collection[str]) -> None:
    """Attempts, with their files and drafts. A student who was known by them alone goes too."""
    with _erasing(scope, EssayRow.id.in_(essay_ids)) as (db, assignment):
        _remove(db, assignment, [essay_of(db, assignment, id) for id in essay_ids])


def delete_student(scope: Scope, student_id: str) -> None:
    with _erasing(scope, EssayRow.student_id == student_id) as (db, assignment):
        student = Members(db, assignment).get(student_id)
        _remove(db, assignment, list(student.attempts), student)


def _remove(db: Session, assignment: AssignmentRow, essays: Sequence[EssayRow], *students: MemberRow) -> None:
    owners, ids = {essay.student for essay in essays}, {essay.id for essay in essays}
    gone = {*students, *(own for own in owners if not own.listed and all(one.id in ids for one in own.attempts))}
    names = {name for own in gone for name in (own.name, own.key, *own.aliases, *(one.key for one in own.attempts))}
    _redact(db, assignment, ids, names)
    for essay in essays:
        leave(essay)
        essay.student.attempts.remove(essay)
        db.flush()
    db.execute(delete(EssayRow).where(EssayRow.id.in_(ids)))
    db.execute(delete(MemberRow).where(MemberRow.id.in_([own.id for own in gone])))
    db.expire_all()
    Members(db, assignment).raise_doubts()


def delete_assignment(scope: Scope) -> None:
    with _erasing(scope) as (db, assignment):
        for learner in learners_from(db, assignment):
            learner.ancestors = [id for id in learner.ancestors if id != assignment.id]


def forget_vectors(texts: Collection[str], languages: Collection[str]) -> None:
    _forget(_sentences(texts, languages))


def forget_replies(texts: Collection[str]) -> None:
    """A second reader's, even if there is none now."""
    from rubricate.reader.cache import ReplyCache

    ReplyCache().erase(texts)


@contextmanager
def _erasing(scope: Scope, *which: ColumnElement[bool]) -> Iterator[tuple[Session, AssignmentRow]]:
    """Some essays go when the block ends or, with no condition, the whole assignment.

    The vectors go first, since after the commit nothing would say which they were. They go again after it, in case a
    round put some back. The slow part of this is done before the write lock is taken.
    """
    with scope.reading() as (db, assignment):
        texts, rubrics = _texts(db, assignment, which), [rubric for _, rubric in _rubrics(db, assignment)]
    languages, writing = {rubric.language for rubric in rubrics}, "\n".join(map(tidy, texts))
    _forget(sentences := _sentences(texts, languages))
    forget_replies(texts)
    with scope.writing() as (db, assignment):
        late = _texts(db, assignment, which) - texts
        own = (EssayRow.assignment_id == assignment.id, *which)
        keys = set(db.scalars(select(EssayRow.key).where(*own)))
        late |= _unlearn(db, assignment, "\n".join([writing, *map(tidy, late)]), keys)
        _forget(more := _sentences(late, languages))
        clear_bank(db, assignment, which)
        yield db, assignment
        db.flush()
        db.execute(delete(EssayRow).where(*own) if which else delete(AssignmentRow).filter_by(id=assignment.id))
    _forget(sentences | more)
    forget_replies(texts | late)
    scope.store.scrub()


def _texts(db: Session, assignment: AssignmentRow, which: Sequence[ColumnElement[bool]]) -> set[str]:
    own = (EssayRow.assignment_id == assignment.id, *which)
    drafts = db.scalars(select(DraftRow.result).join(EssayRow).where(*own))
    return {*db.scalars(select(EssayRow.text).where(*own)), *(draft["text"] for draft in drafts)}


def _rubrics(db: Session, assignment: AssignmentRow) -> list[tuple[AssignmentRow, Rubric]]:
    rows = db.scalars(select(AssignmentRow).filter_by(teacher_id=assignment.teacher_id))
    return [(row, Rubric.stored(row.rubric)) for row in rows]


def _unlearn(db: Session, assignment: AssignmentRow, writing: str, keys: Collection[str]) -> set[str]:
    """Discard the models that the essays taught, and the references that were taken from them, which it returns."""
    learners, removed = learners_from(db, assignment), set()
    for other, rubric in _rubrics(db, assignment):
        references = [own for topic in rubric.topics for own in topic.references if own.essay]
        taken = [r for r in references if tidy(r.text) in writing or (other is assignment and r.essay in keys)]
        if taken:
            other.rubric = rubric_to_data(rubric.without_references(taken.__contains__))
            other.version += 1  # or an open editor would put them back
            removed |= {reference.text for reference in taken}
        if taken or other in learners:
            discard_model(db, other)
    return removed


def _sentences(texts: Collection[str], languages: Collection[str]) -> set[str]:
    """A class may have been read in its own language, and not in the rubric's."""
    cuts = ((text, segment(text, own)) for text in texts for own in {*languages, detect_language(text)} if own)
    found = {tidy(without_mark(span.of(text))) for text, layout in cuts for paragraph in layout for span in paragraph}
    return found | set(map(tidy, texts))


def _forget(sentences: Collection[str]) -> None:
    if sentences:
        for digest in default_digests():
            VectorCache(digest).forget(sentences)
        forget_answers(sentences)


def _redact(db: Session, assignment: AssignmentRow, essay_ids: Collection[str], names: Collection[str]) -> None:
    """From the accounts of uploads, and from sheets that wait."""
    mention = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, names))})(?![^\W_])")
    keys = set(map(name_key, names))

    def clean(words: str) -> bool:
        return not names or not (mention.search(words) or name_key(words) in keys)

    for upload in db.scalars(select(UploadRow).filter_by(assignment_id=assignment.id)):
        upload.arrivals = [arrival for arrival in upload.arrivals if arrival["essay_id"] not in essay_ids]
        upload.added = [id for id in upload.added if id not in essay_ids]
        upload.files = list(filter(clean, upload.files))
        upload.problems = [problem for problem in upload.problems if clean(problem.cause)]
        upload.notes = [note for note in upload.notes if clean(note.cause)]
    for sheet in db.scalars(select(SheetRow).filter_by(assignment_id=assignment.id)):
        sheet.lines = [line for line in sheet.lines if line["essay_id"] not in essay_ids and clean(line["who"])]
