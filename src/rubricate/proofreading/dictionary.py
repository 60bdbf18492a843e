"""Which words a language has, and how common they are. Each table is loaded at its first use."""

from collections.abc import Mapping
from functools import cache, lru_cache
from unicodedata import normalize

import regex

from rubricate.languages import language_code, word_lists
from rubricate.proofreading import english

ESTABLISHED = 2.5  # with no word list to ask, anything this common is taken for a word
ACCENT_GAP = 0.8  # unless it is this much rarer than the same letters with accents

_ACCENT = regex.compile(r"\p{M}")


def commonness(word: str, language: str) -> float:
    """On the Zipf scale, which is the logarithm of a lower-case word's uses per billion. 0 if it is unknown."""
    return frequencies(language).get(word, 0.0)


def is_word(word: str, language: str) -> bool:
    """Whether a lower-case word is in the dictionary, in any country's spelling."""
    if has_word_list(language):
        return word in english.words()
    return commonness(word, language) >= ESTABLISHED and word not in _unaccented(language_code(language))


def without_accents(word: str) -> str:
    return word if word.isascii() else _ACCENT.sub("", normalize("NFD", word))


@cache
def _unaccented(code: str) -> frozenset[str]:
    """Frequency lists are counted from real writing, so they also hold common words with their accents left off."""
    table, either_way = _frequencies(code), word_lists(code, "proofreading").get("either_way", "$^")
    accented = (word for word, zipf in table.items() if zipf >= ESTABLISHED and not word.isascii())
    return frozenset(
        without_accents(word)
        for word in accented
        if table[word] - table.get(without_accents(word), 0) >= ACCENT_GAP and not regex.search(either_way, word)
    )


def has_word_list(language: str) -> bool:
    """Without one, a rare word cannot be told from a misspelling by looking it up."""
    return language_code(language) == "en"


@lru_cache
def frequencies(language: str) -> Mapping[str, float]:
    return _frequencies(language_code(language))


@cache
def _frequencies(code: str) -> Mapping[str, float]:
    import wordfreq

    if not (path := wordfreq.available_languages().get(code)):
        return {}
    table: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.read_cBpack(path)):
        table.update(dict.fromkeys(words, (900 - centibels) / 100))
    return table
