"""A round of background work: a first pass where one is lacking, then training and new suggestions."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from rubricate.encoders.hub import NO_DOWNLOAD
from rubricate.errors import InputError, Problem, ignore
from rubricate.essay import Essay
from rubricate.files import DISK_FULL, disk_is_full
from rubricate.languages.detection import detect_language
from rubricate.model import Model
from rubricate.model.language import in_class_language
from rubricate.model.suggesting import suggest
from rubricate.model.training import train
from rubricate.runtime import DOWNLOADING
from rubricate.workspace.assignments.deletion import forget_vectors
from rubricate.workspace.marking.rulings import to_assess
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.marking.suggestions import store_suggestions, suggestion_of
from rubricate.workspace.records import ConflictError, NotFoundError
from rubricate.workspace.storage.scope import Scope, essays_of
from rubricate.workspace.storage.store import Store, in_turns
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, ModelRow, SuggestionRow, new_id
from rubricate.workspace.training.lessons import Lessons
from rubricate.workspace.training.models import Models, to_bytes
from rubricate.workspace.training.retries import WILL_TRY_AGAIN

if TYPE_CHECKING:
    from rubricate.workspace.training.backlog import Backlog

FIRST_PASS_BATCH = 15
RANKED = 20
MOST_ATTEMPTS = 3
SECONDS_BETWEEN_REPORTS = 0.5
OF_TRAINING_ALONE = ("unread", "exposure")  # assessing counts the unread again, and the file stays in the database

log = logging.getLogger(__name__)


def work_once(store: Store, models: Models, backlog: "Backlog | None" = None) -> bool:
    """One round for each assignment that waits, so that none holds up the others for long. False if none did."""
    with store.reading() as db:
        waiting = select(AssignmentRow.teacher_id, AssignmentRow.id).where(
            AssignmentRow.finished < AssignmentRow.wanted
        )
        scopes = [
            Scope(store, *row) for row in db.execute(waiting.order_by(AssignmentRow.attempts, AssignmentRow.round))
        ]
    for scope in scopes:
        with suppress(NotFoundError, ConflictError):  # deleted, or changed so that it must start again
            _attempt(scope, models, backlog)
    return bool(scopes)


def _attempt(scope: Scope, models: Models, backlog: "Backlog | None") -> None:
    """A round that kills its process can report nothing, so it is counted before it begins."""
    with scope.writing() as (_, assignment):
        if assignment.attempts >= MOST_ATTEMPTS:
            assignment.finished, assignment.progress, assignment.attempts = assignment.wanted, [], 0
            assignment.error = "The work stopped each time it was tried, perhaps for lack of memory. Split the class."
            return
        assignment.attempts += 1
    try:
        Round(scope, models, backlog).run()
    finally:
        with scope.writing() as (_, assignment):
            assignment.attempts = 0


class Round:
    """It uses what the second reader has said so far, and leaves the rest to the `backlog`."""

    def __init__(self, scope: Scope, models: Models, backlog: "Backlog | None" = None) -> None:
        self._backlog = backlog
        self._scope, self._models, self._reported = scope, models, time.monotonic()
        with scope.reading() as (db, assignment):
            score_store = ScoreStore.of(assignment)
            self._rubric, self._wanted, self._epoch = score_store.rubric, assignment.wanted, assignment.epoch
            rows = essays_of(db, assignment.id, texts=True)
            self._own = [to_assess(score_store, row) for row in rows]
            self._marked = [score_store.training_essay(row) for row in rows]
            self._overruled = {row.id: row.overruled for row in rows}
            self._scored = Lessons(score_store, [*essays_of(db, *assignment.ancestors, texts=True), *rows]).essays()
            self._names = {row.id: row.student.name for row in essays_of(db, assignment.id, *assignment.ancestors)}
            known = select(SuggestionRow.essay_id).join(EssayRow).where(EssayRow.assignment_id == assignment.id)
            self._assessed = set(db.scalars(known))

    def run(self) -> None:
        try:
            self._settle_language()
            self._first_pass()
            self._rank(self._learn())
        except (NotFoundError, ConflictError):
            raise
        except InputError as error:
            self._fail(error.worded({NO_DOWNLOAD: WILL_TRY_AGAIN}))
        except Exception as error:
            log.exception("Learning failed for assignment %s", self._scope.assignment_id)
            unknown = "Something went wrong while the model was learning. Your scores are safe. Try again."
            self._fail(str(DISK_FULL) if disk_is_full(error) else unknown)
        finally:
            self._forget_deleted()

    def _settle_language(self) -> None:
        """A guess from a few headings gives way to the class's language, for the students' pages too."""
        if not (self._rubric.is_terse and self._rubric.language == detect_language(self._rubric.wording)):
            return
        fitted = in_class_language(self._rubric, [essay.text for essay in self._own], ignore)
        if fitted.language != self._rubric.language:
            with self._writing() as (_, assignment):
                assignment.rubric, self._rubric = assignment.rubric | {"language": fitted.language}, fitted

    def _first_pass(self) -> None:
        if not (fresh := [essay for essay in self._own if essay.id not in self._assessed]):
            return
        self._report("Reading the essays", 0, len(fresh), surely=True)
        model = self._models.find(self._scope, self._report)
        model = model or train([], self._rubric, progress=self._report, notify=ignore)
        for start in range(0, len(fresh), FIRST_PASS_BATCH):
            batch = fresh[start : start + FIRST_PASS_BATCH]
            rows = _suggestions(model, batch)
            with self._writing() as (db, assignment):
                self._store(db, rows)
                assignment.round += 1
                assignment.progress = ["Reading the essays", start + len(batch), len(fresh)]

    def _learn(self) -> Model:
        self._report("Learning from your scores" if self._scored else "Comparing the essays", 0, 0, surely=True)
        teaching = {essay.id for essay in self._scored}
        others = [essay for essay in self._own if essay.id not in teaching]  # they show what is usual in this class
        notes: list[Problem] = []
        reader = self._backlog.reader(self._scope) if self._backlog else None
        model = train(self._scored + others, self._rubric, reader=reader, progress=self._report, notify=notes.append)
        notes[:] = [note for note in notes if note.kind not in OF_TRAINING_ALONE]
        self._report("Updating the suggestions", 0, 0, surely=True)
        rows = _suggestions(model.with_reader(reader, notify=notes.append), self._own)
        file = to_bytes(self._scope.store, model)
        for lot in in_turns(rows):
            with self._writing() as (db, _):
                self._store(db, lot)
        with self._writing() as (db, assignment):
            assignment.round += 1
            learned = {"taught": len(self._scored), "agreement": model.agreement, "file": file}
            learned |= {"reader_agreement": model.reader_agreement}
            db.merge(
                ModelRow(assignment_id=assignment.id, stamp=new_id(), notes=list(map(self._named, notes)), **learned)
            )
            assignment.finished, assignment.progress, assignment.error = self._wanted, [], None
            waiting = self._backlog and reader and self._backlog.take(self._scope, self._epoch, reader)
            assignment.reading = waiting or []
        return model

    def _store(self, db: Session, rows: Sequence[SuggestionRow]) -> None:
        """Not for an essay in which something was overruled since the round began. That one has a newer suggestion."""
        found = db.execute(select(EssayRow.id, EssayRow.overruled).where(EssayRow.id.in_(r.essay_id for r in rows)))
        same = {id for id, overruled in found if overruled == self._overruled[id]}
        store_suggestions(db, [row for row in rows if row.essay_id in same])

    def _named(self, note: Problem) -> Problem:
        """Training knows an essay by its row's id."""
        id = note.facts.get("essay")
        return replace(note, cause=note.cause.replace(id, self._names[id])) if id else note

    def _rank(self, model: Model) -> None:
        """After the round has finished, since new suggestions need not wait for it. Till then the old order holds."""
        with self._scope.reading() as (_, assignment):
            if assignment.wanted > self._wanted:  # the next round would only have to do it again
                return
        best = suggest(model, self._marked, RANKED)
        with self._scope.writing() as (db, assignment):
            own = select(EssayRow.id).filter_by(assignment_id=assignment.id)
            db.execute(update(SuggestionRow).where(SuggestionRow.essay_id.in_(own)).values(rank=None))
            for rank, essay in enumerate(best):
                db.execute(update(SuggestionRow).filter_by(essay_id=essay.id).values(rank=rank))

    def _fail(self, message: str) -> None:
        with self._writing() as (_, assignment):
            assignment.finished, assignment.progress, assignment.error = self._wanted, [], message

    def _report(self, stage: str, done: int, total: int, surely: bool = False) -> None:
        downloading = stage.startswith(DOWNLOADING)
        surely = surely or (downloading and not total)
        if not surely and time.monotonic() - self._reported < SECONDS_BETWEEN_REPORTS:
            return
        self._reported = time.monotonic()
        if downloading:  # it goes on whatever becomes of the round, since the next would start anew
            with suppress(NotFoundError), self._scope.writing() as (_, assignment):
                assignment.progress, assignment.error = [stage, done, total], None
        else:
            with self._writing() as (_, assignment):
                assignment.progress = [stage, done, total]

    @contextmanager
    def _writing(self) -> Iterator[tuple[Session, AssignmentRow]]:
        with self._scope.writing() as (db, assignment):
            if assignment.epoch != self._epoch or assignment.finished >= self._wanted:
                raise ConflictError("This round is out of date.")
            yield db, assignment

    def _forget_deleted(self) -> None:
        """An essay that was deleted during the round may have been encoded again since."""
        essays = {essay.id: essay.text for essay in (*self._scored, *self._own)}
        with self._scope.store.reading() as db:
            own = select(EssayRow.id).join(AssignmentRow).where(AssignmentRow.teacher_id == self._scope.teacher_id)
            gone = essays.keys() - set(db.scalars(own))
        if gone:
            self._models.clear()
            forget_vectors([essays[id] for id in gone], [self._rubric.language])


def _suggestions(model: Model, essays: Sequence[Essay]) -> list[SuggestionRow]:
    return [suggestion_of(*own, model.rubric) for own in zip(essays, model.assess(essays), strict=True)]
