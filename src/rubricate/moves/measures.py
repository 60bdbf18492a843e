"""From the strengths of a topic's moves to the measures behind its score, and the sentences to show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.moves.reading import Reading
from rubricate.numeric import Bools, Floats

# The share of the scale that one unit of each measure is worth, until scores say otherwise.
MEASURES = {"position": 0.15, "development": 0.5}


@dataclass(frozen=True)
class Move:
    """`weights` are for the scorer's signs. The rest is explained in MovePrior."""

    weights: Floats
    usual: float
    place: str
    recurs: bool
    shown_share: float = 0.5  # a sentence is shown when it has this share of the strongest one's strength
    most_shown: int = 3  # of a move that recurs

    def development(self, reading: Reading, strength: Floats) -> float:
        """From -1 for nothing to 1, and 0 at the usual substance. Squaring keeps weak sentences from adding up."""
        amount = float(strength**2 @ reading.substance)
        return (amount - self.usual) / (amount + self.usual)

    def position(self, reading: Reading, strength: Floats) -> float:
        """0 where it belongs, and down to -1 elsewhere. A move that recurs is usually in two blocks out of three."""
        placed = reading.table([self.place])[:, 0]
        if not self.recurs:
            return float(np.max(strength * placed) / strength.max()) - 1
        best = np.zeros(reading.blocks[-1] + 1)
        np.maximum.at(best, reading.blocks, strength * placed)
        sizes = np.bincount(reading.blocks, placed * reading.substance)
        return float(best @ sizes / max(sizes.sum(), 1)) - 2 / 3

    def shown(self, reading: Reading, strength: Floats) -> Bools:
        strong = strength >= self.shown_share * strength.max()
        if self.recurs:
            strong[np.argsort(-strength, kind="stable")[self.most_shown :]] = False
        return strong


def measure(moves: Sequence[Move], reading: Reading, strengths: Floats) -> dict[str, float]:
    """`strengths` has a row for each move. The weakest move counts most, so that one cannot make up for another."""
    developed = [move.development(reading, own) for move, own in zip(moves, strengths, strict=True)]
    placed = [move.position(reading, own) for move, own in zip(moves, strengths, strict=True)]
    return {
        "presence": float(strengths.max()),
        "position": float(np.average(placed, weights=strengths.max(axis=1))),
        "development": (sum(developed) / len(developed) + min(developed)) / 2,
    }


def evidence(moves: Sequence[Move], reading: Reading, strengths: Floats) -> Bools:
    """The sentences of the strongest move, and of any other that is there."""
    best = strengths.max(axis=1)
    there = best >= min(best.max(), 0.5)
    return np.asarray(np.any([moves[n].shown(reading, strengths[n]) for n in np.flatnonzero(there)], axis=0))
