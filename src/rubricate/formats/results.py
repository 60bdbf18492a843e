"""Results to files, one at a time, so that a single pass can feed several outputs.

A writer's stream must be opened with `encoding="utf-8", newline=""`.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, TextIO

from rubricate.errors import Problem
from rubricate.files import UNWRITABLE
from rubricate.formats.names import distinct
from rubricate.grading.marks import as_it_counts
from rubricate.grading.rule import UNASKED, Consent, held_back
from rubricate.grading.scorecard import Column, Scorecard, by_column, columns_of
from rubricate.result import TEACHER, Feedback, Result, TopicResult
from rubricate.rubric import Rubric

LONGEST_CELL = 32_767  # Excel's limit, in UTF-16 units. It spills the rest into rows of their own.
CUT = " [cut: the rest is in the JSON Lines results]"
STANDING = ("scored by you", "not checked", "model's scores, not counted", "held back")

# Where the list separator is a semicolon, Excel ignores our quoting and starts a cell after one, or after a line end.
FORMULA = re.compile(r'^(?=\s*[-=+@－＝＋＠]|[\t\r])|(?<=[;\t\r\n])(?="*[-=+@－＝＋＠])')


class JsonLinesWriter:
    """All but ASCII is escaped, so that no character in an essay can end a line or fail to encode."""

    def __init__(self, stream: TextIO, rubric: Rubric) -> None:
        self._stream = stream
        self._encoder = json.JSONEncoder(default=_as_dict, allow_nan=False, check_circular=False)

    def write(self, result: Result) -> None:
        self._stream.write(self._encoder.encode(result) + "\n")


class CsvWriter:
    """The first result's extra cells get columns. Any that come up later go in the last column, as JSON."""

    def __init__(self, stream: TextIO, rubric: Rubric, consent: Consent = UNASKED) -> None:
        self._rows = csv.writer(stream)
        self._rubric, self._columns, self._consent = rubric, columns_of(rubric), consent
        self._evidenced = [topic.id for topic in rubric.scored_topics]
        evidence = [f"{topic} evidence" for topic in self._evidenced]
        confidence = [f"{topic} confidence" for topic in self._evidenced]
        review = ["priority", *confidence, "misconceptions", "feedback", *STANDING]
        self._header = distinct(["id", *rubric.scales, "total", "provisional", "flags", *evidence, *review])
        self._extra: list[str] | None = None
        # The header is left open for the extra columns; a file with no results still has it.
        line = io.StringIO()
        csv.writer(line).writerow(map(safe_cell, self._header))
        stream.write("\ufeff" + line.getvalue().removesuffix("\r\n"))

    def write(self, result: Result) -> None:
        if self._extra is None:
            self._extra = list(result.extra)
            self._write(["", *distinct([*self._header, *self._extra, "other"])[len(self._header) :]])
        result = as_it_counts(result, self._rubric)
        card = Scorecard.of(result, self._columns)
        evidence = {topic: [span.of(result.text) for span in found.evidence] for topic, found in result.topics.items()}
        self._write(
            [
                result.id,
                *(_whole(score.value) for score in card.scores),
                None if card.total is None else _whole(round(card.total, 4)),
                ", ".join(column for column, found in by_column(result).items() if found.provisional),
                "\n".join(f"{flag.kind}: {flag.message}" for flag in result.flags),
                *("\n".join(evidence.get(topic, ())) for topic in self._evidenced),
                round(result.priority, 2),
                *confidences(result, self._rubric),
                "\n".join(
                    f"{topic}: {span.of(result.text)}"
                    for topic, found in result.topics.items()
                    for span in found.misconceptions
                ),
                "\n".join(_feedback_line(item, result.text) for item in result.feedback),
                *standing(card, held_back(result, self._rubric, self._consent), attrgetter("id")),
                *(result.extra.get(name) for name in self._extra),
                {name: cell for name, cell in result.extra.items() if name not in self._extra} or None,
            ]
        )

    def _write(self, cells: list[Any]) -> None:
        self._rows.writerow(map(safe_cell, cells))


def standing(card: Scorecard, held: Problem | None, name: Callable[[Column], str]) -> list[str]:
    """The cells under STANDING: whose each score is, and why the total is not to be given out."""
    return [
        ", ".join(name(score.column) for score in card.scores if score.source == TEACHER),
        ", ".join(name(score.column) for score in card.scores if score.unchecked),
        ", ".join(f"{name(score.column)}: {score.suggested:g}" for score in card.scores if score.suggested is not None),
        held.cause if held else "",
    ]


def confidences(result: Result, rubric: Rubric) -> list[float | None]:
    """One cell for each content topic."""
    found = (result.topics.get(topic.id, TopicResult()).confidence for topic in rubric.scored_topics)
    return [None if confidence is None else round(confidence, 2) for confidence in found]


def _feedback_line(item: Feedback, text: str) -> str:
    quote = "" if item.start is None else f"“{text[item.start : item.end]}”"
    label = f"{item.kind} ({item.topic}):" if item.topic else f"{item.kind}:"
    return " ".join(f"{label} {quote} {item.message} {item.link or ''}".split())


def _as_dict(record: Any) -> dict[str, Any]:
    """One level of `dataclasses.asdict`, whose deep copy would take longer than the encoding."""
    if isinstance(record, Mapping):
        return dict(record)
    fields = {name: getattr(record, name) for name in record.__dataclass_fields__}
    if "score" in fields:
        fields["score"] = _whole(fields["score"])
    return fields


def _whole(number: float | None) -> float | None:
    return int(number) if number is not None and number % 1 == 0 else number


def safe_cell(value: object) -> object:
    """A value that a spreadsheet will show and never run."""
    if value is None or isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return fitted(FORMULA.sub("'", UNWRITABLE.sub("\ufffd", text)))


def fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) > 2 * LONGEST_CELL:
        return units[: 2 * (LONGEST_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT
    return text
