"""An essay's marks as named pieces of text, which can be half typed, compared and merged one by one.

    score:COLUMN         as it was typed
    highlights:COLUMN    "0-39 40-75"
    feedback:COLUMN      the teacher's note, which may be empty
    comment              on the whole essay
    passage:ID           "0-39 COLUMN", and on the next lines the words

Four more kinds are no marks: `scale:COLUMN` is the one on which a score was typed, `written:COLUMN` is the score beside
which a note was written, `bank:FIELD` keeps that field's words for reuse, and `reword:FIELD` holds the banked words
that they are to replace.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from rubricate.essay import Span
from rubricate.grading.marks import Marks, PassageComment
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.scale import Scale
from rubricate.workspace.storage.columns import storable

MARKS = ("score", "highlights", "feedback", "comment", "passage")
_SPAN = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")

Fields = Mapping[str, str]


class FieldEdit(NamedTuple):
    """None stands for a field that is absent."""

    was: str | None
    now: str | None


Edits = Mapping[str, FieldEdit]


def edits_between(before: Fields, after: Fields) -> dict[str, FieldEdit]:
    both = {name: FieldEdit(before.get(name), after.get(name)) for name in {**before, **after}}
    return {name: edit for name, edit in both.items() if edit.was != edit.now}


def edited(fields: Fields, edits: Edits) -> dict[str, str]:
    merged = {**fields, **{name: edit.now for name, edit in edits.items()}}
    return {name: value for name, value in merged.items() if value is not None}


def disputed(fields: Fields, edits: Edits) -> list[str]:
    """The edited fields that have meanwhile been changed to something else."""
    return [name for name, edit in edits.items() if fields.get(name) not in edit]


def is_mark(name: str) -> bool:
    return name.partition(":")[0] in MARKS


def under(kind: str, fields: Fields) -> dict[str, str]:
    return {name.partition(":")[2]: value for name, value in fields.items() if name.startswith(f"{kind}:")}


def fields_of(marks: Marks) -> dict[str, str]:
    return {
        **{f"score:{column}": figure(score) for column, score in marks.scores.items()},
        **{f"highlights:{column}": spans_to_text(spans) for column, spans in marks.highlights.items()},
        **{f"feedback:{column}": plain(words) for column, words in marks.feedback.items()},
        **({"comment": plain(marks.comment)} if plain(marks.comment) else {}),
        **{f"passage:{id}": passage_to_text(passage) for id, passage in marks.passages.items()},
    }


def marks_of(fields: Fields, rubric: Rubric, length: int) -> Marks:
    """Without whatever does not fit the rubric, or an essay of this `length`."""
    topics = {topic.id for topic in rubric.topics}
    highlights = {c: spans_in(listed, length) for c, listed in under("highlights", fields).items() if c in topics}
    columns = {*topics, ORGANIZATION}
    passages = {}
    for id, text in under("passage", fields).items():
        place, _, words = text.partition("\n")
        span, _, column = place.partition(" ")
        for own in spans_in(span, length):
            passages[id] = PassageComment(own.start, own.end, words, column if column in columns else None)
    feedback = {column: words for column, words in under("feedback", fields).items() if column in columns}
    return Marks(scores_under("score", fields, rubric), highlights, feedback, fields.get("comment", ""), passages)


def scores_under(kind: str, fields: Fields, rubric: Rubric) -> dict[str, float]:
    """Those that are on their scales."""
    read = {column: _score(fields.get(f"{kind}:{column}", ""), scale) for column, scale in rubric.scales.items()}
    return {column: score for column, score in read.items() if score is not None}


def off_scale(fields: Fields, rubric: Rubric) -> set[str]:
    return (under("score", fields).keys() & rubric.scales.keys()) - scores_under("score", fields, rubric).keys()


def words_in(name: str, value: str) -> str:
    """What a field of words says."""
    return value.partition("\n")[2] if name.startswith("passage:") else value


def plain(words: str) -> str:
    """As words come back from a browser and the database."""
    return storable(re.sub(r"\r\n?", "\n", words)).strip()


def figure(score: float | None) -> str:
    """Exact enough to be read back as the same score."""
    return "" if score is None else f"{score:z.12g}"


def passage_to_text(passage: PassageComment) -> str:
    return f"{passage.start}-{passage.end} {passage.column or ''}\n{plain(passage.words)}"


def spans_to_text(spans: tuple[Span, ...]) -> str:
    return " ".join(f"{start}-{end}" for start, end in sorted({(span.start, span.end) for span in spans}))


def spans_in(listed: str, length: int) -> tuple[Span, ...]:
    spans = (Span(int(start), int(end)) for start, end in _SPAN.findall(listed))
    return tuple(span for span in spans if span.start < span.end <= length)


def _score(typed: str, scale: Scale) -> float | None:
    try:
        score = float(typed.replace(",", "."))
    except ValueError:
        return None
    return score if score in scale else None
