"""What is kept on disk to save time: sentence vectors, filed under a hash, and tables made from the encoder."""

import hashlib
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import reduce
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from rubricate.errors import InputError, Problem, warn
from rubricate.files import explained, replacing
from rubricate.numeric import Floats

MOST_VECTORS = 1_000_000  # about 900 MB with the default encoder; past it, the oldest go
DAYS_KEPT = 30
FILE = "vectors.sqlite"
_WHOLE = 0x2144DF1C  # the CRC-32 of anything that ends in its own
_SCHEMA = """
PRAGMA secure_delete = ON;
DROP TABLE IF EXISTS vectors;  -- the first release's, whose ages nobody knows
CREATE TABLE IF NOT EXISTS dated (key BLOB UNIQUE, vector BLOB, checksum INTEGER, stored INTEGER);
CREATE INDEX IF NOT EXISTS ages ON dated (stored);
"""


def cache_folder() -> Path | None:
    setting = os.environ.get("RUBRICATE_CACHE")
    return None if setting == "off" else Path(setting or user_cache_path("rubricate")).expanduser()


def clear_cache() -> Path:
    """Delete every sentence vector, even where the cache is off or damaged, and say where they were."""
    folder = cache_folder() or user_cache_path("rubricate")
    with explained(folder, "clear"):
        for path in folder.glob(f"{FILE}*"):
            path.unlink()
    return folder


class VectorCache:
    """A cache that cannot be read or written costs time and a warning, and a damaged vector is a miss."""

    def __init__(self, encoder_key: str) -> None:
        self.folder, self.encoder_key = cache_folder(), encoder_key

    def get(self, sentences: Iterable[str]) -> dict[str, bytes]:
        def read(database: sqlite3.Connection) -> None:
            query = "SELECT CAST(vector AS BLOB), CAST(checksum AS INTEGER) FROM dated WHERE key = ?"
            for sentence in sentences:
                key = self._key(sentence)
                for vector, checksum in database.execute(query, [key]):
                    if vector is not None and zlib.crc32(key + vector) == checksum:
                        found[sentence] = vector

        found: dict[str, bytes] = {}
        self._transact(read)
        return found

    def put(self, vectors: Mapping[str, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            pairs = zip(map(self._key, vectors), vectors.values(), strict=True)
            rows = [(key, vector, zlib.crc32(key + vector), int(time.time())) for key, vector in pairs]
            database.executemany("INSERT OR REPLACE INTO dated VALUES (?, ?, ?, ?)", rows)
            database.execute("DELETE FROM dated WHERE rowid <= (SELECT max(rowid) FROM dated) - ?", [MOST_VECTORS])

        self._transact(write)

    def expire(self) -> None:
        """Every use does this too."""
        self.get(())

    def forget(self, sentences: Iterable[str]) -> None:
        """Overwrite their vectors on the disk."""
        keys = [[self._key(own)] for own in sentences]
        self._erase(lambda database: database.executemany("DELETE FROM dated WHERE key = ?", keys))

    def _erase(self, work: Callable[[sqlite3.Connection], object]) -> None:
        """Here a failure is an error: the caller has promised that they go."""
        folder = self.folder
        self._transact(work)
        if folder and not self.folder and os.path.exists(folder / FILE):  # noqa: PTH110 (never raises)
            raise InputError(f"The cached vectors in {folder} cannot be erased. Delete that folder, and try again.")

    def _key(self, sentence: str) -> bytes:
        return hashlib.blake2b(f"{self.encoder_key}\n{sentence}".encode(), digest_size=16).digest()

    def _transact(self, work: Callable[[sqlite3.Connection], object]) -> None:
        if self.folder is None:
            return
        path = self.folder / FILE
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # a vector gives away much of its sentence
            with closing(sqlite3.connect(path, timeout=30)) as database, database:
                database.executescript(_SCHEMA)
                oldest = time.time() - DAYS_KEPT * 86400
                if database.execute("SELECT 1 FROM dated WHERE stored < ?", [oldest]).fetchone():  # or take no lock
                    database.execute("DELETE FROM dated WHERE stored < ?", [oldest])
                work(database)
        except (OSError, sqlite3.Error) as error:
            self.folder = None
            fix = "Run `rubricate cache clear`, or set RUBRICATE_CACHE to another folder."
            warn(Problem("no_cache", f"Working without the cache {path}: {error}.", fix, str(path)))


def kept_array(name: str, make: Callable[[], Floats]) -> Floats:
    """An array that holds nothing of any student's, so it is kept whatever RUBRICATE_CACHE says."""
    path = user_cache_path("rubricate") / f"{name}.npy"
    with suppress(OSError, ValueError, EOFError):
        if _checksum(path) == _WHOLE:
            return np.asarray(np.load(path, mmap_mode="r"))
    array = make()
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.save(file, array)
            file.flush()
            file.write(_checksum(scratch).to_bytes(4, "little"))
    except InputError as error:
        warn(Problem("no_cache", f"The encoder will be prepared again next time. {error}", place=str(path)))
    return array


def _checksum(path: Path) -> int:
    with path.open("rb") as file:
        return reduce(lambda crc, chunk: zlib.crc32(chunk, crc), iter(lambda: file.read(2**20), b""), 0)
