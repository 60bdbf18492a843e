"""Replies, kept among the sentence vectors so that they expire and are cleared with them."""

import sqlite3
from collections.abc import Iterable

from rubricate.encoders.cache import VectorCache
from rubricate.reader.excerpts import digest_of

_MENTIONS = """
CREATE TABLE IF NOT EXISTS mentions (essay TEXT, request TEXT, PRIMARY KEY (essay, request));
CREATE INDEX IF NOT EXISTS requests ON mentions (request);
"""


class ReplyCache(VectorCache):
    """A request is known by a digest of it. Each essay that it showed is noted, likewise."""

    def __init__(self) -> None:
        super().__init__("second reader")

    def keep(self, request: str, reply: str, essays: Iterable[str]) -> None:
        def note(database: sqlite3.Connection) -> None:
            database.executescript(_MENTIONS)
            database.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?)", [(own, request) for own in essays])

        self._transact(note)  # first, so that no reply is ever kept that cannot be found again
        self.put({request: reply.encode(errors="replace")})

    def erase(self, texts: Iterable[str]) -> None:
        """Every reply about these essays, or for which one of them was an example. A failure is an error."""

        def erase(database: sqlite3.Connection) -> None:
            database.executescript(_MENTIONS)
            for essay in map(digest_of, texts):
                requests = database.execute("SELECT request FROM mentions WHERE essay = ?", [essay]).fetchall()
                database.executemany("DELETE FROM dated WHERE key = ?", [[self._key(own)] for (own,) in requests])
                database.executemany("DELETE FROM mentions WHERE request = ?", requests)

        self._erase(erase)
