"""Which banked comments to offer on an essay: those that the teacher has put on a sentence like one of its own.

In a class that writes on one subject, most sentences are alike. So the example must also be nearer than any that got
another comment, and than any in an essay that the teacher passed without this one.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.encoders.defaults import default_encoder
from rubricate.essay import Span
from rubricate.languages.detection import UNKNOWN
from rubricate.numeric import Floats
from rubricate.text.document import read_documents, tidy
from rubricate.text.sentences import without_mark
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.storage.scope import Scope, essay_of
from rubricate.workspace.storage.tables import AssignmentRow, BankRow, EssayRow, SuggestionRow

LIKE, LIKE_IN_ANY_LANGUAGE = 0.7, 0.8  # cosines, which run higher with an encoder of many languages
MOST_OFFERS = 5
MOST_ESSAYS, MOST_EXAMPLES = 400, 30  # to look through, and for one comment
LONGEST_EXAMPLE = 3  # sentences: a comment on more is about none of them
MOST_PASSED, MOST_PASSED_SENTENCES = 60, 600

Sentences = Mapping[str, Sequence[str]]  # by a comment's words


@dataclass(frozen=True, slots=True)
class CommentOffer(Span):
    words: str


def offers_for(scope: Scope, essay_id: str) -> list[CommentOffer]:
    """The examples are read from the essays each time, so they go when an essay does."""
    with scope.reading() as (db, assignment):
        essay, rubric = essay_of(db, assignment, essay_id), ScoreStore.of(assignment).rubric
        banked = {row.words: row.created for row in db.scalars(select(BankRow).filter_by(teacher_id=scope.teacher_id))}
        if essay.blind or not (examples := _examples(db, essay, scope.teacher_id, banked)):
            return []
        passed = _passed(db, essay, {words: banked[words] for words in examples})
        text, given = essay.text, {own["words"] for own in essay.passages.values()}
    encoder = default_encoder(rubric)
    [document] = read_documents([text], rubric.language, encoder)
    distinct = {s: n for n, s in enumerate({s for own in (*examples.values(), *passed.values()) for s in own})}
    cosines = document.vectors @ encoder.encode([tidy(without_mark(sentence)) for sentence in distinct]).T

    def nearest(sentences: Sentences) -> Floats:
        """Comments by the essay's sentences."""
        return np.array([cosines[:, [distinct[s] for s in sentences[w]]].max(axis=1, initial=0) for w in examples])

    near = nearest(examples)
    like = LIKE_IN_ANY_LANGUAGE if encoder.reads(UNKNOWN) else LIKE
    near *= (near >= like) & (near >= near.max(axis=0)) & (near >= nearest(passed))
    found = [
        (own.max(), words, document.spans[own.argmax()]) for words, own in zip(examples, near, strict=True) if own.any()
    ]
    found.sort(key=lambda match: -match[0])
    return [CommentOffer(span.start, span.end, words) for _, words, span in found if words not in given][:MOST_OFFERS]


def _examples(db: Session, essay: EssayRow, teacher_id: str, banked: Collection[str]) -> Sentences:
    """The sentences that each comment was put on, in this assignment first and then in the latest others."""
    query = select(EssayRow.text, EssayRow.passages).join(AssignmentRow)
    query = query.where(AssignmentRow.teacher_id == teacher_id, EssayRow.passages != {}, EssayRow.id != essay.id)
    query = query.order_by(AssignmentRow.id != essay.assignment_id, AssignmentRow.created.desc(), EssayRow.position)
    examples: dict[str, list[str]] = defaultdict(list)
    for text, passages in db.execute(query.limit(MOST_ESSAYS)):
        for own in passages.values():
            if own["words"] in banked and len(own["sentences"]) <= LONGEST_EXAMPLE:
                examples[own["words"]] += [text[start:end] for start, end in own["sentences"]]
    return {words: own[:MOST_EXAMPLES] for words, own in examples.items()}


def _passed(db: Session, essay: EssayRow, banked: Mapping[str, datetime]) -> Sentences:
    """For each comment, the sentences of the latest essays that were read after it was banked, and did not get it."""
    query = select(EssayRow.taught, EssayRow.passages, SuggestionRow.result).join(SuggestionRow)
    query = query.where(EssayRow.assignment_id == essay.assignment_id, EssayRow.id != essay.id, SuggestionRow.kept)
    query = query.where(EssayRow.taught > min(banked.values())).order_by(EssayRow.taught.desc())
    passed: dict[str, list[str]] = {words: [] for words in banked}
    room = MOST_PASSED_SENTENCES
    for taught, passages, result in db.execute(query.limit(MOST_PASSED)):
        sentences = [result["text"][own["start"] : own["end"]] for own in result["sentences"]]
        for words in banked.keys() - {own["words"] for own in passages.values()}:
            passed[words] += sentences if taught and taught > banked[words] else ()
        if (room := room - len(sentences)) <= 0:
            break
    return passed
