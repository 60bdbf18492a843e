"""Pairs of essays whose evidence is nearly the same, and whose scores differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select

from rubricate.encoders.defaults import default_encoder
from rubricate.grading.scorecard import Column
from rubricate.insights.discrepancies import find_discrepancies
from rubricate.insights.excerpts import excerpt_of, mean_vectors, sentences_of
from rubricate.rubric import Rubric
from rubricate.workspace.marking.class_scores import hold_on
from rubricate.workspace.marking.criteria import (
    StudentAnswer,
    answer_of,
    column_at,
    counted_entries,
    own_score,
    results_of,
)
from rubricate.workspace.marking.entries import entries_of
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import ConflictError
from rubricate.workspace.storage.scope import Scope, essay_of
from rubricate.workspace.storage.tables import AcceptedPairRow, EssayRow


@dataclass(frozen=True, slots=True)
class UnevenPair:
    """`odd` also differs from `others` more that are like it. `accepted`: the teacher says that both are right."""

    column: Column
    odd: StudentAnswer
    like: StudentAnswer
    others: int
    accepted: bool


class Consistency:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def pairs(self) -> list[UnevenPair]:
        """By the scores that count, of which at least one is the teacher's."""
        with self._scope.reading() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            essays = [
                (entry, score_store.highlights(line.highlights))
                for entry, line in counted_entries(db, assignment, score_store)
                if not hold_on(entry)
            ]
            columns = [
                c for c in score_store.columns if not c.manual and any(own_score(e, c) is not None for e, _ in essays)
            ]
            results = results_of(db, [entry.id for entry, _ in essays] if columns else [])
            own = select(EssayRow.id).filter_by(assignment_id=assignment.id)
            rows = db.scalars(select(AcceptedPairRow).where(AcceptedPairRow.essay_id.in_(own)))
            accepted = {
                (row.key, frozenset(zip((row.essay_id, row.other_id), row.scores, strict=True))) for row in rows
            }
        pairs = []
        for column in columns:
            answers = [
                answer_of(e, results[e.id].text, excerpt_of(results[e.id], column.id, own.get(column.id)), column)
                for e, own in essays
            ]
            for odd, like, others in _uneven(answers, column, score_store.rubric):
                scores = frozenset((own.essay.id, own.essay.scores[column.id].value) for own in (odd, like))
                pairs.append(UnevenPair(column, odd, like, others, (score_store.keys[column.id], scores) in accepted))
        return pairs

    def accept(self, rubric_version: int, number: int, essay_ids: tuple[str, str], *, accepted: bool = True) -> None:
        """Say that both scores are right, which holds until either changes. Or take that back."""
        with self._scope.writing() as (db, assignment):
            if assignment.version != rubric_version:
                raise ConflictError("The rubric was changed elsewhere, so this was not saved. Go back and reload.")
            score_store = ScoreStore.of(assignment)
            column, (one, other) = column_at(score_store.columns, number), sorted(essay_ids)
            found = (entries_of(db, assignment, EssayRow.id == essay_of(db, assignment, id).id) for id in (one, other))
            scores = [entry.scores[column.id].value for (entry,) in found]
            pair = {"essay_id": one, "other_id": other, "key": score_store.keys[column.id]}
            db.execute(delete(AcceptedPairRow).filter_by(**pair))
            if accepted:
                db.add(AcceptedPairRow(**pair, scores=scores))


def _uneven(
    answers: Sequence[StudentAnswer], column: Column, rubric: Rubric
) -> Iterator[tuple[StudentAnswer, StudentAnswer, int]]:
    scored = [(own, score) for own in answers if (score := own.essay.scores[column.id].value) is not None]
    if not (compared := [(own, score) for own, score in scored if own.excerpt.read]):
        return
    passages = [sentences_of(own.text, own.excerpt) for own, _ in compared]
    vectors, scores = mean_vectors(passages, default_encoder(rubric)), [score for _, score in compared]
    given = [own.score is not None for own, _ in compared]
    for found in find_discrepancies(list(map(" ".join, passages)), vectors, scores, given, rubric.language):
        yield compared[found.odd][0], compared[found.like][0], found.others
