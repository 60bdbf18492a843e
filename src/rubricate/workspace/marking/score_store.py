"""Where the teacher's marks are filed, so that no change of rubric can move or destroy one.

Each column has a key that survives a rename, and that an assignment shares with those that reuse its model. Highlights
and feedback are filed under the key; a score under the key and its scale. What the present rubric has no place for
stays in the row, unseen.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from pydantic import TypeAdapter

from rubricate.errors import InputError
from rubricate.essay import Essay, Flag, LabelledSpan, Span
from rubricate.grading.clashes import find_clashes
from rubricate.grading.scorecard import columns_of
from rubricate.result import Result
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.workspace.marking.passages import file_passages, read_passages
from rubricate.workspace.records import Marks
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, new_id

LONGEST_FEEDBACK = 10_000
MOST_HIGHLIGHTS = 1000
EQUIVALENT = "equivalent "  # before a slot, marks its score as one end of a conversion
FLAGS, RESULT = TypeAdapter(tuple[Flag, ...]), TypeAdapter(Result)


class ScoreStore:
    def __init__(self, rubric: Rubric, keys: Mapping[str, str]) -> None:
        columns = [*(topic.id for topic in rubric.topics), ORGANIZATION]
        self.rubric, self.columns, self._scales = rubric, columns_of(rubric), rubric.scales
        self.keys = {column: keys.get(column) or new_id() for column in columns}
        self.slots = {column: f"{self.keys[column]}: {scale}" for column, scale in rubric.scales.items()}

    @classmethod
    def of(cls, assignment: AssignmentRow) -> Self:
        return cls(Rubric.stored(assignment.rubric), assignment.keys)

    def scores(self, filed: Mapping[str, float]) -> dict[str, float]:
        return _found(filed, self.slots)

    def filed(self, scores: Mapping[str, float]) -> dict[str, float]:
        return _filed({}, scores, self.slots)

    def equivalents(self, filed: Mapping[str, float], column: str) -> dict[str, float]:
        """By slot, the scores that the column's own was converted from or to. There are none once it is changed."""
        linked = {slot: score for slot, score in filed.items() if filed.get(EQUIVALENT + slot) == score}
        own = {slot: score for slot, score in linked.items() if slot.startswith(f"{self.keys[column]}: ")}
        return own if self.slots[column] in own else {}

    def converted(self, filed: Mapping[str, float], column: str, slot: str, score: float) -> dict[str, float]:
        """With the column's score also filed in another slot, as `score`."""
        same = self.equivalents(filed, column) | {self.slots[column]: filed[self.slots[column]], slot: score}
        rest = {key: value for key, value in filed.items() if not key.startswith(f"{EQUIVALENT}{self.keys[column]}: ")}
        return rest | same | {EQUIVALENT + key: value for key, value in same.items()}

    def highlights(self, filed: Mapping[str, Any]) -> dict[str, tuple[Span, ...]]:
        return {column: tuple(Span(**own) for own in spans) for column, spans in _found(filed, self.keys).items()}

    def read(self, row: EssayRow) -> Marks:
        highlights, passages = self.highlights(row.highlights), read_passages(row.passages or {}, self.keys)
        return Marks(self.scores(row.scores), highlights, _found(row.feedback, self.keys), row.comment, passages)

    def write(self, row: EssayRow, marks: Marks) -> None:
        self._check(marks, row.text)
        before = self.read(row)
        if marks.passages != before.passages:
            row.passages = file_passages(marks.passages, self.keys, row.text, self.rubric.language)
        scales = self._scales
        scores = {c: scales[c].nearest(s) if scales[c].levels else float(s) for c, s in marks.scores.items()}
        highlights = {
            column: [{"start": start, "end": end} for start, end in sorted({(s.start, s.end) for s in spans})]
            for column, spans in marks.highlights.items()
        }
        row.scores = _filed(row.scores, scores, self.slots)
        row.highlights = _filed(row.highlights, highlights, self.keys)
        row.feedback = _filed(row.feedback, marks.feedback, self.keys)
        # What the teacher read went with their earlier marks. On a checked essay, so did the check.
        if row.checkpoint:
            row.checkpoint = {} if row.checked else row.checkpoint | {"suggestion": None}
        row.comment = marks.comment
        # A score that was given on another page may contradict words that the teacher could not see there.
        was, now = (set(find_clashes(self.rubric, own, before.scores)) for own in (before, marks))
        if now - was and replace(before, scores=marks.scores) == marks:
            row.reopened, row.checked = True, False

    def is_finished(self, row: EssayRow, scores: Mapping[str, float]) -> bool:
        """Whether the essay is checked once it has these scores, given away from its own page. Ask before writing."""
        lacking = {column.id for column in self.columns if column.weight and column.id not in scores}
        return lacking.isdisjoint(self.scores(row.scores)) if row.checked else not lacking and not row.flags

    def training_essay(self, row: EssayRow) -> Essay:
        """The essay as a model learns from it, under its row's id."""
        marks = self.read(row)
        spans = tuple(LabelledSpan(s.start, s.end, topic) for topic, own in marks.highlights.items() for s in own)
        functions = tuple(LabelledSpan(**span) for span in row.functions)
        return Essay(row.id, row.text, marks.scores, functions=functions, spans=spans if marks.highlights else None)

    def _check(self, marks: Marks, text: str) -> None:
        scales, topics = self._scales, {topic.id: topic.name for topic in self.rubric.topics}
        for given, known in ((marks.scores, scales), (marks.highlights, topics), (marks.feedback, self.keys)):
            if unknown := [column for column in given if column not in known]:
                raise InputError(f"The rubric has no '{unknown[0]}'. It has {', '.join(known)}.")
        for column, score in marks.scores.items():
            if score not in scales[column]:
                raise InputError(f"{topics.get(column, column)} cannot be {score:g}: its scale is {scales[column]}.")
        spans = [span for own in marks.highlights.values() for span in own]
        if len(spans) > MOST_HIGHLIGHTS or not all(0 <= span.start < span.end <= len(text) for span in spans):
            raise InputError(f"Highlights must lie inside the essay, and there may be at most {MOST_HIGHLIGHTS:,}.")
        said = (marks.comment, *marks.feedback.values(), *(own.words for own in marks.passages.values()))
        if any(len(words) > LONGEST_FEEDBACK for words in said):
            raise InputError(f"A piece of feedback may have at most {LONGEST_FEEDBACK:,} characters. Shorten it.")


def _found(filed: Mapping[str, Any], places: Mapping[str, str]) -> dict[str, Any]:
    return {column: filed[place] for column, place in places.items() if place in filed}


def _filed(old: Mapping[str, Any], new: Mapping[str, Any], places: Mapping[str, str]) -> dict[str, Any]:
    aside = {place: value for place, value in old.items() if place not in places.values()}
    return aside | {places[column]: value for column, value in new.items()}
