"""What an essay's structure lacks, and what in it is out of place.

The labels are estimates, and a false complaint costs a student more than a missed one, so each rule asks for a
clear case.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rubricate.essay import Span
from rubricate.result import Gap
from rubricate.text.document import Document, Structure

FEWEST_SENTENCES = 5  # a shorter answer needs no parts
FEWEST_PARAGRAPHS = 3  # with fewer, a paragraph does several jobs and its one label says little
LONG_ESSAY = 10  # sentences that call for more than one paragraph
LONG_PARAGRAPH = 20
LONGEST_BARE_IDEA = 200  # characters: a longer sentence may well hold its own support


@dataclass(frozen=True, slots=True)
class _Paragraph:
    """`functions` and `spans` are those of its sentences."""

    role: str
    functions: Sequence[str]
    spans: Sequence[Span]

    @property
    def span(self) -> Span:
        return Span(self.spans[0].start, self.spans[-1].end)


def find_gaps(document: Document, structure: Structure, phrases: Mapping[str, str]) -> tuple[Gap, ...]:
    """What is missing, then what is out of place, in the order of the text."""
    argument = [
        _Paragraph(role, structure.sentences[rows.start : rows.stop], document.spans[rows.start : rows.stop])
        for rows, role, frame in zip(document.paragraphs, structure.paragraphs, structure.frames, strict=True)
        if frame is None
    ]
    if sum(len(paragraph.spans) for paragraph in argument) < FEWEST_SENTENCES:
        return ()
    misplaced = sorted(_misplaced(argument), key=lambda finding: finding[1].start)
    return (
        *(Gap(kind, phrases[f"gap.{kind}"]) for kind in _missing(argument)),
        *(Gap(kind, phrases[f"gap.{kind}"], span.start, span.end) for kind, span in misplaced),
    )


def _missing(argument: Sequence[_Paragraph]) -> Iterator[str]:
    roles = {paragraph.role for paragraph in argument}
    functions = [function for paragraph in argument for function in paragraph.functions]
    if "thesis" not in functions:
        yield "no_thesis"
    opens = "introduction" in roles or {"lead", "prompt", "thesis"} & {*argument[0].functions}
    if len(argument) >= FEWEST_PARAGRAPHS and not opens:
        yield "no_introduction"
    closes = "conclusion" in roles or {"conclusion", "thesis"} & {*functions[-2:]}
    if not closes and "conclusion" not in argument[-1].functions and _ends_in_the_body(argument):
        yield "no_conclusion"
    if len(argument) == 1 and len(functions) >= LONG_ESSAY:
        yield "no_paragraphs"


def _ends_in_the_body(argument: Sequence[_Paragraph]) -> bool:
    """After several paragraphs, a last one that argues no new point is mostly a conclusion that went unrecognized."""
    last = argument[-1].functions
    return len(argument) <= FEWEST_PARAGRAPHS or (last[0] == "main_idea" and "support" in last)


def _misplaced(argument: Sequence[_Paragraph]) -> Iterator[tuple[str, Span]]:
    if len(argument) > 1:
        yield from (("long_paragraph", each.span) for each in argument if len(each.spans) >= LONG_PARAGRAPH)
    if len(argument) < FEWEST_PARAGRAPHS:
        return
    yield from _late_thesis(argument)
    yield from _stray_paragraphs(argument)
    yield from _bare_ideas(argument)


def _late_thesis(argument: Sequence[_Paragraph]) -> Iterator[tuple[str, Span]]:
    sentences = [(each, *sentence) for each in argument for sentence in zip(each.functions, each.spans, strict=True)]
    for n, (paragraph, function, span) in enumerate(sentences):
        if function == "thesis":
            if n > len(sentences) / 2 and paragraph is not argument[0] and paragraph.role != "introduction":
                yield "late_thesis", span
            return


def _stray_paragraphs(argument: Sequence[_Paragraph]) -> Iterator[tuple[str, Span]]:
    """A short line before the introduction or after the conclusion does not displace it."""
    body = [n for n, each in enumerate(argument) if each.role in ("body", "rebuttal") and len(each.spans) > 2]
    for n, paragraph in enumerate(argument if body else ()):
        if paragraph.role == "introduction" and n > body[0]:
            yield "late_introduction", paragraph.span
        elif paragraph.role == "conclusion" and n < body[-1]:
            yield "early_conclusion", paragraph.span


def _bare_ideas(argument: Sequence[_Paragraph]) -> Iterator[tuple[str, Span]]:
    """A main idea that stands alone, where the next paragraph does not go on with it.

    Where many paragraphs are one sentence, that is the layout, and says nothing about support.
    """
    if sum(len(each.spans) == 1 for each in argument) > len(argument) / 4:
        return
    for paragraph, following in pairwise(argument[1:]):
        alone = [function for function in paragraph.functions if function != "transition"] == ["main_idea"]
        dropped = following.functions[0] == "main_idea" or following.role == "conclusion"
        span = paragraph.span
        if paragraph.role == "body" and alone and dropped and span.end - span.start <= LONGEST_BARE_IDEA:
            yield "unsupported_idea", span
