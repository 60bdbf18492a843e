"""How well an essay is worded, as one number, for scorers that judge something else first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rubricate.numeric import Floats
from rubricate.skills.measures import Gauge, measures_of
from rubricate.skills.norms import Norms
from rubricate.skills.priors import expression_weights
from rubricate.text.document import Document

MOST_ESSAYS = 100  # that are read to see what is usual


@dataclass(frozen=True)
class Expression:
    language: str
    gauge: Gauge
    norms: Norms
    weights: Floats

    @classmethod
    def fit(cls, documents: Sequence[Document], language: str) -> Self:
        gauge, sample = Gauge(), documents[:: -(-len(documents) // MOST_ESSAYS) or 1]
        norms = Norms.fit([measures_of(document, language, gauge) for document in sample])
        return cls(language, gauge, norms, norms.to_unit_spread(expression_weights()))

    def of(self, document: Document) -> float:
        """In standard deviations from the class's mean."""
        [measures] = self.norms.standardize([measures_of(document, self.language, self.gauge)])
        return float(measures @ self.weights)
