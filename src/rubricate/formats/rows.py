"""What every reader gives: rows of named cells, which the rubric turns into essays."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rubricate.essay import SENTENCE_FUNCTIONS, Essay, Flag, LabelledSpan
from rubricate.formats.names import listed, quoted
from rubricate.formats.scores import parse_score
from rubricate.formats.spans import parse_spans
from rubricate.rubric import Rubric

UNREADABLE = "unreadable"
UNSUPPORTED = "unsupported"
BAD_SCORE = "bad_score"
BAD_SPANS = "bad_spans"


@dataclass(frozen=True, slots=True)
class Row:
    """`place` locates it in a message. `name` is its id if it has no other. `fault` says why it cannot be used."""

    place: str
    name: str
    cells: Mapping[str, Any]
    fault: Flag | None = None

    @classmethod
    def of(cls, path: Path, unit: str, number: int, cells: Mapping[str, Any], fault: str | None = None) -> "Row":
        place = f"{path}, {unit} {number}"
        return cls(place, f"{path.stem}-{number}", cells, Flag(UNREADABLE, f"{place}: {fault}") if fault else None)


class Columns:
    """The columns that mean something under a rubric, however a file spells them."""

    def __init__(self, rubric: Rubric | None, needed: str = "text") -> None:
        self.needed = needed
        self.scales = rubric.scales if rubric else {}
        self._levels = {topic.id: topic.levels for topic in rubric.topics} if rubric else {}
        names = (*self.scales, "id", "text", "functions")
        self._known = {_plain(name): name for name in names} | {name: name for name in names}

    def meaning(self, header: str) -> str | None:
        return self._known.get(header) or self._known.get(_plain(header))

    def names(self, headers: Iterable[str]) -> list[str]:
        """The headers, with ours in the rubric's spelling. Raises ValueError if they cannot be used."""
        names = [self.meaning(header) or header for header in headers]
        if self.needed not in names:
            holds = "the essays" if self.needed == "text" else "the essays' ids or file names"
            raise ValueError(
                f"there is no '{self.needed}' column. The columns found are: {listed(names)}. "
                f"Give the one that holds {holds} the name '{self.needed}'."
            )
        for name in names:
            if name in self._known and names.count(name) > 1:
                raise ValueError(f"two columns are named {quoted(name)}. Rename or remove one.")
        return names

    def essay(self, row: Row) -> Essay:
        extra = dict(row.cells)
        given_id, text = extra.pop("id", None), extra.pop("text", None)
        flags = [row.fault] if row.fault else []
        if text is not None and not isinstance(text, str):
            flags.append(Flag(UNREADABLE, f"{row.place}: text is {quoted(text)}. Give the essay as one string."))
            extra["unread"], text = text, None
        scores = {}
        for column, scale in self.scales.items():
            cell = extra.pop(column, None)
            try:
                if (score := parse_score(cell, scale, self._levels.get(column, {}))) is not None:
                    scores[column] = score
            except ValueError as error:
                flags.append(Flag(BAD_SCORE, f"{row.place}: {column} is {quoted(cell)}, {error}"))
        functions: tuple[LabelledSpan, ...] = ()
        if self.needed == "text" and text is not None:  # offsets mean nothing without the essay's own text
            try:
                functions = parse_spans(extra.pop("functions", None), text, "function", SENTENCE_FUNCTIONS)
            except ValueError as error:
                flags.append(Flag(BAD_SPANS, f"{row.place}: functions {error}"))
        return Essay(_id(given_id) or row.name, text or "", scores, extra, tuple(flags), functions)


def _plain(header: str) -> str:
    return re.sub(r"[\s_\ufeff\u200b-]+", " ", unicodedata.normalize("NFKC", header)).strip().casefold()


def _id(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # a table library's way of writing 7 is 7.0
        return str(int(cell))
    return "" if cell is None else str(cell).strip()
