"""Paragraphs: the lines of a text, once hard-wrapped lines are joined again."""

from itertools import pairwise
from statistics import median

import regex

from rubricate.essay import Span

LIST_MARKER = r"(?:[-–*•▪◦●]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)])"

_LINE = regex.compile(r"\S(?:[^\r\n\v\f\x85\u2028\u2029]*\S)?")
_BREAK = regex.compile(r"\r\n|[\r\n\v\f\x85\u2028\u2029]")
_ITEM = regex.compile(LIST_MARKER + r"\s")
_FINISHED = regex.compile(r"(?r)[\p{Sentence_Terminal}…:][\"'”’»)\]]*$")
_WRAP_WIDTHS = range(30, 131)


def find_lines(text: str) -> list[Span]:
    return [Span(*found.span()) for found in _LINE.finditer(text)]


def find_paragraphs(text: str, lines: list[Span]) -> list[Span]:
    gaps = [len(_BREAK.findall(text, line.end, following.start)) for line, following in pairwise(lines)]
    texts = [line.of(text) for line in lines]
    width = _wrap_width(texts, gaps)
    cased = not text.islower()
    paragraphs = lines[:1]
    for n, gap in enumerate(gaps):
        indented = text[lines[n + 1].start - 1] in " \t" and text[lines[n].start - 1 : lines[n].start] not in (
            " ",
            "\t",
        )
        if gap == 1 and _runs_on(texts[n], texts[n + 1], width, indented, cased):
            paragraphs[-1] = Span(paragraphs[-1].start, lines[n + 1].end)
        else:
            paragraphs.append(lines[n + 1])
    return paragraphs


def _wrap_width(lines: list[str], gaps: list[int]) -> float | None:
    """The usual length of a full line, if the text was wrapped: then most long lines break off mid-sentence."""
    long = [line for line, gap in zip(lines, gaps, strict=False) if gap == 1 and len(line) >= _WRAP_WIDTHS.start]
    broken = [len(line) for line in long if not _FINISHED.search(line)]
    if len(broken) < max(2, len(long) / 2) or max(map(len, long)) > 1.4 * median(broken):
        return None
    return median(broken) if max(broken) in _WRAP_WIDTHS else None


def _runs_on(line: str, following: str, width: float | None, indented: bool, cased: bool) -> bool:
    if _ITEM.match(following):
        return False
    finished = _FINISHED.search(line)
    if width and not (finished and indented):
        first_word = following.partition(" ")[0]
        if len(line) + 1 + len(first_word) >= (1 if finished else 0.85) * width:
            return True
    # Where nothing has a capital, a short line before a lower-case one is a heading.
    return not finished and following[0].islower() and (cased or len(line) >= _WRAP_WIDTHS.start)
