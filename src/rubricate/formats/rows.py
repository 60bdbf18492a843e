"""What every reader gives: rows of named cells, which the rubric turns into essays."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import SENTENCE_FUNCTIONS, Essay, Flag
from rubricate.formats.documents.extraction import UNREADABLE as UNREADABLE
from rubricate.formats.documents.typed import read_typed
from rubricate.formats.names import MOST_NAMED, Headers, listed, pick, quoted, words
from rubricate.formats.scores import parse_number, parse_score, parse_spans
from rubricate.people import name_columns, name_in
from rubricate.rubric import ORGANIZATION, Rubric

UNSUPPORTED = "unsupported"
BAD_SCORE = "bad_score"
BAD_SPANS = "bad_spans"
SECOND = "_2"
DEEPEST = 20  # lists and objects inside each other, in one cell
HIGHEST = 100  # a column of greater numbers holds counts or ids
NOT_SCORES = re.compile(
    r"(.* )?(id|number|no|period|class|block|section|group|set|year|age|attempt|fold|count|words|prompt)"
    r"|grade level|maximum .*"
)


@dataclass(frozen=True, slots=True)
class Row:
    """`place` locates it in a message. `name` is its id if it has no other. `fault` says why it cannot be used."""

    place: str
    name: str
    cells: Mapping[str, Any]
    fault: Problem | None = None
    verbatim: bool = False  # a program wrote it, so its text is never taken for an editor's HTML

    @classmethod
    def of(cls, path: Path, unit: str, number: int, cells: Mapping[str, Any], fault: Problem | None = None) -> "Row":
        place = f"{path}, {unit} {number}"
        return cls(place, f"{path.stem}-{number}", cells, fault and fault.at(place), verbatim=True)


class Columns(Headers):
    """The columns that mean something under a rubric."""

    def __init__(
        self,
        rubric: Rubric | None,
        needed: str = "text",
        id_column: str | None = None,
        text_column: str | None = None,
        notify: Notify = warn,
    ) -> None:
        self.needed = needed
        self.scales = rubric.scales if rubric else {}
        self._levels = {topic.id: topic.levels for topic in rubric.topics} if rubric else {}
        taken = Headers(self.scales).meaning  # a topic that is really named x_2 is no second rater's column
        self._seconds = {name + SECOND: name for name in self.scales if not taken(name + SECOND)}
        self._marks: dict[str, tuple[str, Collection[str]]] = {"functions": ("function", SENTENCE_FUNCTIONS)}
        if rubric:
            self._marks |= {name: ("topic", self._levels) for name in ("spans", "spans" + SECOND) if not taken(name)}
        super().__init__((*self.scales, *self._seconds, *self._marks, "id", "text"), notify)
        self.chosen = {name: header for name, header in (("id", id_column), ("text", text_column)) if header}
        titles = [(topic.name, topic.id) for topic in rubric.topics] if rubric else []
        titles += [("organisation", ORGANIZATION)] if ORGANIZATION in self.scales else []
        uses = Counter(words(title) for title, _ in titles)
        self._titles = {
            title + end: id + end for title, id in titles if uses[words(title)] == 1 for end in ("", SECOND)
        }
        self._titled = Headers(self._titles).meaning

    def meaning(self, header: str) -> str | None:
        return super().meaning(header) or self._titles.get(self._titled(header) or "")

    def names(self, headers: Iterable[str], found: Mapping[str, str] | None = None) -> list[str]:
        """`found` gives the header for each name that a table spells its own way. The default is the user's choice."""
        headers = list(headers)
        names = list(headers)
        for name, wanted in (self.chosen if found is None else found).items():
            if (header := pick(wanted, headers)) is None:
                cause = f"no single column is named {quoted(wanted)}. The columns found are: {listed(headers)}."
                facts = {"name": name, "columns": headers[:MOST_NAMED]}
                raise InputError(Problem("unknown_column", cause, "Name one of those.", facts=facts))
            names = [f"{other} (2)" if self.meaning(other) == name else other for other in names]
            names[headers.index(header)] = name
        names = super().names(names)
        if self.needed not in names and not (self.needed == "id" and name_columns(names)):
            holds = "the essays" if self.needed == "text" else "the essays' ids or file names"
            cause = f"there is no '{self.needed}' column. The columns found are: {listed(headers)}."
            fix = f"Say which holds {holds}, or give it the name '{self.needed}'."
            facts = {"name": self.needed, "holds": holds, "columns": headers[:MOST_NAMED]}
            raise InputError(Problem("no_column", cause, fix, facts=facts))
        return names

    def unread_scores(self, sample: Mapping[str, Sequence[str]], read: Collection[str]) -> list[str]:
        """The headers that may hold scores under another name, unless every criterion's have been `read`."""
        levels = {words(name) for own in self._levels.values() for name in own}

        def are_scores(cells: Sequence[str]) -> bool:
            numbers = [0 if words(cell) in levels else parse_number(cell) for cell in cells if len(cell) > 0]
            return 2 * sum(number is not None and abs(number) <= HIGHEST for number in numbers) > len(numbers)

        others = (name for name in sample if not name.endswith(SECOND) and not NOT_SCORES.fullmatch(words(name)))
        return [name for name in others if are_scores(sample[name])] if self.scales.keys() - set(read) else []

    def score(self, column: str, cell: object) -> float | None:
        """Raises ValueError with the fix."""
        return parse_score(cell, self.scales[column], self._levels.get(column, {}))

    def essay(self, row: Row) -> Essay:
        extra = dict(row.cells)
        flags = [Flag(UNREADABLE, str(row.fault))] if row.fault else []
        for name in [name for name, cell in row.cells.items() if _is_deep(cell)]:
            flags.append(Flag(UNREADABLE, f"{row.place}: {quoted(name)} is nested over {DEEPEST} deep. Flatten it."))
            del extra[name]
        given_id, text = extra.pop("id", None), extra.pop("text", None)
        if text is not None and not isinstance(text, str):
            flags.append(Flag(UNREADABLE, f"{row.place}: text is {quoted(text)}. Give the essay as one string."))
            extra["unread"], text = text, None
        if text and self.needed == "text" and not (row.verbatim or any(map(extra.get, self._marks))):
            shown = read_typed(text, row.place)
            text, flags = shown.text, [*flags, *shown.flags]
        scores = {}
        for column in (*self.scales, *self._seconds):
            cell, scored = extra.pop(column, None), self._seconds.get(column, column)
            try:
                if (score := parse_score(cell, self.scales[scored], self._levels.get(scored, {}))) is not None:
                    scores[column] = score
            except ValueError as error:
                flags.append(Flag(BAD_SCORE, f"{row.place}: {column} is {quoted(cell)}, {error}"))
        second_scores = {name: scores.pop(column) for column, name in self._seconds.items() if column in scores}
        marks = {}
        if self.needed == "text" and text is not None:  # offsets mean nothing without the essay's own text
            for column, (noun, labels) in self._marks.items():
                try:
                    marks[column] = parse_spans(extra.pop(column, None), text, noun, labels)
                except ValueError as error:
                    flags.append(Flag(BAD_SPANS, f"{row.place}: {column} {error}"))
        return Essay(
            cell_text(given_id) or name_in(extra) or row.name,
            text or "",
            scores,
            extra,
            tuple(flags),
            functions=marks.get("functions") or (),
            spans=marks.get("spans"),
            second_scores=second_scores,
            second_spans=marks.get("spans" + SECOND),
        )


def _is_deep(cell: object, room: int = DEEPEST) -> bool:
    if not isinstance(cell, list | dict):
        return False
    return not room or any(_is_deep(part, room - 1) for part in (cell.values() if isinstance(cell, dict) else cell))


def cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # a table library's way of writing 7 is 7.0
        return str(int(cell))
    return "" if cell is None else str(cell).strip()
