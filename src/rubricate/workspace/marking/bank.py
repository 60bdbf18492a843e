"""A teacher's comments for reuse, in all their assignments. A use is any piece of feedback in the same words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from rubricate.errors import InputError
from rubricate.workspace.marking.fields import Fields, plain, under, words_in
from rubricate.workspace.marking.offers import CommentOffer, offers_for
from rubricate.workspace.marking.score_store import LONGEST_FEEDBACK, ScoreStore
from rubricate.workspace.records import NotFoundError
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.tables import AssignmentRow, BankRow, EssayRow


@dataclass(frozen=True, slots=True)
class BankedComment:
    """`criterion` is the name of the one that it was kept under, and `column` that one's id, if this rubric has it.

    `uses` counts essays, in all the teacher's assignments.
    """

    id: str
    words: str
    criterion: str
    column: str | None
    uses: int


class CommentBank:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def all(self) -> list[BankedComment]:
        """The most used first."""
        with self._scope.reading() as (db, assignment):
            score_store, rows = ScoreStore.of(assignment), _rows(db, assignment)
            uses = Counter(words for own in _annotated(db, assignment) for words in set(said_in(own))) if rows else {}
            by_key = {score_store.keys[column.id]: column for column in score_store.columns}
            by_name = {column.name.casefold(): column for column in score_store.columns}
            found = ((row, by_key.get(row.key) or by_name.get(row.criterion.casefold())) for row in rows)
            comments = [
                BankedComment(r.id, r.words, c.name if c else r.criterion, c.id if c else None, uses.get(r.words, 0))
                for r, c in found
            ]
            return sorted(comments, key=lambda comment: -comment.uses)

    def offers(self, essay_id: str) -> list[CommentOffer]:
        return offers_for(self._scope, essay_id)

    def add(self, words: str, column: str | None) -> None:
        with self._scope.writing() as (db, assignment):
            _add(db, assignment, ScoreStore.of(assignment), _checked(words), column, None)

    def edit(self, comment_id: str, words: str, column: str | None = None, *, everywhere: bool = False) -> int:
        """An empty `column` is no criterion, and None the same one. Gives the number of essays that were changed."""
        with self._scope.writing() as (db, assignment):
            row = _row(db, assignment, comment_id)
            if column is not None:
                row.key, row.criterion = _place(ScoreStore.of(assignment), column)
            return _reword(db, assignment, row, _checked(words), everywhere)

    def delete(self, comment_id: str) -> None:
        """From the bank alone. The essays that have it keep it."""
        with self._scope.writing() as (db, assignment):
            db.delete(_row(db, assignment, comment_id))


def bank_words(db: Session, assignment: AssignmentRow, store: ScoreStore, essay: EssayRow, fields: Fields) -> None:
    """Do what the `reword` and `bank` fields of a saved essay ask."""
    for name, old in under("reword", fields).items():
        if (words := words_in(name, fields.get(name, ""))) and (row := _find(db, assignment, old)):
            _reword(db, assignment, row, words, everywhere=True)
    passages = store.read(essay).passages
    for name in under("bank", fields):
        kind, _, which = name.partition(":")
        if words := words_in(name, fields.get(name, "")):
            column = passages[which].column if kind == "passage" and which in passages else which
            _add(db, assignment, store, words, column, essay.id)


def said_in(essay: EssayRow) -> Iterator[str]:
    yield essay.comment
    yield from (words for words in essay.feedback.values() if isinstance(words, str))
    yield from (passage["words"] for passage in essay.passages.values())


def _annotated(db: Session, assignment: AssignmentRow) -> Sequence[Any]:
    """Of all the teacher's essays that have any words of theirs, these columns alone."""
    columns = select(EssayRow.id, EssayRow.comment, EssayRow.feedback, EssayRow.passages).join(AssignmentRow)
    worded = (EssayRow.comment != "") | (EssayRow.feedback != {}) | (EssayRow.passages != {})
    return db.execute(columns.where(AssignmentRow.teacher_id == assignment.teacher_id, worded)).all()


def _reword(db: Session, assignment: AssignmentRow, row: BankRow, words: str, everywhere: bool) -> int:
    if (old := row.words) == words:
        return 0
    if twin := _find(db, assignment, words):
        db.delete(twin)
    row.words = words
    users = [essay for essay in _annotated(db, assignment) if old in said_in(essay)] if everywhere else []
    for essay in users:
        changes = {
            "comment": words if essay.comment == old else essay.comment,
            "feedback": {key: words if own == old else own for key, own in essay.feedback.items()},
            "passages": {
                id: own | {"words": words} if own["words"] == old else own for id, own in essay.passages.items()
            },
        }
        db.execute(update(EssayRow).filter_by(id=essay.id).values(**changes, version=EssayRow.version + 1))
    return len(users)


def _add(
    db: Session, assignment: AssignmentRow, store: ScoreStore, words: str, column: str | None, essay_id: str | None
) -> None:
    if not _find(db, assignment, words):
        key, criterion = _place(store, column)
        db.add(BankRow(teacher_id=assignment.teacher_id, essay_id=essay_id, key=key, criterion=criterion, words=words))


def _place(store: ScoreStore, column: str | None) -> tuple[str, str]:
    return next(((store.keys[own.id], own.name) for own in store.columns if own.id == column), ("", ""))


def _checked(words: str) -> str:
    if not 0 < len(words := plain(words)) <= LONGEST_FEEDBACK:
        raise InputError(f"Write a comment of 1 to {LONGEST_FEEDBACK:,} characters.")
    return words


def _rows(db: Session, assignment: AssignmentRow) -> Sequence[BankRow]:
    return db.scalars(select(BankRow).filter_by(teacher_id=assignment.teacher_id).order_by(BankRow.created)).all()


def _find(db: Session, assignment: AssignmentRow, words: str) -> BankRow | None:
    return db.scalar(select(BankRow).filter_by(teacher_id=assignment.teacher_id, words=words))


def _row(db: Session, assignment: AssignmentRow, comment_id: str) -> BankRow:
    if row := db.scalar(select(BankRow).filter_by(id=comment_id, teacher_id=assignment.teacher_id)):
        return row
    raise NotFoundError("That comment is no longer in your bank.")
