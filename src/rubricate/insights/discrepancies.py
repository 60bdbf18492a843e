"""Passages that say nearly the same thing, and have different scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from rapidfuzz.distance import Indel

from rubricate.numeric import Floats
from rubricate.screening.misconceptions.lexicon import load_lexicon
from rubricate.text.words import split_words

CLOSE, CLOSEST = 0.9, 0.96  # cosines; between the two, the words must agree as well
SAME_WORDS = 0.75


@dataclass(frozen=True, slots=True)
class Discrepancy:
    """`odd` has the score that fewer of the like passages have. It differs from `like` and `others` more."""

    odd: int
    like: int
    others: int


def find_discrepancies(
    passages: Sequence[str], vectors: Floats, scores: Sequence[float], given: Sequence[bool], language: str
) -> list[Discrepancy]:
    """The most alike first, and one for each passage that is out of line, however many it differs from.

    `given` says which scores are the teacher's. Two that are both the model's are no pair.
    """

    @cache
    def words(n: int) -> tuple[str, ...]:
        return split_words(passages[n])

    @cache
    def stance(n: int) -> object:
        return _stance(words(n), language)

    def alike(a: int, b: int) -> bool:
        worded_alike = cosines[a, b] >= CLOSEST or Indel.normalized_similarity(words(a), words(b)) >= SAME_WORDS
        return bool(words(a)) and worded_alike and stance(a) == stance(b)

    cosines = vectors @ vectors.T if vectors.shape[1] else np.full((len(passages),) * 2, CLOSE)
    near, differs = cosines >= CLOSE, np.not_equal.outer(scores, scores) & np.logical_or.outer(given, given)
    pairs = [(a, b) for a, b in np.argwhere(np.triu(near & differs)).tolist() if alike(a, b)]
    against = Counter(n for pair in pairs for n in pair)
    found: dict[int, Discrepancy] = {}
    for a, b in sorted(pairs, key=lambda pair: -round(float(cosines[pair]), 4)):
        if a not in found and b not in found:
            odd, like = (a, b) if against[a] > against[b] else (b, a)
            found[odd] = Discrepancy(odd, like, against[odd] - 1)
    return list(found.values())


def _stance(words: Sequence[str], language: str) -> object:
    """What turns a right answer into a wrong one, and hardly moves its vector: negation, direction and numbers."""
    tagged = lexicon.read(words) if (lexicon := load_lexicon(language)) else []
    directions = {(own.stem, own.sign) for own in tagged if own.sign}
    return any(own.kind == "negation" for own in tagged), directions, set(filter(str.isdigit, words))
