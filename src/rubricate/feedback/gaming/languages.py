"""What is known of languages beforehand: their scripts, and the small words that hold a sentence together."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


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


GRAMMARS = {
    "en": Grammar(
        "the an my our their your its",
        "of to in on at for with from by into",
        "and or but is are was were because would should could has have had if",
        "a i we you he she it they me us him her them his this that these those be been being am do does did not no so "
        "as than then there here what when where who why how which will can may might must very also too just all any "
        "some more most much many each both such only up out off over about after before until while again s t don",
    ),
    "es": Grammar(
        "un una unos unas los las su sus nuestro nuestra",
        "de del en con por para al sin desde",
        "y o pero es son era fue porque está están",
        "el la lo a que se no me te le les nos mi muy más mas ya si como cuando donde este esta esto ese esa eso "
        "hay ha he han todo todos también tiene ni yo",
    ),
    "fr": Grammar(
        "un une des du ses nos leurs cette",
        "de à dans sur avec pour par au aux",
        "et ou mais est sont était parce",
        "le la les l d qu que qui ne pas se ce il elle ils nous vous je on en y a ont plus très son sa leur quand",
    ),
    "de": Grammar(
        "einem einen einer eines des",
        "von mit für im bei aus zum zur",
        "und oder aber ist sind war weil wird werden",
        "der die das den dem ein eine in an auf zu nicht sich es ich wir sie er dass wenn auch als wie hat haben sehr",
    ),
    "pt": Grammar(
        "um uma os seu sua",
        "de do da dos das em no na com por para ao",
        "e ou mas é são era foi porque está",
        "o a as que se não me muito mais como quando este esta isso eu ele ela tem também",
    ),
    "it": Grammar(
        "il un una gli",
        "di del della dei in con per da nel nella al alla",
        "e o ma è sono era perché",
        "la le lo i l a che si non mi ci molto più come quando questo questa ha hanno anche",
    ),
    "nl": Grammar(
        "de een",
        "van in op met voor naar bij",
        "en of maar is zijn was omdat wordt",
        "het dat die niet te er ik we wij ze hij je ook als dan heeft hebben zeer aan om",
    ),
}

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
