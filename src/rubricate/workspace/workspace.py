"""The way in."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from platformdirs import user_data_path

from rubricate.encoders.cache import cache_folder
from rubricate.errors import InputError
from rubricate.workspace.accounts import Accounts
from rubricate.workspace.assignments.teacher import Assignments
from rubricate.workspace.records import Teacher
from rubricate.workspace.storage.scratch import sweep
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import TeacherRow
from rubricate.workspace.students.student import Proof, Student, by_link
from rubricate.workspace.training.models import Models
from rubricate.workspace.training.rounds import work_once
from rubricate.workspace.training.worker import Worker, backlog_for

if TYPE_CHECKING:
    from rubricate.reader.settings import SecondReader
    from rubricate.workspace.training.backlog import Backlog


class Workspace:
    """Opening it creates the folder and the schema, or brings them up to date. `database` is a PostgreSQL URL.

    A second `reader` is for every teacher. It is never stored, so no backup can bring one along.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        database: str | None = None,
        reader: "SecondReader | None" = None,
    ) -> None:
        if reader and cache_folder() is None:
            raise InputError("The web app keeps a second reader's replies in the cache. Unset RUBRICATE_CACHE=off.")
        self.store = Store(Path(folder or user_data_path("rubricate")), database)
        self.store.migrate()
        sweep(self.store.folder / "scratch")
        self.folder, self.accounts = self.store.folder, Accounts(self.store)
        self.reader, self._models = reader, Models(reader)
        self.worker: Worker | None = None

    def assignments(self, teacher: Teacher) -> Assignments:
        return Assignments(self.store, self._models, teacher)

    def student(self, proof: str | Proof) -> Student:
        """By their link's token. A NotFoundError for one that is wrong or revoked."""
        return Student(self.store, self._models, by_link(proof) if isinstance(proof, str) else proof)

    def remove(self, teacher: Teacher) -> None:
        """Delete a teacher and all their own assignments, for good."""
        assignments = self.assignments(teacher).of(None)
        for assignment in assignments.all():
            assignments.open(assignment.id).delete()
        with self.store.writing() as db:
            db.delete(db.get_one(TeacherRow, teacher.id))

    def start_worker(self) -> None:
        """Do the background work in another process until `close`, starting with what an earlier run left."""
        self.store.scrub()
        self.worker = self.worker or Worker(self.store, self.reader)

    def work(self) -> None:
        """Do all the waiting background work here and now."""
        while work_once(self.store, self._models, self.backlog) or (self.backlog and self.backlog.work_once()):
            pass

    @cached_property
    def backlog(self) -> "Backlog | None":
        """That of `work`. The worker has its own."""
        return backlog_for(self.reader, self.store)

    def check(self) -> None:
        """Raises if the database does not answer."""
        with self.store.engine.connect() as connection:
            connection.exec_driver_sql("SELECT 1")

    def close(self) -> None:
        if self.worker:
            self.worker.stop()
            self.worker = None
        self.store.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
