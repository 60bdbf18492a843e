"""Passages that address the grader, and not the question."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import regex

from rubricate.essay import Flag, Span
from rubricate.languages import CODES, word_lists
from rubricate.numeric import Bools
from rubricate.screening.gaming.lexicon import stretches
from rubricate.text.document import Document

KIND = "addresses_grader"
MESSAGE = "This passage seems to address whoever grades the essay, so the second reader was not shown it."
_PART = regex.compile(r"<([a-z_]+)>")
_PLAIN = str.maketrans("’‘“”", "''\"\"", "*`")


def find_appeals(document: Document) -> Bools:
    """The sentences that surely do, and those around them in their paragraph that go on in the same vein."""
    sentences = [own.casefold().translate(_PLAIN) for own in document.sentences]
    found = np.array([_fits("sure", own) for own in sentences], dtype=bool)
    for rows in document.paragraphs if found.any() else ():
        related = np.array([found[n] or _fits("related", sentences[n]) for n in rows], dtype=bool)
        own = found[rows.start : rows.stop]
        for run in stretches(related):
            own[run] = own[run].any()
    return found


def flags_for(document: Document, appeals: Bools) -> Iterator[Flag]:
    """One for them all."""
    if parts := [Span(document.spans[run.start].start, document.spans[run.stop - 1].end) for run in stretches(appeals)]:
        yield Flag(KIND, MESSAGE, parts[0].start, parts[-1].end, tuple(parts) if parts[1:] else ())


def _fits(name: str, sentence: str) -> bool:
    return any(all(cue.search(sentence) for cue in cues) for cues in _rules(name))


@cache
def _rules(name: str) -> list[list[regex.Pattern[str]]]:
    """In every language at once, since a model understands them all."""
    lists = [word_lists(code, "appeals") for code in CODES]
    return [
        [regex.compile(_expanded(cue, words["parts"])) for cue in cues]
        for words in lists
        for cues in words.get(name, ())
    ]


def _expanded(text: str, parts: dict[str, str]) -> str:
    return _PART.sub(lambda part: f"(?:{_expanded(parts[part[1]], parts)})" if part[1] in parts else part[0], text)
