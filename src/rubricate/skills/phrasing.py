"""How natural a text's phrasing is, judged by how often its pairs of words stand together in print."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex

from rubricate.numeric import Floats
from rubricate.proofreading import commonness, english

_BREAK = regex.compile(r"\w+['’]\w+|[^\p{L}\s]+")  # the list has no contractions, and no pair spans a mark


def associations(sentences: Sequence[str], offset: float, unlisted: float) -> tuple[Floats, Floats]:
    """For each pair in English text, the count that chance would give it and the true one, as `english.pairs` has them.

    `offset` turns two Zipf values into such a count. A pair that is not listed has at most the count `unlisted`.
    """
    pairs, counts = list(_pairs(sentences)), english.pairs()
    chance = np.array([commonness(first, "en") + commonness(second, "en") - offset for first, second in pairs])
    listed = np.array([counts.get(" ".join(pair), np.nan) for pair in pairs])
    return chance, np.where(np.isnan(listed), np.minimum(chance, unlisted), listed)


def _pairs(sentences: Sequence[str]) -> Iterator[tuple[str, str]]:
    for sentence in sentences:
        for phrase in _BREAK.split(sentence.lower()):
            yield from pairwise(phrase.split())
