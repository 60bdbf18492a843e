"""The data folder, the database, and its transactions."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from rubricate.errors import InputError, how_to_install
from rubricate.files import explained
from rubricate.workspace.storage.scratch import scratch_folder, sweep

DATABASE_FILE = "rubricate.sqlite"
PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")
MIGRATION_LOCK = 0x72756272
MOST_TRIES = 100
ROWS_IN_A_TURN = 100
SECONDS_BETWEEN_TURNS = 0.11  # a waiting writer tries again at least every 0.1

Item = TypeVar("Item")


class Store:
    def __init__(self, folder: Path, database: str | None = None) -> None:
        self.folder, self.database = folder.expanduser().resolve(), database
        with explained(self.folder, "keep data in"):
            self.folder.mkdir(parents=True, exist_ok=True)
            if not any(self.folder.iterdir()):  # in a folder that has other uses, only our files are made private
                self.folder.chmod(0o700)
            (self.folder / "scratch").mkdir(mode=0o700, exist_ok=True)
            self.engine = _engine(database or URL.create("sqlite", database=str(self.folder / DATABASE_FILE)))
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.writer = self.engine.execution_options(writes=True)
        self.reader = self.engine.execution_options(**{} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"})

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Sees one moment throughout, and waits for nobody."""
        with Session(self.reader) as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with Session(self.writer, expire_on_commit=False) as db, db.begin():
            yield db

    def scratch(self) -> AbstractContextManager[Path]:
        return scratch_folder(self.folder / "scratch")

    def migrate(self, origin: Path | None = None) -> None:
        place = origin or self.engine.url.render_as_string(hide_password=True)
        try:
            with self.writer.begin() as connection:
                if not self.is_sqlite:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
                command.upgrade(migrations(connection), "head")
        except DBAPIError as error:
            raise InputError(f"Cannot open the database {place}: {error.orig}") from error
        except CommandError as error:
            raise InputError(f"{place} was written by a newer rubricate. Upgrade this one.") from error

    def scrub(self) -> None:
        """Deleted text would otherwise stay in SQLite's log, and in the scratch files of a process that was killed."""
        sweep(self.folder / "scratch")
        if not self.is_sqlite:
            return
        with closing(sqlite3.connect(str(self.engine.url.database), timeout=SECONDS_BETWEEN_TURNS)) as database:
            # Emptying the log keeps writers out while it waits for readers, so it waits briefly, and often.
            for _ in range(MOST_TRIES):
                database.execute("PRAGMA wal_checkpoint(PASSIVE)")
                if not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    return
                time.sleep(2 * SECONDS_BETWEEN_TURNS)


def in_turns(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Lots for a transaction each. SQLite keeps no queue of writers, so the pause is what lets another one in."""
    for start in range(0, len(items), ROWS_IN_A_TURN):
        time.sleep(SECONDS_BETWEEN_TURNS if start else 0)
        yield items[start : start + ROWS_IN_A_TURN]


def migrations(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "rubricate.workspace.storage:migrations")
    return config


def _engine(address: str | URL) -> Engine:
    advice = "Write the database as postgresql://user:password@host/name, or leave it out for SQLite."
    try:
        url = make_url(address)
    except (ArgumentError, ValueError) as error:
        raise InputError(advice) from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        try:
            return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, hide_parameters=True)
        except ImportError as error:
            raise InputError(f"PostgreSQL needs a driver. {how_to_install('postgres')}") from error
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(advice)
    if not (path := Path(str(url.database))).exists():  # closing any handle on it would drop this process's locks
        path.touch(mode=0o600)
    engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _configure(connection: sqlite3.Connection, record: object) -> None:
    connection.isolation_level = None
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    """A writer takes the lock before it reads, so that what it checks is still true when it commits."""
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")
