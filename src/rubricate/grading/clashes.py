"""Where the teacher's words or highlights would tell a student one thing, and the score another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import regex

from rubricate.grading.marks import Marks
from rubricate.grading.scorecard import Column, columns_of
from rubricate.languages import word_lists
from rubricate.rubric import Rubric


@dataclass(frozen=True, slots=True)
class Clash:
    """A "stale" note has no plain tone, but was written beside another score."""

    column: str
    kind: Literal["highlights", "no_highlights", "praise", "criticism", "stale"]


def find_clashes(rubric: Rubric, marks: Marks, written_at: Mapping[str, float]) -> list[Clash]:
    """`written_at` is the score that each column had when its note was written."""
    return [
        clash
        for column in columns_of(rubric)
        if column.id in marks.scores
        for clash in _clashes(column, marks, written_at.get(column.id), rubric.language)
    ]


def _clashes(column: Column, marks: Marks, written_at: float | None, language: str) -> Iterator[Clash]:
    score, note = marks.scores[column.id], marks.feedback.get(column.id, "").strip()
    lowest, highest = score <= column.scale.min, score >= column.scale.max
    if column.needs_evidence and (highlights := marks.highlights.get(column.id)) is not None:
        if lowest and highlights:
            yield Clash(column.id, "highlights")
        elif highest and not highlights:
            yield Clash(column.id, "no_highlights")
    tone = _tone(note, language)
    placed = [_tone(own.words, language) for own in marks.passages.values() if own.column == column.id]
    if lowest and (tone > 0 or (sum(placed) > 0 and not tone)):
        yield Clash(column.id, "praise")
    elif highest and tone < 0:
        yield Clash(column.id, "criticism")
    elif note and not tone and (lowest or highest) and written_at not in (None, score):
        yield Clash(column.id, "stale")


def _tone(words: str, language: str) -> int:
    """1 for praise alone, -1 for criticism alone, and 0 for both or neither."""
    if not (cues := word_lists(language, "tone")):
        return 0
    # A negation turns the praise that follows it in its clause: "not very clear".
    plain, denied = regex.subn(rf"\b(?:{cues['negations']})\b[^.,;:!?\n]*", "", words.casefold().replace("’", "'"))
    plain = regex.sub(rf"\b(?:{cues['neutral']})\b", "", plain)
    praise, criticism = (bool(regex.search(rf"\b(?:{cues[kind]})\b", plain)) for kind in ("praise", "criticism"))
    return praise - (criticism or bool(denied))
