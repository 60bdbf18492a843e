"""Patterns over a row of tokens, in which the rules of proofreading.toml are written.

A pattern is a row of elements, such as `MODAL ADVERB? [THIRD&!NOUN]`. An element is a word or a CLASS, or several
joined by `&` (and), `|` (or) and `!` (not). `?` after it makes it optional, and `*` lets it repeat. Brackets hold the
tokens to be marked. A set of places is one integer, a bit to a token, so a pattern is tried everywhere at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

_REPEATS = {"?": 1, "*": 25}


@dataclass(frozen=True, slots=True)
class Pattern:
    """Each element comes with the most times that it may repeat, or 0 if it must occur once."""

    before: tuple[tuple[str, int], ...]
    marked: tuple[str, ...]
    after: tuple[tuple[str, int], ...]

    @classmethod
    def parse(cls, written: str) -> Self:
        before, _, rest = written.partition("[")
        marked, _, after = rest.partition("]")
        return cls(_elements(before), tuple(marked.split()), _elements(after))


def _elements(written: str) -> tuple[tuple[str, int], ...]:
    return tuple((element.rstrip("?*"), _REPEATS.get(element[-1], 0)) for element in written.split())


class Matcher:
    """Tokens, each known by its word and its classes."""

    def __init__(self, classes: Sequence[frozenset[str]]) -> None:
        self._all = (1 << len(classes)) - 1
        alike: dict[frozenset[str], int] = defaultdict(int)
        for n, own in enumerate(classes):
            alike[own] |= 1 << n
        self._places: dict[str, int] = defaultdict(int)  # by word or class
        self._elements: dict[str, int] = {}
        for own, places in alike.items():
            for name in own:
                self._places[name] |= places

    def define(self, name: str, patterns: Iterable[Pattern]) -> None:
        """Adds a class: the tokens that any of these patterns marks."""
        for pattern in patterns:
            self._places[name] |= self._match(pattern)

    def find(self, pattern: Pattern) -> Iterator[range]:
        places = self._match(pattern)
        while places:
            first = (places & -places).bit_length() - 1
            yield range(first, first + len(pattern.marked))
            places &= places - 1

    def _match(self, pattern: Pattern) -> int:
        """The places of the first marked token."""
        found = self._all
        for n, element in enumerate(pattern.marked):
            found &= self._where(element) >> n
        if found:
            found &= self._reach(pattern.before, forward=True)
        if found:
            found &= self._reach(pattern.after[::-1], forward=False) >> len(pattern.marked) - 1
        return found

    def _reach(self, elements: Iterable[tuple[str, int]], forward: bool) -> int:
        """The places next to a run of tokens that fits these elements."""
        places = self._all
        for element, repeats in elements:
            fitting, moved = self._where(element), places
            for _ in range(repeats or 1):
                moved = (moved & fitting) << 1 if forward else (moved & fitting) >> 1
                if repeats and not moved & ~places:
                    break
                places = places | moved if repeats else moved
        return places

    def _where(self, element: str) -> int:
        if element not in self._elements:
            either = 0
            for option in element.split("|"):
                both = self._all
                for name in option.split("&"):
                    both &= ~self._places.get(name[1:], 0) if name[0] == "!" else self._places.get(name, 0)
                either |= both
            self._elements[element] = either
        return self._elements[element]
