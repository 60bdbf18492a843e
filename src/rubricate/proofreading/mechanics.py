"""Capitals and spaces, which follow much the same rules in every language that is checked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rubricate.essay import Correction
from rubricate.languages import word_lists
from rubricate.proofreading.dictionary import is_word
from rubricate.proofreading.tokens import Token, Tokenized

_STOPS = frozenset(",.;:!?")


def check_capitals(sentences: Sequence[Tokenized], language: str) -> Iterator[Correction]:
    """A sentence that starts in lower case, or has none."""
    abbreviations = word_lists(language, "proofreading")["abbreviations"].split()
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        if sentence.shouted:
            yield Correction(sentence.tokens[0].start, sentence.tokens[-1].end, "capitals")
        first = next((token for token in sentence.tokens if token.text not in "¿¡"), sentence.tokens[0])
        if not sentence.prose or first.shape != "WORD" or first.quoted or not first.text.islower():
            continue
        if before and not _plainly_ends(before, abbreviations):
            continue
        symbol = len(sentence.tokens) > 1 and sentence.tokens[1].shape == "CODE" and len(first.word) < 3
        if not symbol and first.word not in abbreviations:
            known = is_word(first.word, language)
            yield Correction(first.start, first.end, "capitals", first.text.capitalize() if known else None)


def _plainly_ends(sentence: Tokenized, abbreviations: list[str]) -> bool:
    """Not with an abbreviation's dot, an ellipsis or a quotation, after which a sentence may go on."""
    *_, word, stop = [sentence.tokens[0], *sentence.tokens]
    return stop.text[-1] in ".!?" and ".." not in stop.text and stop.shape == "MARK" and word.word not in abbreviations


def check_spacing(sentences: Sequence[Tokenized], text: str, language: str) -> Iterator[Correction]:
    """A space before a comma or a stop, or none after it. A gap may also be where a formula was lost from the file."""
    before_formula = word_lists(language, "proofreading")["before_formula"].split()
    tokens = [token for sentence in sentences for token in sentence.tokens]
    for (before, mark), after in zip(pairwise(tokens), [*tokens[2:], None], strict=False):
        if mark.text not in _STOPS or mark.quoted or before.shape == "CODE":
            continue
        gap = text[before.end : mark.start]
        touching = after is not None and after.start == mark.end
        if touching and after and after.shape != "WORD":
            continue
        if gap and not gap.strip(" ") and before.shape != "MARK":
            if gap == " " and before.word not in before_formula:
                yield Correction(before.end, mark.end, "punctuation", mark.text + " " * touching)
        elif not gap and touching and after and _needs_space(before, after):
            yield Correction(mark.start, mark.end, "punctuation", f"{mark.text} ")


def _needs_space(before: Token, after: Token) -> bool:
    """Not between single letters, as in (x,y) and Ph.D."""
    return (len(before.word) > 1 or before.shape != "WORD") and (len(after.word) > 1 or after.text in "Ia")
