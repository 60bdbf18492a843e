"""What it costs to look like a shuffled copy. Real essays seldom do, so scores hardly teach it, and the cost is set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats
from rubricate.organization.coherence.order import MOST_ESSAYS, Arrangement, Order
from rubricate.organization.coherence.places import Places
from rubricate.organization.coherence.terms import Coded
from rubricate.text.document import Document
from rubricate.text.spool import MOST_HELD, taken

REASONS = ("order", "flow")  # of paragraphs, and of sentences
COSTS = {"organization": (0.45, 0.65), "cohesion": (0.0, 0.45)}  # at most, in standard deviations of the scores
FEWEST_ESSAYS = 10


@dataclass(frozen=True)
class Disorder:
    places: Places
    order: Order

    @classmethod
    def fit(cls, documents: Sequence[Document], coded: Sequence[Coded]) -> tuple[Self, Floats]:
        """Also each essay's own, from places that were learned without it. Very many essays teach them by a sample."""
        rows = np.linspace(0, len(documents) - 1, min(len(documents), MOST_HELD)).round().astype(int).tolist()
        places, found = Places.fit(taken(documents, rows), taken(coded, rows))
        held_out = dict(zip(rows, found, strict=True))

        def arranged(n: int) -> Arrangement:
            document, own = documents[n], coded[n]
            return Arrangement.of(document, own, held_out[n] if n in held_out else places.guess(document, own))

        order = Order.fit(list(map(arranged, range(0, len(documents), -(-len(documents) // MOST_ESSAYS)))))
        return cls(places, order), np.array([order.disorder(arranged(n)) for n in range(len(documents))])

    def of(self, documents: Sequence[Document], coded: Sequence[Coded]) -> Floats:
        """Essays x REASONS: the chance of being such a copy."""
        guesses = map(self.places.guess, documents, coded)
        return np.array([self.order.disorder(own) for own in map(Arrangement.of, documents, coded, guesses)])


def costs_of(aspects: Sequence[str]) -> Floats:
    """Less where it is one skill among several."""
    costs = np.max([(0, 0), *(COSTS[aspect] for aspect in aspects if aspect in COSTS)], axis=0)
    return np.asarray(costs / max(len(aspects) - 1, 1))
