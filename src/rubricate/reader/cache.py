"""Replies, kept among the sentence vectors so that they expire and are cleared with them."""

import sqlite3
from collections.abc import Iterable

from rubricate.encoders.cache import VectorCache
from rubricate.reader.excerpts import digest_of

_MENTIONS = "CREATE TABLE IF NOT EXISTS mentions (essay TEXT, request TEXT, PRIMARY KEY (essay, request))"


class ReplyCache(VectorCache):
    """A request is known by a digest of it. Each essay that it showed is noted, likewise."""

    def __init__(self) -> None:
        super().__init__("second reader")

    def keep(self, request: str, reply: str, essays: Iterable[str]) -> None:
        def note(database: sqlite3.Connection) -> None:
            database.execute(_MENTIONS)
            database.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?)", [(own, request) for own in essays])

        self._transact(note)  # first, so that no reply is ever kept that cannot be found again
        self.put({request: reply.encode(errors="replace")})

    def erase(self, texts: Iterable[str]) -> None:
        """Every reply about these essays, or for which one of them was an example. A failure is an error."""

        def find(database: sqlite3.Connection) -> None:
            database.execute(_MENTIONS)
            for text in texts:
                rows = database.execute("SELECT request FROM mentions WHERE essay = ?", [digest_of(text)])
                requests.update(request for (request,) in rows)

        def drop(database: sqlite3.Connection) -> None:
            database.executemany("DELETE FROM mentions WHERE request = ?", [[own] for own in requests])

        requests: set[str] = set()
        folder = self.folder
        self._transact(find)
        self.folder, found = folder, self.folder
        self.forget(requests)
        if found:
            self._transact(drop)
