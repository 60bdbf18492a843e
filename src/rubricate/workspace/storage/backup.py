"""A backup is one SQLite file, whichever database it came from, and can be restored to either."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, delete, select
from sqlalchemy.exc import DBAPIError

from rubricate.errors import InputError, Problem
from rubricate.files import explained, replacing
from rubricate.workspace.records import ConflictError
from rubricate.workspace.storage.store import DATABASE_FILE, Store
from rubricate.workspace.storage.tables import Base, TeacherRow, TokenRow

ROWS_AT_ONCE = 20  # a row can hold a whole model


def back_up(store: Store, path: Path) -> None:
    """Everything as it was at one moment, even while the server runs. It replaces only an earlier backup."""
    if store.is_sqlite and path.resolve() == Path(str(store.engine.url.database)).resolve():
        raise InputError(f"{path} is the database itself. Give the backup another name.")
    if path.is_file() and not _is_backup(path):
        raise InputError(f"{path} is there already, and is not a backup. Give the backup another name.")
    with _spare(store) as copy:
        with store.reader.begin() as source, copy.writer.begin() as target:
            _copy(source, target)
            target.execute(delete(TokenRow).where(TokenRow.kind != "api"))  # nobody is signed in by a restore
        copy.engine.dispose()
        with replacing(path) as scratch:
            scratch.chmod(0o600)
            with closing(sqlite3.connect(copy.folder / DATABASE_FILE)) as database:
                database.execute("VACUUM INTO ?", [str(scratch)])


def restore(store: Store, path: Path, *, replace: bool = False) -> None:
    """All of the backup, or none. Without `replace`, only into a workspace that has no teachers."""
    if not _is_backup(path):
        raise InputError(Problem("not_a_backup", f"{path} is not a backup, or is damaged.", place=str(path)))
    with _spare(store, path) as copy, copy.reader.begin() as source, store.writer.begin() as target:
        if target.scalar(select(TeacherRow.id)) and not replace:
            raise ConflictError(Problem("occupied", "There is work here already.", "Restore to another place."))
        try:
            target.execute(delete(TeacherRow))  # and with them, all that is theirs
            _copy(source, target)
        except DBAPIError as error:
            raise InputError(f"{path} could not be restored, and nothing was changed: {error.orig}") from error
    store.scrub()


@contextmanager
def _spare(store: Store, original: Path | None = None) -> Iterator[Store]:
    """A scratch database with the present schema, so that an older backup is migrated and itself left alone."""
    with store.scratch() as folder:
        if original:
            with explained(original, "read"):
                shutil.copyfile(original, folder / DATABASE_FILE)
        spare = Store(folder)
        try:
            spare.migrate(original)
            yield spare
        finally:
            spare.engine.dispose()


def _copy(source: Connection, target: Connection) -> None:
    for table in Base.metadata.sorted_tables:
        for rows in source.execute(select(table).execution_options(yield_per=ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])


def _is_backup(path: Path) -> bool:
    """A live database is not one: part of it may be in its log."""
    with explained(path, "read"), path.open("rb") as file:
        if file.read(20)[18:] != b"\x01\x01":  # the header's mark of a database without a write-ahead log
            return False
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.execute("SELECT 1 FROM alembic_version, teachers, essays LIMIT 1")
            return bool(database.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.Error:
        return False
