"""An essay as it came in, and places in its text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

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
    """Something wrong with an essay or its file. It has offsets when it concerns one passage."""

    kind: str
    message: str
    start: int | None = None
    end: int | None = None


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
