"""Pairs of words that English does not put together. Many hide a slip that no rule names, but none is sure."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rubricate.essay import Correction
from rubricate.proofreading import english
from rubricate.proofreading.dictionary import commonness
from rubricate.proofreading.tokens import Tokenized

EXPECTED = 11.5  # the sum of two words' commonness from which chance alone would put them in the list of pairs


def check_phrasing(sentences: Sequence[Tokenized]) -> Iterator[Correction]:
    for sentence in sentences:
        for first, second in pairwise(sentence.tokens):
            if not (sentence.prose and second.text.islower() and not second.quoted):
                continue
            if not {first.word, second.word} <= english.paired_words():
                continue
            expected = commonness(first.word, "en") + commonness(second.word, "en") > EXPECTED
            if expected and f"{first.word} {second.word}" not in english.pairs():
                yield Correction(first.start, second.end, "grammar", sure=False)
