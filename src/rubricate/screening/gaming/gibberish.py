"""Keys struck at random. A misspelt word can still be said aloud, and stands among real ones."""

import numpy as np
import regex

from rubricate.numeric import Bools
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay
from rubricate.screening.gaming.runs import passages

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_MASHED = regex.compile(
    r"[b-df-hj-np-tv-xz]{5}|^[b-df-hj-km-np-qtv-xz]{4}|(\p{L}{1,3})\1{3}|q[b-df-hj-tv-z]|"
    + "|".join(row[n : n + 4] for row in _ROWS for n in range(len(row) - 3))
)


class Gibberish:
    kind = "gibberish"
    message = "This passage does not seem to be made of words, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        known = lexicon.small | lexicon.in_rubric | lexicon.in_sources | (lexicon.share >= 0.05)
        mashed = np.array([bool(_MASHED.search(word)) for word in lexicon.words], dtype=bool)
        self.weight = np.select([known, mashed], [-1, np.maximum(1, lexicon.letters / 10)], -0.15)

    def find(self, draft: IndexedEssay) -> Bools:
        return passages(draft, draft.total(self.weight), draft.limits.gibberish)
