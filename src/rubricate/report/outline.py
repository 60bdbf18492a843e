"""An essay's argument as the page shows it: entries, each of which leads to a passage."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

from rubricate.essay import Span
from rubricate.result import Gap, Paragraph, Reason, Result, Sentence
from rubricate.text.matter import KINDS

KEY_FUNCTIONS = ("thesis", "main_idea", "rebuttal", "conclusion")
LONGEST_EXCERPT = 120
MOST_REASONS = 4
LEAST_POINTS = 0.005  # less would be shown as 0.00
NAMES = {
    "sign_off": "Sign-off",
    "footnote": "Notes",
    "no_thesis": "No clear thesis",
    "no_introduction": "No clear introduction",
    "no_conclusion": "No clear conclusion",
    "no_paragraphs": "No paragraph breaks",
    "early_conclusion": "Conclusion before the end",
    "unsupported_idea": "Idea with no support",
    "long_paragraph": "Very long paragraph",
}


def name_of(kind: str) -> str:
    """What a reader is shown for a function, a frame or a kind of gap."""
    return NAMES.get(kind) or kind.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class OutlineItem:
    """`key` is unique in its essay. `detail` is a sentence's opening words, or a gap's message."""

    key: str
    name: str
    span: Span | None
    detail: str = ""
    is_paragraph: bool = False
    is_gap: bool = False


@dataclass(frozen=True, slots=True)
class OutlineSection:
    """A paragraph and its key sentences."""

    heading: OutlineItem
    points: tuple[OutlineItem, ...]
    sentences: int
    is_frame: bool
    is_matter: bool


@dataclass(frozen=True, slots=True)
class Outline:
    sections: tuple[OutlineSection, ...] = ()
    gaps: tuple[OutlineItem, ...] = ()
    reasons: tuple[Reason, ...] = ()

    @classmethod
    def of(cls, result: Result) -> Self:
        paragraphs = {Span(paragraph.start, paragraph.end) for paragraph in result.paragraphs}
        gaps = (_gap(n, gap, paragraphs) for n, gap in enumerate(result.organization.gaps, 1))
        reasons = [reason for reason in result.organization.reasons if abs(reason.points) >= LEAST_POINTS]
        reasons.sort(key=lambda reason: -abs(reason.points))
        return cls(tuple(_sections(result)), tuple(gaps), tuple(reasons[:MOST_REASONS]))

    @property
    def entries(self) -> list[OutlineItem]:
        return [*(entry for section in self.sections for entry in (section.heading, *section.points)), *self.gaps]


def _sections(result: Result) -> Iterator[OutlineSection]:
    starts = [sentence.start for sentence in result.sentences]
    # A lone paragraph does every job, so its one label would mislead.
    lone = sum(paragraph.frame is None for paragraph in result.paragraphs) == 1
    for n, paragraph in _with_matter_joined(result.paragraphs):
        if paragraph.frame or paragraph.function:
            name = name_of(paragraph.frame or ("single_paragraph" if lone else str(paragraph.function)))
            rows = range(bisect_left(starts, paragraph.start), bisect_left(starts, paragraph.end))
            points = () if paragraph.frame else tuple(_points(result.text, result.sentences, rows))
            heading, frame = _heading(n, name, paragraph), paragraph.frame
            yield OutlineSection(heading, points, len(rows), bool(frame), frame in KINDS)


def _with_matter_joined(paragraphs: Sequence[Paragraph]) -> Iterator[tuple[int, Paragraph]]:
    """Each with its number. The lines of a name block, or of a list of notes or references, are listed once."""
    for _, group in groupby(enumerate(paragraphs, 1), lambda pair: pair[1].frame if pair[1].frame in KINDS else pair):
        run = list(group)
        number, first = run[0]
        yield number, replace(first, end=run[-1][1].end)


def _heading(number: int, name: str, paragraph: Paragraph) -> OutlineItem:
    return OutlineItem(f"paragraph-{number}", name, Span(paragraph.start, paragraph.end), is_paragraph=True)


def _points(text: str, sentences: Sequence[Sentence], rows: range) -> Iterator[OutlineItem]:
    """A run of sentences with one function is listed once, by its first."""
    for function, run in groupby(rows, key=lambda row: sentences[row].function):
        if function in KEY_FUNCTIONS:
            row = next(run)
            span = Span(sentences[row].start, sentences[row].end)
            yield OutlineItem(f"sentence-{row + 1}", name_of(function), span, _excerpt(span.of(text)))


def _excerpt(sentence: str) -> str:
    words = " ".join(sentence.split())
    return words if len(words) <= LONGEST_EXCERPT else words[:LONGEST_EXCERPT].rsplit(" ", 1)[0] + "…"


def _gap(number: int, gap: Gap, paragraphs: set[Span]) -> OutlineItem:
    span = None if gap.start is None or gap.end is None else Span(gap.start, gap.end)
    return OutlineItem(
        f"gap-{number}", name_of(gap.kind), span, gap.message, is_paragraph=span in paragraphs, is_gap=True
    )
