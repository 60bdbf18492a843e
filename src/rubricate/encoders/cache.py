"""What is kept on disk to save time: sentence vectors, filed under a hash, and tables made from the encoder."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from rubricate.errors import InputError, Problem, warn
from rubricate.files import replacing
from rubricate.numeric import Floats

MOST_VECTORS = 1_000_000  # about 900 MB with the default encoder; past it, the oldest go


class VectorCache:
    """A cache that cannot be read or written costs time and a warning, never a result."""

    def __init__(self, encoder_key: str) -> None:
        setting = os.environ.get("RUBRICATE_CACHE")
        self.folder = None if setting == "off" else Path(setting or user_cache_path("rubricate")).expanduser()
        self.encoder_key = encoder_key

    def get(self, sentences: Iterable[str]) -> dict[str, bytes]:
        def read(database: sqlite3.Connection) -> None:
            for sentence in sentences:
                for (vector,) in database.execute("SELECT vector FROM vectors WHERE key = ?", [self._key(sentence)]):
                    found[sentence] = vector

        found: dict[str, bytes] = {}
        self._transact(read)
        return found

    def put(self, vectors: Mapping[str, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            rows = [(self._key(sentence), vector) for sentence, vector in vectors.items()]
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [MOST_VECTORS])

        self._transact(write)

    def forget(self, sentences: Iterable[str]) -> None:
        """Overwrite their vectors on the disk. Here a failure is an error: the caller has promised that they go."""

        def erase(database: sqlite3.Connection) -> None:
            database.executemany("DELETE FROM vectors WHERE key = ?", [[self._key(own)] for own in sentences])

        folder = self.folder
        self._transact(erase)
        if folder and not self.folder and os.path.exists(folder / "vectors.sqlite"):  # noqa: PTH110 (never raises)
            raise InputError(f"The cached vectors in {folder} cannot be erased. Delete that folder, and try again.")

    def _key(self, sentence: str) -> bytes:
        return hashlib.blake2b(f"{self.encoder_key}\n{sentence}".encode(), digest_size=16).digest()

    def _transact(self, work: Callable[[sqlite3.Connection], None]) -> None:
        if self.folder is None:
            return
        path = self.folder / "vectors.sqlite"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # a vector gives away much of its sentence
            with closing(sqlite3.connect(path, timeout=30)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
                work(database)
        except (OSError, sqlite3.Error) as error:
            self.folder = None
            fix = "Delete it, or set RUBRICATE_CACHE to another folder."
            warn(Problem("no_cache", f"Working without the cache {path}: {error}.", fix, str(path)))


def kept_array(name: str, make: Callable[[], Floats]) -> Floats:
    """An array that holds nothing of any student's, so it is kept whatever RUBRICATE_CACHE says."""
    path = user_cache_path("rubricate") / f"{name}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, mmap_mode="r"))
    array = make()
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.save(file, array)
    except InputError as error:
        warn(Problem("no_cache", f"The encoder will be prepared again next time. {error}", place=str(path)))
    return array
