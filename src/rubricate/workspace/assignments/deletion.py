"""Deleting for good: the rows, the cached vectors, the references taken from them, and the models that they taught."""

import re
from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.encoders.cache import VectorCache
from rubricate.encoders.encoder import open_encoder
from rubricate.rubric import Reference, Rubric
from rubricate.text.document import segment, tidy
from rubricate.workspace.assignments.rubrics import rubric_to_data
from rubricate.workspace.storage.scope import Scope, discard_model, essay_of, essays_of, learners_from
from rubricate.workspace.storage.tables import AssignmentRow, DraftRow, EssayRow, UploadRow


def delete_student(scope: Scope, essay_id: str) -> None:
    """One essay, with its drafts and link. A second from the same student stays: it may be the one that counts."""
    with scope.writing() as (db, assignment):
        essay = essay_of(db, assignment, essay_id)
        for upload in db.scalars(select(UploadRow).filter_by(assignment_id=assignment.id)):
            _redact(upload, essay)
        _erase(db, assignment, [essay])
    scope.store.scrub()


def delete_assignment(scope: Scope) -> None:
    with scope.writing() as (db, assignment):
        _erase(db, assignment, essays_of(db, assignment.id, texts=True))
        for learner in learners_from(db, assignment):
            learner.ancestors = [id for id in learner.ancestors if id != assignment.id]
        db.flush()
        db.delete(assignment)
    scope.store.scrub()


def forget_vectors(texts: Collection[str], languages: Collection[str]) -> None:
    if texts:
        cuts = ((text, segment(text, language)) for text in texts for language in languages)
        sentences = {tidy(span.of(text)) for text, layout in cuts for paragraph in layout for span in paragraph}
        VectorCache(open_encoder().id.digest).forget(sentences | {tidy(text) for text in texts})


def _erase(db: Session, assignment: AssignmentRow, essays: Sequence[EssayRow]) -> None:
    """The vectors go before the commit: after it, nothing would say which they were."""
    drafts = db.scalars(select(DraftRow).where(DraftRow.essay_id.in_([essay.id for essay in essays])))
    texts = [essay.text for essay in essays] + [draft.result["text"] for draft in drafts]
    learners, languages = learners_from(db, assignment), set()
    writing, keys = "\n".join(map(tidy, texts)), {essay.key for essay in essays}
    for other in db.scalars(select(AssignmentRow).filter_by(teacher_id=assignment.teacher_id)).all():
        rubric = Rubric.from_dict(other.rubric)
        references = [own for topic in rubric.topics for own in topic.references if own.essay]
        taken = [r for r in references if tidy(r.text) in writing or (other is assignment and r.essay in keys)]
        if taken:
            other.rubric = rubric_to_data(_without(rubric, taken))
            other.version += 1  # or an open editor would put them back
            texts += [reference.text for reference in taken]
        if taken or other in learners:
            discard_model(db, other)
            languages.add(rubric.language)
    forget_vectors(texts, languages)
    for essay in essays:
        db.delete(essay)


def _without(rubric: Rubric, taken: Collection[Reference]) -> Rubric:
    topics = tuple(
        topic.model_copy(update={"references": tuple(own for own in topic.references if own not in taken)})
        for topic in rubric.topics
    )
    return rubric.model_copy(update={"topics": topics})


def _redact(upload: UploadRow, essay: EssayRow) -> None:
    mention = re.compile(rf"(?<![^\W_])(?:{re.escape(essay.key)}|{re.escape(essay.name)})(?![^\W_])")
    upload.arrivals = [arrival for arrival in upload.arrivals if arrival["essay_id"] != essay.id]
    upload.files = [name for name in upload.files if not mention.search(name)]
    upload.problems = [problem for problem in upload.problems if not mention.search(problem.cause)]
    upload.notes = [note for note in upload.notes if not mention.search(note.cause)]
