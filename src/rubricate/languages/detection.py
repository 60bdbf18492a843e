"""Which language a text is in, where that is plain: by its script, and then by how common its words are in each."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex

from rubricate.languages.grammar import SCRIPTS, SMALL_WORDS, script_of

UNKNOWN = "und"  # the standard code for a language that has not been determined
LONGEST = 1500  # characters, which are plenty
FEWEST_ESSAYS, MOST_ESSAYS = 3, 25
RAREST = 600  # centibels: one word in a million, where wordfreq's small lists end
LEAD, LEAD_PER_WORD = 500, 50  # centibels by which another language must be likelier than English
SMALL_SHARE = 0.2  # of a text's words. In English prose, about half are small words.

_WORD = regex.compile(r"\p{Han}|[\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{M}--\p{Han}]+", regex.V1)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")


@lru_cache
def detect_language(text: str) -> str | None:
    """English has the benefit of the doubt. None is for a text with no words."""
    words = _WORD.findall(text[:LONGEST].casefold())
    # A lone Greek letter is a symbol.
    scripts = Counter(own for word in words if (own := script_of(word)) and (len(word) > 1 or own == "CJK"))
    if not scripts:
        return None
    [(script, _)] = scripts.most_common(1)
    if script == "CJK":
        return "ja" if _KANA.search(text) else "zh"
    if script == "LATIN":
        return _in_latin_letters(words)
    candidates = [code for code, own in SCRIPTS.items() if own == script]
    if len(candidates) < 2:
        return next(iter(candidates), UNKNOWN)
    rarity = _rarity(words, script)
    return min(rarity, key=rarity.__getitem__)


def prevailing_language(essays: Sequence[str]) -> str | None:
    """That of most of a class. It goes by a sample that does not depend on their order."""
    if len(essays) < FEWEST_ESSAYS:
        return None
    ordered = sorted(essays, key=lambda text: (len(text), text))
    sample = ordered[:: -(-len(ordered) // MOST_ESSAYS)]
    [(language, count)] = Counter(detect_language.__wrapped__(text) for text in sample).most_common(1)
    return language if 2 * count > len(sample) else None


def _in_latin_letters(words: Sequence[str]) -> str:
    small = Counter({code: sum(word in own for word in words if len(word) > 1) for code, own in SMALL_WORDS.items()})
    if small["en"] >= max(*small.values(), SMALL_SHARE * len(words)):
        return "en"  # the usual case, which needs no word list
    rarity = _rarity(words, "LATIN")
    best = min(rarity, key=rarity.__getitem__)
    return best if rarity["en"] - rarity[best] > max(LEAD, LEAD_PER_WORD * len(set(words))) else "en"


def _rarity(words: Sequence[str], script: str) -> dict[str, int]:
    """By language, how unlikely it is to give these words."""
    return {code: sum(own.get(word, RAREST) for word in set(words)) for code, own in _common_words(script).items()}


@lru_cache(maxsize=1)
def _common_words(script: str) -> dict[str, dict[str, int]]:
    """Each language's words down to one in 100,000, with their rarity."""
    from wordfreq import available_languages, read_cBpack

    return {
        code: {word: rarity for rarity, alike in enumerate(read_cBpack(path)[: RAREST - 100]) for word in alike}
        for code, path in sorted(available_languages("small").items())
        if SCRIPTS.get(code) == script
    }
