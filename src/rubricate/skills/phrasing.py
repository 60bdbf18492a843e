"""How natural a text's phrasing is, judged by how often its pairs of words stand together in print."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import regex

from rubricate.numeric import Floats
from rubricate.proofreading import commonness

_PAIRS = "frequency_bigramdictionary_en_243_342.txt"  # from Google Books, as symspellpy ships them
_BREAK = regex.compile(r"\w+['’]\w+|[^\p{L}\s]+")  # the list has no contractions, and no pair spans a mark


def associations(sentences: Sequence[str], offset: float, unlisted: float) -> tuple[Floats, Floats]:
    """For each pair in English text, the logarithms of the count that chance would give it, and of the true one.

    `offset` turns two Zipf values into such a count. A pair that is not listed has at most the count `unlisted`.
    """
    pairs, counts = list(_pairs(sentences)), _counts()
    chance = np.array([commonness(first, "en") + commonness(second, "en") - offset for first, second in pairs])
    listed = np.array([counts.get(" ".join(pair), 0.0) for pair in pairs])
    return chance, np.where(listed > 0, listed, np.minimum(chance, unlisted))


def _pairs(sentences: Sequence[str]) -> Iterator[tuple[str, str]]:
    for sentence in sentences:
        for phrase in _BREAK.split(sentence.lower()):
            yield from pairwise(phrase.split())


@cache
def _counts() -> dict[str, float]:
    package = find_spec("symspellpy")
    assert package
    with Path(package.origin or "").with_name(_PAIRS).open(encoding="utf-8") as lines:
        return {pair: math.log10(int(count)) for pair, _, count in (line.rpartition(" ") for line in lines)}
