"""An essay's sentences as words and marks, each with its place in the untouched text."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import regex

from rubricate.essay import Span
from rubricate.text.document import Document, tidy
from rubricate.text.paragraphs import LIST_MARKER

SHORTEST_SHOUT, LONGEST_HEADING, LONG_SENTENCE = 6, 14, 40  # in words

_TOKEN = regex.compile(
    r"""(?P<CODE> (?<!\S) (?=\S*?(?:[=^\\{}_@<>*+~\#|]|://|www\.|\w\.(?:com|org|net|edu|gov|io|pdf|csv|docx?|xlsx?)\b))
                  \S*[^\s.,;:!?"”]                                  # an address, a formula or a placeholder
                | (?:\p{L}\.){2,}+ | \[[^\[\]\n]{1,40}\] | [:;]-?[()DP](?!\w) )
      | (?P<NUMBER> \d++(?:[.,:/]\d++)*+ (?![\p{L}\p{N}]) %? )
      | (?P<WORD> \p{L}[\p{L}\p{M}\p{Cf}]*+ (?:['’´`]\p{L}++)*+ (?!\p{N}) )
      | (?P<CODE> [\p{L}\p{N}]++ )
      | (?P<MARK> [.!?…]++ | [^\s\p{C}] )
    """,
    regex.VERBOSE,
)
_QUOTATION = regex.compile(
    r"""(?<!\w)["“](?=\S)[^"“”\n]{1,600}["”] | «[^«»\n]{1,600}»
      | (?<![\w.,])['‘](?=\w) (?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,300}+ ['’](?!\w)""",
    regex.VERBOSE,
)
_FINISHED = regex.compile(r"""(?r)[.!?…]["'”’»)\]\s]*(?:\([^()]{1,60}\))?$""")
_ITEM = regex.compile(LIST_MARKER + r"\s")
_APOSTROPHES = str.maketrans("’´`", "'''")


class Token(NamedTuple):
    start: int
    end: int
    text: str  # tidied, with straight apostrophes
    word: str  # the same in lower case
    shape: str  # WORD, NUMBER, MARK, or CODE for what is not language
    quoted: bool


@dataclass(frozen=True, slots=True)
class Tokenized:
    tokens: list[Token]
    prose: bool  # not a title, heading, greeting or list item
    traits: frozenset[str]  # FINISHED by a stop, LAST in the essay, ALONE in its paragraph, LONG

    @property
    def words(self) -> list[Token]:
        return [token for token in self.tokens if token.shape == "WORD"]

    @property
    def shouted(self) -> bool:
        """Whether it is prose that is all in capitals."""
        words = [token.text for token in self.words if not token.quoted]
        return self.prose and len(words) >= SHORTEST_SHOUT and all(map(str.isupper, words))


def read_sentences(document: Document) -> list[Tokenized]:
    tokens = list(_tokens(document.text))
    starts = [token.start for token in tokens]
    sentences = []
    for rows in document.paragraphs:
        spans = list(_rejoined(document.spans[rows.start : rows.stop], document.text))
        for span in spans:
            written = span.of(document.text)
            own = tokens[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
            finished = bool(_FINISHED.search(written))
            heading = len(spans) == 1 and not finished and len(written.split()) <= LONGEST_HEADING
            traits = {
                "FINISHED": finished,
                "LAST": span.end == document.spans[-1].end,
                "ALONE": len(spans) == 1,
                "LONG": len(written.split()) > LONG_SENTENCE,
            }
            if own:
                prose = not heading and not _ITEM.match(written)
                sentences.append(Tokenized(own, prose, frozenset(filter(traits.get, traits))))
    return sentences


def _rejoined(spans: tuple[Span, ...], text: str) -> Iterator[Span]:
    """The segmenter cuts a long run-on into pieces, which are one sentence to its writer."""
    start = None
    for span, following in zip(spans, [*spans[1:], None], strict=True):
        start = span.start if start is None else start
        if not following or text[span.end : following.start].strip() or _FINISHED.search(span.of(text)):
            yield Span(start, span.end)
            start = None


def _tokens(text: str) -> Iterator[Token]:
    quoted = bytearray(len(text))
    for found in _QUOTATION.finditer(text):
        quoted[found.start() : found.end()] = b"\1" * len(found[0])
    for found in _TOKEN.finditer(text):
        start, end = found.span()
        written = found[0].replace("`", "'") if found[0].isascii() else tidy(found[0].translate(_APOSTROPHES))
        yield Token(start, end, written, written.lower(), found.lastgroup or "MARK", bool(quoted[start]))
