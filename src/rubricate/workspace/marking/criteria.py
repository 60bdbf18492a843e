"""One criterion across the class, in groups that stay as they are until the teacher asks for new ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pydantic import TypeAdapter
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from rubricate.encoders.defaults import default_encoder
from rubricate.grading.scorecard import Column
from rubricate.insights.excerpts import Excerpt, excerpt_of, is_answer, mean_vectors, sentences_of
from rubricate.insights.grouping import group
from rubricate.result import TEACHER, Result
from rubricate.rubric import Rubric
from rubricate.workspace.marking.class_scores import EditOutcome, Hold, ScoreEdit, edit_scores, hold_on
from rubricate.workspace.marking.entries import Entries, Line, lines_of
from rubricate.workspace.marking.score_store import RESULT, ScoreStore
from rubricate.workspace.records import EssaySummary, NotFoundError
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, ModelRow, PlacementRow, SuggestionRow

EXCERPT = TypeAdapter(Excerpt)


@dataclass(frozen=True, slots=True)
class StudentAnswer:
    """One student's work on one criterion. `score` is the teacher's."""

    essay: EssaySummary
    text: str
    excerpt: Excerpt
    score: float | None


@dataclass(frozen=True, slots=True)
class CriterionGroups:
    """`held` are not in any group. `scored` counts the teacher's scores in each column, out of `essays`.

    `short`: most of the texts are short answers. `stale`: there are newer suggestions than those in the groups.
    """

    column: Column
    groups: list[list[StudentAnswer]]
    held: list[tuple[EssaySummary, Hold]]
    scored: dict[str, int]
    essays: int
    short: bool
    stale: bool


class Criteria:
    """A criterion is named by its number in the rubric, from 1."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def first_unfinished(self) -> int | None:
        """Or else the first. None if the rubric has nothing to score."""
        with self._scope.reading() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            filed = db.scalars(select(EssayRow.scores).filter_by(assignment_id=assignment.id, counts=True)).all()
        columns = score_store.columns
        unfinished = [c for c in columns if not all(score_store.slots[c.id] in scores for scores in filed)]
        return next((column.number for column in (*unfinished, *columns)), None)

    def groups(self, number: int) -> CriterionGroups:
        """Essays that have no place yet are put in new groups, after the others."""
        with self._scope.reading() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            column = column_at(score_store.columns, number)
            key, entries = score_store.keys[column.id], counted_entries(db, assignment, score_store)
            texts, places = texts_of(db, assignment), _places(db, assignment, key)
            new = [entry for entry, _ in entries if entry.id not in places and not hold_on(entry)]
            if _is_preparing(db, assignment, [entry for entry, _ in entries]):
                new = []
            results = results_of(db, [entry.id for entry in new])
        if new:
            own = {entry.id: score_store.highlights(row.highlights).get(column.id) for entry, row in entries}
            answers = [answer_of(e, texts[e.id], excerpt_of(results[e.id], column.id, own[e.id]), column) for e in new]
            stamps = {row.id: _stamp(assignment, row.digest) for _, row in entries}
            places = self._place(key, _arranged(answers, column, score_store.rubric), stamps, assignment.round)
        listed = {entry.id: entry for entry, _ in entries if entry.id in places and not hold_on(entry)}

        def answer(place: PlacementRow) -> StudentAnswer:
            id = place.essay_id
            return answer_of(listed[id], texts[id], EXCERPT.validate_python(place.excerpt), column)

        placed = sorted((places[id] for id in listed), key=lambda place: (place.cluster, place.position))
        return CriterionGroups(
            column,
            [list(map(answer, own)) for _, own in groupby(placed, lambda place: place.cluster)],
            [(entry, hold_on(entry) or "unassessed") for entry, _ in entries if entry.id not in listed],
            {c.id: sum(own_score(entry, c) is not None for entry, _ in entries) for c in score_store.columns},
            len(entries),
            are_answers(texts.values()),
            any(place.round < assignment.round for place in placed),
        )

    def regroup(self, number: int) -> None:
        """By today's suggestions, with what the teacher has scored at the end."""
        with self._scope.writing() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            key = score_store.keys[column_at(score_store.columns, number).id]
            own = select(EssayRow.id).filter_by(assignment_id=assignment.id)
            db.execute(delete(PlacementRow).where(PlacementRow.key == key, PlacementRow.essay_id.in_(own)))

    def score(self, rubric_version: int, edits: Sequence[ScoreEdit]) -> list[EditOutcome]:
        return edit_scores(self._scope, rubric_version, edits)

    def note_seen(self, essay_ids: Collection[str]) -> None:
        """Their suggestions have been on the screen, so they cannot be scored blind."""
        with self._scope.writing() as (db, assignment):
            seen = update(EssayRow).where(EssayRow.assignment_id == assignment.id, EssayRow.id.in_(essay_ids))
            db.execute(seen.values(opened=True))

    def _place(
        self, key: str, groups: list[list[StudentAnswer]], stamps: dict[str, str], round: int
    ) -> dict[str, PlacementRow]:
        """Meanwhile another tab may have placed them, or deleted one."""
        with self._scope.writing() as (db, assignment):
            places = _places(db, assignment, key)
            waiting = set(db.scalars(select(EssayRow.id).filter_by(assignment_id=assignment.id))) - places.keys()
            db.execute(delete(PlacementRow).where(PlacementRow.key == key, PlacementRow.essay_id.in_(waiting)))
            first = max((place.cluster + 1 for place in places.values()), default=0)
            for cluster, answers in enumerate(groups, first):
                for position, answer in enumerate(answers):
                    if (id := answer.essay.id) in waiting:
                        excerpt = EXCERPT.dump_python(answer.excerpt, mode="json")
                        where = {"round": round, "cluster": cluster, "position": position}
                        places[id] = PlacementRow(essay_id=id, key=key, stamp=stamps[id], excerpt=excerpt, **where)
                        db.add(places[id])
            return places


def column_at(columns: Sequence[Column], number: int) -> Column:
    if not 1 <= number <= len(columns):
        raise NotFoundError("The rubric has no such criterion. It may have been changed.")
    return columns[number - 1]


def counted_entries(db: Session, assignment: AssignmentRow, score_store: ScoreStore) -> list[tuple[EssaySummary, Line]]:
    entries = Entries(score_store)
    return [(entries.of(line), line) for line in lines_of(db, assignment, EssayRow.counts)]


def texts_of(db: Session, assignment: AssignmentRow) -> dict[str, str]:
    query = select(EssayRow.id, EssayRow.text).filter_by(assignment_id=assignment.id, counts=True)
    return {row.id: row.text for row in db.execute(query)}


def results_of(db: Session, essay_ids: Collection[str]) -> dict[str, Result]:
    query = select(SuggestionRow.essay_id, SuggestionRow.result).where(SuggestionRow.essay_id.in_(essay_ids))
    return {id: RESULT.validate_python(result | {"feedback": ()}) for id, result in db.execute(query)}


def are_answers(texts: Collection[str]) -> bool:
    return sum(is_answer(text) for text in texts if text) > sum(map(bool, texts)) / 2


def own_score(entry: EssaySummary, column: Column) -> float | None:
    score = entry.scores[column.id]
    return score.value if score.by == TEACHER else None


def answer_of(entry: EssaySummary, text: str, excerpt: Excerpt, column: Column) -> StudentAnswer:
    return StudentAnswer(entry, text, excerpt, own_score(entry, column))


def _arranged(answers: Sequence[StudentAnswer], column: Column, rubric: Rubric) -> list[list[StudentAnswer]]:
    """Those that have a score go by it, and not by their suggestion. Where nothing else differs, they go by name."""
    named = sorted(answers, key=lambda own: own.essay.name.casefold())
    listed = [own if own.score is None else replace(own, excerpt=replace(own.excerpt, basis="scored")) for own in named]
    excerpts = [own.excerpt if own.score is None else replace(own.excerpt, suggested=own.score) for own in listed]
    vectors = mean_vectors([sentences_of(own.text, own.excerpt) for own in listed], default_encoder(rubric))
    return [[listed[n] for n in rows] for rows in group(excerpts, vectors, column.scale)]


def _is_preparing(db: Session, assignment: AssignmentRow, entries: Sequence[EssaySummary]) -> bool:
    """Groups are kept, so they are not made from a part of the class, or before the model has compared it."""
    ready = all(entry.assessed for entry in entries) and db.get(ModelRow, assignment.id) is not None
    return assignment.finished < assignment.wanted and not ready


def _stamp(assignment: AssignmentRow, digest: str) -> str:
    return f"{assignment.version} {digest}"


def _places(db: Session, assignment: AssignmentRow, key: str) -> dict[str, PlacementRow]:
    query = select(PlacementRow, EssayRow.digest).join(EssayRow)
    found = db.execute(query.where(EssayRow.assignment_id == assignment.id, PlacementRow.key == key))
    return {place.essay_id: place for place, digest in found if place.stamp == _stamp(assignment, digest)}
