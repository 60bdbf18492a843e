"""What a sentence asserts: its terms in the active voice, and whether they are negated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import Self

from rubricate.screening.misconceptions.lexicon import AMOUNT, TERM, Tagged

MOST_CLAUSES = 3  # in one statement
SHORTEST_CLAUSE = 3  # terms; fewer before an "and" may be half of a subject


@dataclass(frozen=True, slots=True)
class Statement:
    terms: tuple[Tagged, ...]  # with the amounts
    things: tuple[Tagged, ...]  # without them
    stems: tuple[str, ...]  # of the things
    roles: tuple[str, ...]
    kinds: frozenset[str]
    fronted: bool  # it opens with "in" or "when", so its subject comes later
    negations: int
    inner_negation: bool  # between two terms, where it can only apply to the claim itself

    @classmethod
    def of(cls, tokens: Sequence[Tagged]) -> Self:
        terms = tuple(_active(tokens))
        things = tuple(term for term in terms if term.stem != AMOUNT)
        order = [token.kind for token in tokens if token.kind in (TERM, "negation")]
        return cls(
            terms,
            things,
            tuple(thing.stem for thing in things),
            tuple(token.word for token in tokens if token.kind == "role"),
            frozenset(token.kind for token in tokens),
            any(token.kind in ("setting", "circumstance") for token in tokens[:1]),
            order.count("negation"),
            "negation" in order[1:-1],
        )

    @property
    def amounts(self) -> int:
        return len(self.terms) - len(self.things)

    @property
    def direction(self) -> int:
        """The product of the signs, which a valid converse keeps. Of a pair, as in "hot to cold", the first counts."""
        poles = {thing.stem: thing.sign for thing in reversed(self.things) if thing.sign}
        return prod(poles.values()) * prod(term.sign for term in self.terms if term.stem == AMOUNT)


def asserted(tokens: Sequence[Tagged]) -> Sequence[Tagged]:
    """Nothing of a sentence that asks, supposes, reports or rejects; otherwise what follows its last "but"."""
    kinds = [token.kind for token in tokens]
    if "distance" in kinds or "rejection" in kinds:
        return ()
    return tokens[max((n + 1 for n, kind in enumerate(kinds) if kind == "contrast"), default=0) :]


def statements(tokens: Sequence[Tagged]) -> Iterator[Statement]:
    """Each run of clauses. A negation or a circumstance may govern all that follows it, so no run starts after one."""
    joints = [-1, *(n for n, token in enumerate(tokens) if token.kind == "joint"), len(tokens)]
    reach = next((n for n, token in enumerate(tokens) if token.kind in ("negation", "circumstance")), len(tokens))
    for first, last in combinations(range(len(joints)), 2):
        opens = not first or sum(token.kind == TERM for token in tokens[: joints[first]]) >= SHORTEST_CLAUSE
        if opens and last - first <= MOST_CLAUSES and joints[first] < reach:
            yield Statement.of(tokens[joints[first] + 1 : joints[last]])


def _active(tokens: Sequence[Tagged]) -> list[Tagged]:
    """The terms, with "A is made by B" as "B makes A", and "A of B" as "B A"."""
    kinds = [token.kind for token in tokens]
    if "passive" in kinds and kinds[: (by := kinds.index("passive"))].count(TERM) > 1:
        verb = max(n for n in range(by) if kinds[n] == TERM)
        return [*_active(tokens[by + 1 :]), tokens[verb], *_active(tokens[:verb])]
    terms: list[Tagged] = []
    for before, token in zip(["", *kinds], tokens, strict=False):
        if token.kind == TERM:
            terms.insert(len(terms) - (before == "possessive"), token)
    return terms
