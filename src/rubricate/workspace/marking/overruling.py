"""The teacher's word against a flag or a misconception. The essay is scored again at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy.orm import Session

from rubricate.errors import InputError, ignore
from rubricate.essay import Ruling
from rubricate.grading.marks import scores_in
from rubricate.model.training import train
from rubricate.result import Result, TopicResult
from rubricate.rubric import Rubric
from rubricate.workspace.marking.rulings import file_rulings, rulings_in, to_assess
from rubricate.workspace.marking.score_store import RESULT, ScoreStore
from rubricate.workspace.marking.suggestions import filled, suggestion_of
from rubricate.workspace.records import ConflictError
from rubricate.workspace.storage.scope import Scope, ask_to_learn, essay_of
from rubricate.workspace.storage.tables import EssayRow, SuggestionRow, new_id
from rubricate.workspace.training.models import Models

MOST_PASSAGES = 5000  # in one essay
Filed = list[dict[str, Any]]


class Overrulings:
    """Either call may be made twice. Neither touches a score that the teacher has given."""

    def __init__(self, scope: Scope, models: Models) -> None:
        self._scope, self._models = scope, models

    def add(self, essay_id: str, rulings: Sequence[Ruling]) -> None:
        """They are taken back together."""

        def added(score_store: ScoreStore, essay: EssayRow) -> Filed:
            known = rulings_in(score_store, essay.overruled)
            if not (new := [ruling for ruling in dict.fromkeys(rulings) if ruling not in known]):
                return essay.overruled
            _check([*known, *new], score_store, essay.text)
            return [*essay.overruled, {"id": new_id(), "rulings": file_rulings(score_store, new)}]

        self._change(essay_id, added)

    def take_back(self, essay_id: str, overruling_id: str) -> None:
        self._change(essay_id, lambda _, essay: [own for own in essay.overruled if own["id"] != overruling_id])

    def _change(self, essay_id: str, changed: Callable[[ScoreStore, EssayRow], Filed]) -> None:
        """Assessing takes too long to hold the database for."""
        with self._scope.reading() as (db, assignment):
            row, score_store, version = (
                essay_of(db, assignment, essay_id),
                ScoreStore.of(assignment),
                assignment.version,
            )
            was, filed, essay = row.overruled, changed(score_store, row), to_assess(score_store, row)
        if filed == was:
            return
        model = self._models.find(self._scope) or train([], score_store.rubric, notify=ignore)
        model = self._models.with_kept_replies(model)
        before, after = self._models.assess(model, [essay, replace(essay, overruled=rulings_in(score_store, filed))])
        with self._scope.writing() as (db, assignment):
            row = essay_of(db, assignment, essay_id)
            if (row.overruled, row.text, assignment.version) != (was, essay.text, version):
                raise ConflictError("This essay or its rubric was changed elsewhere just now. Try again.")
            fresh = suggestion_of(essay, after, score_store.rubric)
            counted = _renew(db, fresh, before, after, score_store.rubric).scores
            if len(filed) > len(was):
                without = counted | {c: s for c, s in scores_in(before).items() if s != fresh.scores.get(c)}
                filed[-1] |= {"with_it": score_store.filed(counted), "without": score_store.filed(without)}
            row.overruled, row.version = filed, row.version + 1
            row.checkpoint = row.checkpoint and row.checkpoint | {"suggestion": None}
            ask_to_learn(db, assignment)


def _renew(db: Session, fresh: SuggestionRow, before: Result, after: Result, rubric: Rubric) -> SuggestionRow:
    """The model may have learned since the teacher read the suggestion, so only what the ruling changes is replaced."""
    if (row := db.get(SuggestionRow, fresh.essay_id)) is None:
        db.add(fresh)
        return fresh
    old, row.flags, row.priority = RESULT.validate_python(row.result), fresh.flags, fresh.priority
    if [own.function for own in before.sentences] != [own.function for own in after.sentences] or (
        len(old.sentences) != len(after.sentences)
    ):
        return filled(row, after, rubric)
    changed = {
        id: found
        for id, found in after.topics.items()
        if found != before.topics[id] or _mistakes(old.topics.get(id)) != _mistakes(found)
    }
    sentences = tuple(
        replace(own, strength={**own.strength, **{id: s for id, s in new.strength.items() if id in changed}})
        for own, new in zip(old.sentences, after.sentences, strict=True)
    )
    organization = old.organization if before.organization == after.organization else after.organization
    renewed = replace(after, topics={**old.topics, **changed}, sentences=sentences, organization=organization)
    return filled(row, renewed, rubric)


def _mistakes(found: TopicResult | None) -> object:
    return found.misconceptions if found else ()


def _check(rulings: Sequence[Ruling], score_store: ScoreStore, text: str) -> None:
    topics = {None, *(topic.id for topic in score_store.rubric.topics)}
    passages = [passage for ruling in rulings for passage in ruling.passages]
    if not all(ruling.topic in topics for ruling in rulings):
        raise ConflictError("The rubric no longer has that topic. Reload the page.")
    if len(passages) + len(rulings) > MOST_PASSAGES or not all(0 <= p.start < p.end <= len(text) for p in passages):
        raise InputError(f"A passage must lie inside the essay, and there may be at most {MOST_PASSAGES:,}.")
