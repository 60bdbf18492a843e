"""Sentences within a paragraph. sentencex knows the abbreviations; the rules here know how students type."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex
import sentencex

from rubricate.essay import Span
from rubricate.languages import language_code, word_lists
from rubricate.text.paragraphs import LIST_MARKER

LONGEST_SENTENCE = 400  # characters; a longer run-on is cut at its clauses, so that evidence stays readable
RAISED = "[⁰¹²³⁴-⁹]"
# After the end of a sentence. Bare digits must follow a word, or they are a decimal, a version or a section's number.
NOTE_MARK = (
    rf"""(?:(?<=[.!?]["”’')]?)(?:{RAISED}+(?:,{RAISED}+)*|(?:\[\^?\d{{1,3}}(?:[,–-]\s?\d{{1,3}})*\])+)"""
    r"""|(?<=(?:\p{L}{3}(?<!\b(?i:figs?|eqns?|vol|ver|sec|art|tab|approx))["”)]?|[\d%]\)|%|\b(?i:in|en)\s\d{4})"""
    r"""[.!?]["”’']?)[1-9]\d?(?:,\d\d?)*(?=\s+["“¿¡]?(?:\p{Lu}\p{Ll}|[IA]\s)|\s*$))"""
)

# sentencex never splits inside quotation marks or brackets, even unclosed ones. Only a short aside keeps its own.
_HIDDEN = regex.compile(
    r"""\([^()]{0,80}\)(*SKIP)(*FAIL)|["“”„«»‘()\[\]{}`「」\p{Cc}\p{Cs}]|[^ \P{Z}]|['’](?:(?<!\w.)|(?!\w))"""
)
_MISSED_END = regex.compile(
    r"""(?<=\p{Ll}{2}|\d|[)%]) [.!?]++ (?=\p{Lu}\p{Ll}|[IA]\s)            # no space: "it fell.Then"
      | (?<=(?<![\w./@-])\p{Ll}{2,30}) [.!?]                              # nor a capital: "it fell.then we"
        (?!(?:com|org|net|edu|gov|io|txt|csv|pdf|docx?|xlsx?|jpe?g|png|html?)\b) (?=\p{Ll}{2,30}[\s,'’])
      | (?<=[\w)]\s) [.!?]++ (?=\s?\p{L})                                 # a space before: "it fell . then"
      | (?<=(?:\d\s?|/|°|degrees\s)\p{L}{1,2}) \. (?=\s+\p{L})          # a unit, not an initial: "3 m. then"
      | (?<=\b(?:etc|\p{Ll}{4,30})) \. (?=\s+\p{Lu}\p{Ll}*\s\p{Ll})       # a word taken for an abbreviation
      | (?<=[.!?]["”]\s?) \([^()]{1,60}\) (?=\s+\p{Lu})                   # the source of a quotation
    """,
    regex.VERBOSE,
)
_CLOSERS = regex.compile(r"""[\p{Sentence_Terminal}"'”’»)\]」]*+(?!\w)|[”’»)\]」]*""")
_MARKED_END = regex.compile(rf"""[.!?]["”’')]?({NOTE_MARK})(?=\s+[^\s\p{{Ll}}]|\s*$)""")
_WORD = regex.compile(r"[\p{L}\p{N}]")
_MARKER = regex.compile(rf"\s*{LIST_MARKER}\s*")
_CONTINUES = regex.compile(
    r"""(?<=[!?]["”’'»)]) \s+\p{Ll}                                       # "Why?" she asked.
      | \s* (?:[,;]|vs\b)
      | (?<=」) (?:と|って)                                               # the same in Japanese
      | (?<=\b(?i:eqn?s?|figs?|pg|pp?|approx|tab|sept)\.) \s*\d
      | (?<=["”]) \s*\([^()]{1,60}\)                                      # the source of a quotation
    """,
    regex.VERBOSE,
)
_CLAUSE_ENDS = [
    regex.compile(pattern)
    for pattern in (
        r"[.;:；]\s|,\s(?=(?:and|but|so|also|then|however)\b)",
        r"[,،]\s|[，、]|\s(?=(?:but|so|also|then|however|and)\s)",
        r"\s",
        r"\X",
    )
]


def find_sentences(text: str, paragraph: Span, language: str) -> list[Span]:
    """Spans in order that cover every character of the paragraph but white space."""
    body = paragraph.of(text)
    goes_on = _goes_on(language_code(language))
    found = sentencex.get_sentence_boundaries(language, _HIDDEN.sub(" ", body))
    ends = {sentence["start_index"] + len(sentence["text"].rstrip()) for sentence in found}
    ends.update(missed.end() for missed in _MISSED_END.finditer(body))
    for marked in _MARKED_END.finditer(body):
        ends.difference_update(range(*marked.span()))
        ends.add(marked.end())
    cuts = [0]
    for end in sorted(ends):
        end += len(closers[0]) if (closers := _CLOSERS.match(body, end)) else 0
        if end <= cuts[-1] or _CONTINUES.match(body, end) or _MARKER.fullmatch(body, cuts[-1], end):
            continue
        if goes_on and goes_on.match(body, end):
            continue
        if _WORD.search(body, cuts[-1], end):
            cuts.append(end)
        elif len(cuts) > 1:
            cuts[-1] = end
    if len(cuts) > 1 and not _WORD.search(body, cuts[-1]):
        cuts.pop()
    bounds = pairwise(paragraph.start + cut for cut in [*cuts, len(body)])
    return [clause for start, end in bounds for clause in _clauses(text, start, end)]


@lru_cache
def _goes_on(code: str) -> regex.Pattern[str] | None:
    """Where a full stop ends nothing in this language, though sentencex takes it to."""
    pattern = word_lists(code, "words").get("abbreviated")
    return regex.compile(rf"(?<=\b(?:{pattern})\.)\s") if pattern else None


def without_mark(sentence: str) -> str:
    """Without the mark of a note at its end."""
    marked = _MARKED_END.search(sentence) if sentence[-1] == "]" or sentence[-1].isdigit() else None
    return sentence[: marked.start(1)] if marked and marked.end() == len(sentence) else sentence


def _clauses(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
    if end - start > LONGEST_SENTENCE:
        middle, reach = (start + end) // 2, min((end - start) // 4, LONGEST_SENTENCE)
        candidates = ([m.end() for m in kind.finditer(text, middle - reach, middle + reach)] for kind in _CLAUSE_ENDS)
        cut = min(next(filter(None, candidates)), key=lambda place: abs(place - middle))
        yield from _clauses(text, start, cut)
        yield from _clauses(text, cut, end)
    elif start < end:
        yield Span(start, end)
