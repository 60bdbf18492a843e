"""A backup is one SQLite file, whichever database it came from, and can be restored to either."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import DBAPIError

from rubricate.errors import InputError, Problem
from rubricate.files import explained, replacing
from rubricate.workspace.records import ConflictError
from rubricate.workspace.storage.scratch import sweep_with
from rubricate.workspace.storage.store import DATABASE_FILE, Store
from rubricate.workspace.storage.tables import Base, EssayRow, KeyRow, PlatformRow, TeacherRow, TicketRow, TokenRow

ROWS_AT_ONCE = 20  # a row can hold a whole model
SEAL = b"rubricate sha256"  # it follows the last page, where SQLite does not look, and the checksum follows it
UNSEALED = "0001"  # the schema whose backups have none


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
            target.execute(delete(TicketRow))
        copy.engine.dispose()
        with replacing(path) as scratch:
            scratch.chmod(0o600)
            sweep_with(copy.folder, scratch)
            with closing(sqlite3.connect(copy.folder / DATABASE_FILE)) as database:
                database.execute("VACUUM INTO ?", [str(scratch)])
            with scratch.open("r+b") as file:
                file.write(SEAL + _digest(file, scratch.stat().st_size))


def restore(store: Store, path: Path, *, replace: bool = False, with_access: bool = False) -> None:
    """All of the backup, or none. Without `replace`, only into a workspace that has no teachers.

    Links and tokens may have been revoked since, so they come back only `with_access`. A teacher who is here already
    keeps their present password. Likewise a key that was replaced here, or an LMS that was removed, does not return.
    """
    if not _is_backup(path):
        raise InputError(Problem("not_a_backup", f"{path} is not a backup, or is damaged.", place=str(path)))
    with _spare(store, path) as copy, copy.reader.begin() as source, store.writer.begin() as target:
        if (present := target.execute(select(TeacherRow.id, TeacherRow.password)).all()) and not replace:
            raise ConflictError(Problem("occupied", "There is work here already.", "Restore to another place."))
        try:
            keys = target.execute(select(KeyRow)).mappings().all()
            trusted = target.scalars(select(PlatformRow.id).filter_by(removed=False)).all()
            for table in (TeacherRow, PlatformRow, KeyRow, TicketRow):  # and with them, all that is theirs
                target.execute(delete(table))
            _copy(source, target)
            if keys and present:
                target.execute(delete(KeyRow))
                target.execute(insert(KeyRow), [dict(key) for key in keys])
                target.execute(update(PlatformRow).where(PlatformRow.id.not_in(trusted)).values(removed=True))
            for id, password in present:
                target.execute(update(TeacherRow).filter_by(id=id).values(password=password))
            if not with_access:
                target.execute(delete(TokenRow))
                target.execute(update(EssayRow).values(link=None))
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
        size = max(path.stat().st_size - len(SEAL) - hashlib.sha256().digest_size, 0)
        digest, ending = _digest(file, size), file.read()
    if ending.startswith(SEAL):
        return ending == SEAL + digest
    try:
        with closing(sqlite3.connect(f"file:{quote(os.fsencode(path.resolve()))}?mode=ro", uri=True)) as database:
            database.execute("SELECT 1 FROM teachers, essays LIMIT 1")
            unsealed = database.execute("SELECT version_num FROM alembic_version").fetchall() == [(UNSEALED,)]
            return unsealed and database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    except sqlite3.Error:
        return False


def _digest(file: BinaryIO, size: int) -> bytes:
    """Of the first `size` bytes, after which the file is left."""
    digest = hashlib.sha256()
    file.seek(0)
    while chunk := file.read(min(size - file.tell(), 2**20)):
        digest.update(chunk)
    return digest.digest()
