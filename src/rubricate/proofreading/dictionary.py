"""Which words a language has, and how common they are. Each table is loaded at its first use."""

from collections.abc import Mapping
from functools import cache, lru_cache

from rubricate.languages import language_code
from rubricate.proofreading import english

ESTABLISHED = 2.5  # with no word list to ask, anything this common is taken for a word


def commonness(word: str, language: str) -> float:
    """On the Zipf scale, which is the logarithm of a lower-case word's uses per billion. 0 if it is unknown."""
    return frequencies(language).get(word, 0.0)


def is_word(word: str, language: str) -> bool:
    """Whether a lower-case word is in the dictionary, in any country's spelling."""
    if language_code(language) == "en":
        return word in english.words()
    return commonness(word, language) >= ESTABLISHED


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
