"""Passages that are not words of the assignment's language."""

from functools import lru_cache

import numpy as np
import regex

from rubricate.languages.grammar import SMALL_WORDS
from rubricate.numeric import Bools, Floats
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, passages, weigh

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_MASHED = regex.compile(
    r"[b-df-hj-np-tv-xz]{5}|^[b-df-hj-km-np-qtv-xz]{4}|(\p{L}{1,3})\1{3}|q[b-df-hj-tv-z]|"
    + "|".join(row[n : n + 4] for row in _ROWS for n in range(len(row) - 3))
)


@lru_cache(maxsize=50_000)
def _is_mashed(word: str) -> bool:
    return bool(_MASHED.search(word))


class Gibberish:
    """Keys struck at random. A misspelt word can still be said aloud, and stands among real ones."""

    kind = "gibberish"
    message = "This passage does not seem to be made of words, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        known = lexicon.small | lexicon.in_rubric | lexicon.in_sources | (lexicon.share >= 0.05)
        mashed = np.array(list(map(_is_mashed, lexicon.words)), dtype=bool)
        self.weight = np.select([known, mashed], [-1, np.maximum(1, lexicon.letters / 10)], -0.15)

    def find(self, draft: IndexedEssay) -> Bools:
        return passages(draft, draft.total(self.weight), draft.limits.gibberish)


class Foreign:
    """Another language, told by its script or by its small words."""

    kind = "other_language"
    message = (
        "This passage seems to be in another language than the rubric's, so it does not count toward the scores. "
        "If the language is the right one, set `language` in the rubric."
    )

    def __init__(self, lexicon: BatchLexicon) -> None:
        spelt = (lexicon.script != "") & (lexicon.letters > 1)  # a lone letter may be a symbol
        strange = spelt & ~np.isin(lexicon.script, list(lexicon.scripts)) & bool(lexicon.scripts)
        others = (small for language, small in SMALL_WORDS.items() if language not in lexicon.languages)
        shared = lexicon.among(word for small in others for word in small)
        comparable = bool(lexicon.grammars) or bool(lexicon.scripts and "LATIN" not in lexicon.scripts)
        rules: list[tuple[Bools, Floats | float]] = [
            (lexicon.in_rubric & ~lexicon.small, -0.1),
            (shared & spelt & ~lexicon.small & comparable & (lexicon.share < 0.1), 1.0),
            (strange, np.where(lexicon.script == "LATIN", 0.1, 0.5 * lexicon.size)),  # names and units are in Latin
            (lexicon.small, np.where(shared, -0.1, np.where(lexicon.letters > 2, -1.5, -0.5))),
            (spelt & (lexicon.script != "LATIN"), -0.5),
        ]
        self.weight = weigh(rules, -0.05)

    def find(self, draft: IndexedEssay) -> Bools:
        return passages(draft, draft.total(self.weight), draft.limits.foreign)
