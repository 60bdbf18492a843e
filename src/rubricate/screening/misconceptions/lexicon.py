"""A language's word lists, and how they turn words into cues and terms."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from rubricate.languages import word_lists
from rubricate.text.words import split_words

AMOUNT = "+"  # the stem of every word for more or less of something
TERM = "term"
SHORTEST_STEM = 3


class Tagged(NamedTuple):
    """A cue of some kind, or a term. Opposites share a stem, and have the signs 1 and -1."""

    kind: str
    word: str = ""
    stem: str = ""
    sign: int = 0


class Lexicon:
    def __init__(self, lists: Mapping[str, Any]) -> None:
        self._endings = lists["endings"]
        cues = {kind: _phrases(text) for kind, text in lists["cues"].items()}
        self.retorts, self.tasks, self.contents = cues.pop("retort"), cues.pop("task"), cues.pop("content")
        self._listed = {phrase: Tagged(kind, phrase[0]) for kind, phrases in cues.items() for phrase in phrases}
        self._meanings: dict[str, tuple[str, int]] = {}
        meanings = lists["meanings"]
        for text in meanings["synonyms"]:
            self._define(text, text, 0)
        for more, less in meanings["opposites"]:
            self._define(more, more, 1)
            self._define(less, more, -1)
        self._define(meanings["more"], AMOUNT, 1)
        self._define(meanings["less"], AMOUNT, -1)
        self._longest = {phrase[0]: len(phrase) for phrase in sorted(self._listed, key=len)}
        self.term = lru_cache(maxsize=50_000)(self._term)

    def read(self, words: Sequence[str]) -> list[Tagged]:
        """The longest listed phrase wins, so that "not only" is no negation."""
        plain = tuple(map(_plain, words))
        tokens, start = [], 0
        while start < len(plain):
            phrase = plain[start : start + self._longest.get(plain[start], 0)]
            while phrase and phrase not in self._listed:
                phrase = phrase[:-1]
            tokens.append(self._listed[phrase] if phrase else self.term(words[start]))
            start += len(phrase) or 1
        return [token for token in tokens if token.kind != "filler"]

    def _define(self, text: str, stem: str, sign: int) -> None:
        for phrase in _phrases(text):
            if len(phrase) > 1:
                self._listed[phrase] = Tagged(TERM, " ".join(phrase), stem, sign)
            else:
                self._meanings[self._trim(phrase[0])] = stem, sign

    def _term(self, word: str) -> Tagged:
        stem = self._trim(_plain(word))
        return Tagged(TERM, word, *self._meanings.get(stem, (stem, 0)))

    def _trim(self, word: str) -> str:
        for ending in self._endings:
            if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM:
                word = word.removesuffix(ending)
        return word[:-1] if len(word) > SHORTEST_STEM and word[-1] == word[-2] else word


@cache
def load_lexicon(language: str) -> Lexicon | None:
    return Lexicon(lists) if (lists := word_lists(language, "claims")) else None


def opens_with(words: Sequence[str], phrases: Sequence[tuple[str, ...]]) -> bool:
    plain = tuple(map(_plain, words))
    return any(plain[: len(phrase)] == phrase for phrase in phrases)


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [split_words(_plain(phrase)) for phrase in text.split(",")]


def _plain(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))
