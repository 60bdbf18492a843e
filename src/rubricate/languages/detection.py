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
LEAD, LEAD_PER_WORD = 500, 50  # centibels by which another language must be likelier than the usual one
USUAL = {"LATIN": "en", "CYRILLIC": "ru", "ARABIC": "ar", "DEVANAGARI": "hi"}  # in a script that several share
SMALL_SHARE = 0.2  # of a text's words. In English prose, about half are small words.

_WORD = regex.compile(r"\p{Han}|[\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{M}--\p{Han}]+", regex.V1)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")


def detect_language(text: str, expected: str = "en") -> str | None:
    """The `expected` one has the benefit of the doubt, or else the script's usual one. None is for no words at all."""
    words = _WORD.findall(text[:LONGEST].casefold())
    # A lone Greek letter is a symbol.
    scripts = Counter(own for word in words if (own := script_of(word)) and (len(word) > 1 or own == "CJK"))
    if not scripts:
        return None
    [(script, _)] = scripts.most_common(1)
    if script == "CJK":
        return "ja" if _KANA.search(text) else "zh"
    if script not in USUAL:
        return next((code for code, own in SCRIPTS.items() if own == script), UNKNOWN)
    usual = expected if SCRIPTS.get(expected) == script else USUAL[script]
    return "en" if usual == "en" and _is_english_prose(words) else _likeliest(set(words), script, usual)


def prevailing_language(essays: Sequence[str], expected: str = "en") -> str:
    """That of most of a class, or else the expected one. It goes by a sample that does not depend on their order."""
    if len(essays) < FEWEST_ESSAYS:
        return expected
    ordered = sorted(essays, key=lambda text: (len(text), text))
    sample = ordered[:: -(-len(ordered) // MOST_ESSAYS)]
    [(language, count)] = Counter(detect_language(text, expected) for text in sample).most_common(1)
    return language if language and 2 * count > len(sample) else expected


def _is_english_prose(words: Sequence[str]) -> bool:
    """The usual case, which needs no word list."""
    small = {code: sum(word in own for word in words if len(word) > 1) for code, own in SMALL_WORDS.items()}
    return small["en"] >= max(*small.values(), SMALL_SHARE * len(words))


def _likeliest(words: set[str], script: str, usual: str) -> str:
    rarity = {code: sum(own.get(word, RAREST) for word in words) for code, own in _common_words(script).items()}
    best = min(rarity, key=rarity.__getitem__)
    return best if rarity.get(usual, 0) - rarity[best] > max(LEAD, LEAD_PER_WORD * len(words)) else usual


@lru_cache(maxsize=1)
def _common_words(script: str) -> dict[str, dict[str, int]]:
    """Each language's words down to one in 100,000, with their rarity."""
    from wordfreq import available_languages, read_cBpack

    return {
        code: {word: rarity for rarity, alike in enumerate(read_cBpack(path)[: RAREST - 100]) for word in alike}
        for code, path in sorted(available_languages("small").items())
        if SCRIPTS.get(code) == script
    }
