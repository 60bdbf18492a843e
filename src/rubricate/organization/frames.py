"""Paragraphs that stand outside the argument. They are known mostly by their shape, so in any language."""

from dataclasses import replace
from itertools import accumulate

import regex

from rubricate.languages import in_any_language
from rubricate.text.document import Document, Structure
from rubricate.text.paragraphs import LIST_MARKER

LONGEST_TITLE, LONGEST_HEADING, LONGEST_NAME = 14, 6, 4  # in words
MOST_LINES = 5  # of a letterhead, or of a signature

_GREETING = regex.compile(rf"(?i)¡?({'|'.join(in_any_language('greeting'))})\b")
_FAREWELL = regex.compile(f"(?i){'|'.join(in_any_language('farewell'))}")
_FINISHED = regex.compile(r"(?r)[\p{Sentence_Terminal}…][\"'”’»)\]]*$")
_ITEM = regex.compile(LIST_MARKER + r"\s")


def find_frames(document: Document) -> tuple[str | None, ...]:
    """title, greeting, heading or sign_off for each paragraph outside the argument; never all of them."""
    sizes = [sum(len(document.words[n]) for n in rows) for rows in document.paragraphs]
    lines = [" ".join(document.sentences[rows.start : rows.stop]) for rows in document.paragraphs]
    bare = [not _FINISHED.search(line) for line in lines]
    # A writer who leaves out full stops says nothing by leaving one out.
    full = [unfinished for unfinished, size in zip(bare, sizes, strict=True) if size > LONGEST_HEADING]
    longest_title = LONGEST_HEADING if all(full) and max(sizes, default=0) < 2 * LONGEST_TITLE else LONGEST_TITLE
    frames: list[str | None] = [None] * len(lines)

    for n, line in enumerate(lines[:MOST_LINES]):
        if sizes[n] > longest_title:
            break
        if (_GREETING.match(line) and (bare[n] or sizes[n] <= LONGEST_HEADING)) or line.endswith(","):
            frames[n] = "greeting"
            break
        if not (bare[n] or _capitalized(line)) or (n and sizes[n] > LONGEST_HEADING) or (n and _ITEM.match(line)):
            break
        frames[n] = "title"

    for n in reversed(range(1, len(lines))[-MOST_LINES:]):
        if frames[n] or sizes[n] > LONGEST_HEADING + (2 if _FAREWELL.match(lines[n]) else 0):
            break
        named = bare[n] and sizes[n] <= LONGEST_NAME and _capitalized(lines[n]) and not _ITEM.match(lines[n])
        if _FAREWELL.match(lines[n]) or lines[n].endswith(",") or (named and sizes[n - 1] > LONGEST_HEADING):
            frames[n:] = ["sign_off"] * (len(lines) - n)

    for n in range(1, len(lines) - 1):
        short = bare[n] and sizes[n] <= LONGEST_HEADING and not frames[n] and not frames[n + 1]
        listed = _ITEM.match(lines[n]) and (_ITEM.match(lines[n - 1]) or _ITEM.match(lines[n + 1]))
        leads = lines[n].endswith(":") or (sizes[n + 1] > LONGEST_HEADING and (not bare[n + 1] or not all(full)))
        if short and leads and not listed:
            frames[n] = "heading"
    return (None,) * len(frames) if all(frames) else tuple(frames)


def with_apparatus(document: Document, found: Structure) -> Structure:
    """The whole document's structure, from that of the essay proper. Apparatus takes its labels as other frames do."""
    matter = document.matter
    if len(found.paragraphs) == len(matter):
        return replace(found, frames=tuple(kind or frame for kind, frame in zip(matter, found.frames, strict=True)))
    functions = iter(found.sentences)
    places = [min(n, len(found.paragraphs) - 1) for n in accumulate((not kind for kind in matter[:-1]), initial=0)]
    return Structure(
        tuple("transition" if aside else next(functions) for aside in document.set_aside),
        tuple(found.paragraphs[n] for n in places),
        tuple(kind or found.frames[n] for kind, n in zip(matter, places, strict=True)),
    )


def _capitalized(line: str) -> bool:
    """In Title Case, where small words may go without a capital."""
    long = [word for word in line.split() if len(word) > 3 and word[0].isalpha()]
    return not line.endswith(".") and len(long) > line.endswith(("?", "!")) and all(word[0].isupper() for word in long)
