"""Cue phrases: words that tell what a sentence is for, whatever its subject."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

import regex

from rubricate.languages import word_lists
from rubricate.text.words import split_words


@dataclass(slots=True)
class _Branch:
    """The phrases that begin with the same words."""

    kinds: set[str] = field(default_factory=set)
    following: dict[str, "_Branch"] = field(default_factory=dict)

    def add(self, words: Sequence[str], kind: str) -> None:
        branch = self
        for word in words:
            branch = branch.following.setdefault(word, _Branch())
        branch.kinds.add(kind)

    def collect(self, words: Sequence[str], start: int, found: set[str]) -> int:
        """Adds the kinds of the phrases that start here, and says where the longest one ends."""
        branch, end = self, start
        for n in range(start, len(words)):
            if words[n] not in branch.following:
                break
            branch = branch.following[words[n]]
            if branch.kinds:
                found |= branch.kinds
                end = n + 1
        return end


@dataclass(frozen=True, slots=True)
class Cues:
    fillers: frozenset[str] = frozenset()
    opening: _Branch = field(default_factory=_Branch)
    anywhere: _Branch = field(default_factory=_Branch)

    def find(self, words: Sequence[str]) -> set[str]:
        """The kinds of cue in a sentence."""
        found: set[str] = set()
        self.opening.collect(words, 0, found)
        if words and words[0] in self.fillers:
            self.opening.collect(words, 1, found)
        first_words = self.anywhere.following
        for n, word in enumerate(words):
            if word in first_words:
                self.anywhere.collect(words, n, found)
        return found

    def without(self, words: Sequence[str]) -> list[str]:
        """The words that are in no cue."""
        kept, end = [], self.opening.collect(words, 0, set())
        for n, word in enumerate(words):
            if (end := max(end, self.anywhere.collect(words, n, set()))) <= n:
                kept.append(word)
        return kept


def weigh(weights: Mapping[str, float], cues: Iterable[str]) -> float:
    return sum(weights.get(cue, 0) for cue in cues)


def has_cues(language: str) -> bool:
    return bool(word_lists(language, "cues"))


@cache
def load_cues(language: str) -> Cues:
    if not (table := word_lists(language, "cues")):
        return Cues()
    cues = Cues(frozenset(table["fillers"]))
    for kind, patterns in table["cues"].items():
        for pattern in patterns:
            root = cues.opening if pattern.startswith("^") else cues.anywhere
            for phrase in _spellings(pattern.removeprefix("^")):
                root.add(split_words(phrase), kind)
    return cues


def _spellings(pattern: str) -> Iterator[str]:
    for parts in product(*(choice.split("|") for choice in regex.split(r"[()]", pattern))):
        yield (phrase := "".join(parts))
        if not phrase.isascii():
            yield regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", phrase))
