"""An essay as it came in, and places in its text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

MISCONCEPTION = "misconception"
LONGEST_ESSAY = 200_000  # characters: about 35,000 words
SENTENCE_FUNCTIONS = (
    "lead", "prompt", "thesis", "transition", "main_idea", "elaboration", "support", "rebuttal", "solution",
    "suggestion", "conclusion",
)  # fmt: skip
PARAGRAPH_FUNCTIONS = ("introduction", "body", "rebuttal", "conclusion")


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of an essay, in code points."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return max(self.start, other.start) < min(self.end, other.end)


@dataclass(frozen=True, slots=True)
class LabelledSpan(Span):
    """A stretch that a person marked: with a sentence function, or with a topic's id."""

    label: str


@dataclass(frozen=True, slots=True)
class Correction(Span):
    """A slip in the writing. One that is not `sure` counts a little toward a score, and is never shown."""

    kind: str  # spelling, capitals, punctuation, grammar, run_on or fragment
    replacement: str | None = None
    sure: bool = True


@dataclass(frozen=True, slots=True)
class Flag:
    """Something wrong with an essay or its file. It has offsets when it concerns one passage.

    One that stands for several passages lists them as `parts`. A repetition has the passages that it `repeats`.
    """

    kind: str
    message: str
    start: int | None = None
    end: int | None = None
    parts: tuple[Span, ...] = ()
    repeats: tuple[Span, ...] = ()

    @property
    def passages(self) -> tuple[Span, ...]:
        return self.parts or (() if self.start is None or self.end is None else (Span(self.start, self.end),))


@dataclass(frozen=True, slots=True)
class Ruling:
    """The teacher's word that a flag is mistaken or, with a `topic`, that a misconception is.

    Its `passages` count, whatever is found in them. With none, it clears the flag of this `kind` and `message`.
    """

    kind: str
    message: str = ""
    passages: tuple[Span, ...] = ()
    topic: str | None = None

    @classmethod
    def against(cls, flag: Flag) -> "Ruling":
        return cls(flag.kind, flag.message, flag.passages)


def carried(rulings: Iterable[Ruling], text: str, draft: str) -> tuple[Ruling, ...]:
    """Into another draft, for the passages that it keeps word for word. A second copy stands for the second."""

    def moved(passage: Span) -> list[Span]:
        words = passage.of(text)
        nth, found = text.count(words, 0, passage.start), re.finditer(re.escape(words), draft)
        return [Span(*match.span()) for match in islice(found, nth, nth + 1)]

    return tuple(replace(own, passages=tuple(s for p in own.passages for s in moved(p))) for own in rulings)


def standing_flags(flags: Iterable[Flag], overruled: tuple[Ruling, ...]) -> tuple[Flag, ...]:
    return tuple(flag for flag in flags if not overruled or Ruling.against(flag) not in overruled)


@dataclass(frozen=True, slots=True)
class Essay:
    """`scores` holds only the columns that were scored. `flags` holds what went wrong in reading it."""

    id: str
    text: str
    scores: Mapping[str, float] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()
    functions: tuple[LabelledSpan, ...] = ()
    spans: tuple[LabelledSpan, ...] | None = None  # None is "not marked"; () is "marked, and nothing found"
    second_scores: Mapping[str, float] = field(default_factory=dict)
    second_spans: tuple[LabelledSpan, ...] | None = None
    overruled: tuple[Ruling, ...] = ()
    suggested: Mapping[str, float] = field(default_factory=dict)  # what a model had said when the scores were given
