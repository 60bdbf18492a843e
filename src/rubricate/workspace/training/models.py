"""Model files, which lie in the database so that backup and deletion cover them."""

from dataclasses import replace
from threading import Lock, Semaphore
from typing import TYPE_CHECKING

from sqlalchemy import select

from rubricate.errors import ignore
from rubricate.essay import Essay
from rubricate.model import Model, load
from rubricate.result import Result
from rubricate.runtime import Progress, silent
from rubricate.workspace.records import ConflictError
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import ModelRow

if TYPE_CHECKING:
    from rubricate.reader.settings import SecondReader

MOST_LOADED = 8
SECONDS_FOR_A_DRAFT = 30  # of one request, while a student waits


class Models:
    """Keeps the last few that were used in memory. None of them asks the server's second `reader` by itself."""

    def __init__(self, reader: "SecondReader | None" = None) -> None:
        self.reader = reader
        self._loaded: dict[str, tuple[str, Model]] = {}
        self._loading = Lock()
        self._assessing = Semaphore(2)  # more threads than this only get in each other's way

    def find(self, scope: Scope, progress: Progress = silent) -> Model | None:
        with self._loading:
            stamp, model = self._loaded.pop(scope.assignment_id, ("", None))
            with scope.reading() as (db, assignment):
                if (row := db.scalar(select(ModelRow).filter_by(assignment_id=assignment.id))) is None:
                    return None
                file = row.file if row.stamp != stamp else b""
            if file or model is None:
                model = _from_bytes(scope.store, file, progress)
            self._loaded = dict([*self._loaded.items(), (scope.assignment_id, (row.stamp, model))][-MOST_LOADED:])
            return model

    def get(self, scope: Scope) -> Model:
        if model := self.find(scope):
            return model
        raise ConflictError("The model for this assignment is being prepared. Try again in a moment.")

    def assess(self, model: Model, essays: list[Essay | str]) -> list[Result]:
        with self._assessing:
            return model.assess(essays)

    def with_kept_replies(self, model: Model) -> Model:
        """It sends nothing."""
        if self.reader is None:
            return model
        from rubricate.reader.deferring import DeferringReader

        return model.with_reader(DeferringReader.of(self.reader), notify=ignore)

    def assess_drafts(self, model: Model, essays: list[Essay | str]) -> list[Result]:
        """With the reader, but only if it reads them all, or they could not be compared."""
        if self.reader:
            reader = replace(self.reader, timeout=min(self.reader.timeout, SECONDS_FOR_A_DRAFT))
            results = model.with_reader(reader, notify=ignore).assess(essays)
            if len({frozenset(own.second_reading.opinions if own.second_reading else ()) for own in results}) == 1:
                return results
        return self.assess(model, essays)

    def clear(self) -> None:
        with self._loading:
            self._loaded = {}


def to_bytes(store: Store, model: Model) -> bytes:
    with store.scratch() as folder:
        model.save(folder / "model")
        return (folder / "model").read_bytes()


def _from_bytes(store: Store, file: bytes, progress: Progress) -> Model:
    with store.scratch() as folder:
        (folder / "model").write_bytes(file)
        return load(folder / "model", progress=progress, notify=ignore)
