"""A score sheet, joined to essays by id, by file name or by the student's name."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Self

from rubricate.errors import InputError, Problem
from rubricate.essay import Essay, Flag
from rubricate.formats.names import distinct, id_key, listed, quoted
from rubricate.formats.rows import BAD_SCORE, Columns, Row
from rubricate.formats.submissions.moodle import participant_number
from rubricate.people import SAME, Directory, name_in, resemblance


class ScoreSheet:
    def __init__(self, path: Path, rows: Iterable[Row], columns: Columns) -> None:
        self._path, self._columns = path, columns
        self._entries: dict[str, Essay] = {}
        self._matched: set[str] = set()
        self._absent: list[str] = []
        self._overruled: list[str] = []
        self._by_name: list[str] = []
        self._headers: dict[str, object] = {}
        self.entries: list[Essay] = []
        self._repeated: dict[str, str] = {}
        for row in rows:
            self._headers |= row.cells
            self.entries.append(entry := columns.essay(row))
            if self._entries.setdefault(_key(entry.id), entry) is not entry:
                self._repeated.setdefault(_key(entry.id), f"{row.place}: {quoted(entry.id)}")
        self._participants = {number: key for key in self._entries if (number := participant_number(key))}
        self._directory = Directory((name_in(entry.extra) or entry.id, entry) for entry in self.entries)

    def checked(self) -> Self:
        """For where there is nobody to ask which row or column is meant."""
        if self._repeated:
            raise InputError(
                f"{next(iter(self._repeated.values()))} is in the sheet twice. Keep one row for each essay."
            )
        if self._headers and not self._headers.keys() & self._columns.scales:
            raise InputError(
                f"{self._path}: there is no score column. The columns found are: {listed(self._headers)}. "
                f"Name them after the rubric: {listed(self._columns.scales)}."
            )
        return self

    def find(self, essay: Essay, *aliases: str) -> Essay | None:
        """The essay's row, by id, unless it has quite another name. `aliases` are tried first."""
        if essay.extra.get("lms") == "moodle" and essay.id in self._participants:
            aliases = (self._participants[essay.id],)
        keys = (key for key in map(_key, (*aliases, essay.id)) if key in self._entries and key not in self._repeated)
        rows, name = (self._entries[key] for key in keys), name_in(essay.extra)
        return next(
            (row for row in rows if not name or not (theirs := name_in(row.extra)) or resemblance(name, theirs)), None
        )

    def _namesake(self, essay: Essay) -> Essay | None:
        same = [entry for degree, entry in self._directory.find(name_in(essay.extra) or essay.id) if degree == SAME]
        if len(same) != 1:
            return None
        self._by_name.append(same[0].id)
        return same[0]

    def join(self, essay: Essay, *aliases: str) -> Essay:
        """The essay with its row's scores and other cells."""
        if (entry := self.find(essay, *aliases) or self._namesake(essay)) is None:
            self._absent.append(essay.id)
            return essay
        if _key(entry.id) in self._matched:
            message = f"{self._path}: the row for {quoted(entry.id)} fits two essays. Give each its own id and row."
            return replace(essay, flags=(*essay.flags, Flag(BAD_SCORE, message)))
        self._matched.add(_key(entry.id))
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
            (
                "matched_by_name",
                self._by_name,
                "has rows that were matched by name alone",
                "Check that they are right.",
            ),
            ("absent_rows", self._absent, "has no row for these essays", check),
            (
                "other_scores",
                self._overruled,
                "disagrees with the scores that came with these essays",
                "The sheet's are used.",
            ),
        ):
            if ids:
                self._columns.notify(Problem(kind, f"{self._path} {what}: {listed(ids)}.", fix, str(self._path)))
        return [flag for entry in spare for flag in entry.flags]


def _key(name: str) -> str:
    return id_key(name.strip())
