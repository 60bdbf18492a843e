"""Content topics whose scores move together. Moves and skills do so too, but their evidence is found otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rubricate.numeric.metrics import Moments
from rubricate.rubric import Rubric

ENTANGLED = 0.8  # above this, essay scores alone cannot tell which sentences belong to which topic
FEWEST_ESSAYS = 30
LEAST_VARIANCE = 1e-9  # less is rounding error


@dataclass(frozen=True, slots=True)
class Entangled:
    first: str
    second: str
    essays: int
    r: float


class Entanglement:
    """Pearson r from running sums."""

    def __init__(self, rubric: Rubric) -> None:
        self._ids = [topic.id for topic in rubric.content_topics]
        self._essays = 0
        self._sums = np.zeros(len(self._ids))
        self._products = np.zeros((len(self._ids), len(self._ids)))

    def add(self, by_topic: Mapping[str, float | None]) -> None:
        if None not in (listed := [by_topic.get(id) for id in self._ids]):
            scores = np.array(listed, dtype=float)
            self._essays += 1
            self._sums += scores
            self._products += scores[:, None] * scores

    def pairs(self) -> tuple[Entangled, ...]:
        """The closest first."""
        if self._essays < FEWEST_ESSAYS:
            return ()
        means = self._sums / self._essays
        covariance = self._products / self._essays - np.outer(means, means)
        variance = np.where(covariance.diagonal() > LEAST_VARIANCE, covariance.diagonal(), 0)
        r = Moments(means[:, None] - means, variance[:, None], variance, covariance).pearson
        pairs = (
            Entangled(self._ids[a], self._ids[b], self._essays, float(r[a, b]))
            for a, b in combinations(range(len(r)), 2)
            if r[a, b] > ENTANGLED
        )
        return tuple(sorted(pairs, key=lambda pair: -pair.r))
