"""What is known of languages beforehand: their scripts, and the small words that hold a sentence together."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rubricate.languages import CODES, word_lists


@dataclass(frozen=True, slots=True)
class Grammar:
    """Words apart by spaces. An article needs a noun phrase after it, which no preposition or link can open."""

    articles: str = ""
    prepositions: str = ""
    links: str = ""
    others: str = ""

    @property
    def words(self) -> frozenset[str]:
        return frozenset(f"{self.articles} {self.prepositions} {self.links} {self.others}".split())


GRAMMARS = {code: Grammar(**own["grammar"]) for code in CODES if (own := word_lists(code, "words"))}
_WRITTEN_IN = {
    "LATIN": "af ca cs cy da de en es et eu fi fr ga gl hr hu id is it lt lv ms nb nl no pl pt ro sk sl sq sv sw tl tr "
    "vi",
    "CYRILLIC": "be bg mk ru uk",
    "ARABIC": "ar fa ps ur",
    "CJK": "ja zh",
    "DEVANAGARI": "hi mr ne",
    "GREEK": "el",
    "HANGUL": "ko",
    "HEBREW": "he",
    "THAI": "th",
}
SCRIPTS = {language: script for script, languages in _WRITTEN_IN.items() for language in languages.split()}
SMALL_WORDS = {language: grammar.words for language, grammar in GRAMMARS.items()}
UNSPACED = ("CJK", "THAI", "LAO", "KHMER", "MYANMAR")


@lru_cache(maxsize=50_000)
def script_of(word: str) -> str:
    """The first word of the first letter's Unicode name, with kana counted as CJK. Empty for a number or a sign."""
    if not word[0].isalpha():
        return ""
    name = "LATIN" if word[0].isascii() else unicodedata.name(word[0], "").partition(" ")[0]
    return "CJK" if name.startswith(("HIRAGANA", "KATAKANA", "IDEOGRAPHIC")) else name


def identify(words: Iterable[str]) -> tuple[str, str]:
    """The language and the script of a text. Either is empty if it cannot be told."""
    counts = Counter(words)
    scripts = Counter(filter(None, map(script_of, counts)))
    hits = {language: sum(counts[word] for word in small & counts.keys()) for language, small in SMALL_WORDS.items()}
    language = max(hits, key=hits.__getitem__)
    script = max(scripts, key=scripts.__getitem__, default="")
    return language if hits[language] > 0.2 * counts.total() else "", script
