"""A score sheet, joined to essays by id or file name."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rubricate.errors import InputError, Problem
from rubricate.essay import Essay, Flag
from rubricate.formats.names import distinct, listed, quoted
from rubricate.formats.rows import BAD_SCORE, Columns, Row
from rubricate.formats.submissions.moodle import participant_number


class ScoreSheet:
    def __init__(self, path: Path, rows: Iterable[Row], columns: Columns) -> None:
        self._path, self._notify = path, columns.notify
        self._entries: dict[str, Essay] = {}
        self._matched: set[str] = set()
        self._absent: list[str] = []
        self._overruled: list[str] = []
        found: dict[str, object] = {}
        for row in rows:
            found |= row.cells
            entry = columns.essay(row)
            if self._entries.setdefault(_key(entry.id), entry) is not entry:
                raise InputError(f"{row.place}: {quoted(entry.id)} is in the sheet twice. Keep one row for each essay.")
        self._participants = {number: key for key in self._entries if (number := participant_number(key))}
        if found and not found.keys() & columns.scales:
            raise InputError(
                f"{path}: there is no score column. The columns found are: {listed(found)}. "
                f"Name them after the rubric: {listed(columns.scales)}."
            )

    def join(self, essay: Essay, *aliases: str) -> Essay:
        """The essay with its row's scores and other cells. `aliases` are tried before its id."""
        if essay.extra.get("lms") == "moodle" and essay.id in self._participants:
            aliases = (self._participants[essay.id],)
        key = next((key for key in map(_key, (*aliases, essay.id)) if key in self._entries), None)
        if key is None:
            self._absent.append(essay.id)
            return essay
        entry = self._entries[key]
        if key in self._matched:
            message = f"{self._path}: the row for {quoted(entry.id)} fits two essays. Give each its own id and row."
            return replace(essay, flags=(*essay.flags, Flag(BAD_SCORE, message)))
        self._matched.add(key)
        if any(essay.scores.get(column, score) != score for column, score in entry.scores.items()):
            self._overruled.append(essay.id)
        added = {name: cell for name, cell in entry.extra.items() if (name, cell) not in essay.extra.items()}
        names = distinct([*essay.extra, *added])[len(essay.extra) :]
        extra = {**essay.extra, **dict(zip(names, added.values(), strict=True))}
        scores, second = {**essay.scores, **entry.scores}, {**essay.second_scores, **entry.second_scores}
        return replace(essay, scores=scores, second_scores=second, extra=extra, flags=essay.flags + entry.flags)

    def finish(self) -> list[Flag]:
        """Name whoever did not match, and give what is wrong with the rows that no essay took."""
        spare = [entry for key, entry in self._entries.items() if key not in self._matched]
        check = "Check that each id in the sheet is an essay's id or file name."
        for kind, ids, what, fix in (
            ("spare_rows", [entry.id for entry in spare], "has rows that match no essay", check),
            ("absent_rows", self._absent, "has no row for these essays", check),
            (
                "other_scores",
                self._overruled,
                "disagrees with the scores that came with these essays",
                "The sheet's are used.",
            ),
        ):
            if ids:
                self._notify(Problem(kind, f"{self._path} {what}: {listed(ids)}.", fix, str(self._path)))
        return [flag for entry in spare for flag in entry.flags]


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()  # macOS decomposes the accents in a file name
