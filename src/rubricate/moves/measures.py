"""From the strengths of a topic's moves to the measures behind its score, and the sentences to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Self

import numpy as np

from rubricate.moves.reading import Reading
from rubricate.numeric import Bools, Floats

# The share of the scale that one unit of each measure is worth, until scores say otherwise.
MEASURES = {"position": 0.15, "substance": 0.5, "expression": 0.5}
MOST_TRUST, HALF_TRUSTED_AT = 0.8, 5  # in a class, and its essays


@dataclass(frozen=True)
class Move:
    """A part of an argument. `signs` gives the weight of each sign in a sentence's logit."""

    signs: Mapping[str, float]
    usual: float  # its amount in an essay that does it well enough
    place: str  # the sign of where it belongs
    recurs: bool = False  # it belongs in each paragraph of the body
    weakest: float = 0.25  # the strength at which a sentence starts to add to its development
    most_shown: int = 3  # sentences
    shown_share: float = 0.55  # a sentence is shown when it has this share of the strongest one's strength

    def presence(self, strength: Floats) -> float:
        """The strongest sentence decides, unless the move recurs: then its few best passages add up."""
        best = np.sort(strength)[-self.most_shown :]
        return float(max(best[-1], 1 - np.prod(1 - best**2) if self.recurs else 0))

    def amount(self, reading: Reading, strength: Floats) -> float:
        """The substance of its sentences, to which a doubtful one adds little."""
        return float(np.maximum(strength - self.weakest, 0) @ reading.substance) / (1 - self.weakest)

    def development(self, reading: Reading, strength: Floats) -> float:
        """From -1 for nothing to 1, and 0 at the usual amount."""
        amount = self.amount(reading, strength)
        return (amount - self.usual) / (amount + self.usual)

    def suited(self, amounts: Sequence[float]) -> Self:
        """How much is enough of a move that recurs depends on the assignment, which the class's amounts show."""
        if not (self.recurs and (shown := [amount for amount in amounts if amount >= 1])):
            return self
        trust = MOST_TRUST * len(shown) / (len(shown) + HALF_TRUSTED_AT)
        return replace(self, usual=self.usual ** (1 - trust) * median(shown) ** trust)

    def position(self, reading: Reading, strength: Floats) -> float:
        """0 where it belongs, and down to -1 elsewhere. A move that recurs is usually in two blocks out of three."""
        placed = reading.table([self.place])[:, 0]
        if not self.recurs:
            return float(np.max(strength * placed) / strength.max()) - 1
        best = np.zeros(reading.blocks[-1] + 1)
        np.maximum.at(best, reading.blocks, strength * placed)
        sizes = np.bincount(reading.blocks, placed * reading.substance)
        return float(best @ sizes / max(sizes.sum(), 1)) - 2 / 3

    def shown(self, strength: Floats) -> Bools:
        strong: Bools = strength >= self.shown_share * strength.max()
        strong[np.argsort(-strength, kind="stable")[self.most_shown :]] = False
        return strong


def measure(moves: Sequence[Move], reading: Reading, strengths: Floats) -> dict[str, float]:
    """`strengths` has a row for each move. The weakest move counts most, so that one cannot make up for another."""
    developed = [move.development(reading, own) for move, own in zip(moves, strengths, strict=True)]
    placed = [move.position(reading, own) for move, own in zip(moves, strengths, strict=True)]
    return {
        "presence": max(move.presence(own) for move, own in zip(moves, strengths, strict=True)),
        "position": float(np.average(placed, weights=strengths.max(axis=1))),
        "substance": (sum(developed) / len(developed) + min(developed)) / 2,
        "expression": reading.expression / 4,  # which gives it about the spread of the others
    }


def evidence(moves: Sequence[Move], strengths: Floats) -> Bools:
    """The sentences of the strongest move, and of any other that is there."""
    least = min(strengths.max(), 0.5)
    shown = [move.shown(own) for move, own in zip(moves, strengths, strict=True) if own.max() >= least]
    return np.asarray(np.any(shown, axis=0))
