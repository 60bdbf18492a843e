"""Cutting an essay into plain and highlighted pieces. A browser counts offsets differently, so it is given none."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import attrgetter

from rubricate.essay import Correction, Span
from rubricate.feedback.remarks import COMMENT
from rubricate.grading.scorecard import Column
from rubricate.report.outline import OutlineItem
from rubricate.result import Result


@dataclass(frozen=True, slots=True)
class Piece:
    """Text that is evidence for the same `topics` throughout. `flags` counts the result's flags from 1.

    `entries` are those of the outline that begin here. `mistaken` are the topics that the text gets wrong.
    `comments` are the teacher's on this text, by their positions in the feedback.
    """

    text: str
    topics: tuple[Column, ...] = ()
    flags: tuple[int, ...] = ()
    entries: tuple[OutlineItem, ...] = ()
    start: int = field(default=0, compare=False)
    mistaken: tuple[Column, ...] = ()
    corrections: tuple[Correction, ...] = ()
    comments: tuple[int, ...] = ()

    @property
    def runs(self) -> Iterator[tuple[str, Correction | None]]:
        """The text, cut where a correction begins or ends. One that goes on past it offers its replacement there."""
        done = 0
        for slip in self.corrections:
            start, end = max(slip.start - self.start, done), slip.end - self.start
            yield self.text[done:start], None
            yield self.text[start:end], slip if end <= len(self.text) else replace(slip, replacement=None)
            done = end
        yield self.text[done:], None


def highlight(result: Result, columns: Sequence[Column], entries: Sequence[OutlineItem] = ()) -> list[list[Piece]]:
    """The pieces of each paragraph. Only the white space between paragraphs is left out."""
    found = {n: result.topics[column.id] for n, column in enumerate(columns) if column.id in result.topics}
    evidence = [(span, n) for n, topic in found.items() for span in topic.evidence]
    wrong = [(span, n) for n, topic in found.items() for span in topic.misconceptions]
    flagged = [(span, n) for n, flag in enumerate(result.flags, 1) for span in flag.passages]
    commented = [
        (Span(item.start, item.end), n)
        for n, item in enumerate(result.feedback)
        if item.kind == COMMENT and item.start is not None and item.end is not None
    ]
    edges = {edge for span, _ in (*evidence, *flagged, *wrong, *commented) for edge in (span.start, span.end)}
    beginning: dict[int, tuple[OutlineItem, ...]] = defaultdict(tuple)
    for entry in entries:
        if entry.span:
            beginning[entry.span.start] += (entry,)
            edges |= {entry.span.start, entry.span.end}
    ordered = sorted(edges)
    paragraphs = [
        [block.start, *ordered[bisect_right(ordered, block.start) : bisect_left(ordered, block.end)], block.end]
        for block in _blocks(result)
    ]
    cuts = [cut for paragraph in paragraphs for cut in paragraph]
    topics, flags, mistaken = _covering(cuts, evidence), _covering(cuts, flagged), _covering(cuts, wrong)
    comments = _covering(cuts, commented)
    slips = sorted((slip for topic in found.values() for slip in topic.corrections), key=attrgetter("start"))
    starts, ends = [slip.start for slip in slips], [slip.end for slip in slips]
    return [
        [
            Piece(
                result.text[start:end],
                tuple(columns[n] for n in sorted(topics[start])),
                tuple(sorted(flags[start])),
                beginning[start],
                start,
                tuple(columns[n] for n in sorted(mistaken[start])),
                tuple(slips[bisect_right(ends, start) : bisect_left(starts, end)]),
                tuple(sorted(comments[start])),
            )
            for start, end in pairwise(paragraph)
        ]
        for paragraph in paragraphs
    ]


def _blocks(result: Result) -> Iterator[Span]:
    """Paragraphs, each running up to the next so that text which was never segmented is still shown."""
    for start, end in pairwise(sorted({0, len(result.text), *(paragraph.start for paragraph in result.paragraphs)})):
        if text := result.text[start:end].rstrip():
            yield Span(start, start + len(text))


def _covering(cuts: Sequence[int], spans: Sequence[tuple[Span, int]]) -> dict[int, set[int]]:
    """For each of the sorted cuts, the labels of the spans that cover the character after it."""
    labels: dict[int, set[int]] = defaultdict(set)
    for span, label in spans:
        for cut in cuts[bisect_left(cuts, span.start) : bisect_left(cuts, span.end)]:
            labels[cut].add(label)
    return labels
