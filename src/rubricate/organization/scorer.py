"""What every organization method takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rubricate.numeric import Floats, Ints
from rubricate.organization.structure import Structure
from rubricate.runtime import Progress, silent
from rubricate.scale import Scale
from rubricate.text.document import Document


@dataclass(frozen=True, slots=True)
class Estimate:
    """`reasons` says how many points each aspect of the essay added or took away, where the method can tell."""

    score: float
    expected: float
    reasons: Mapping[str, float] = field(default_factory=dict)


class OrganizationScorer(Protocol):
    def estimate(self, documents: Sequence[Document], structures: Sequence[Structure]) -> list[Estimate]: ...


@dataclass(frozen=True)
class Lesson:
    """At least two essays, all scored, and not all alike. `folds` is None when no cross-validation is wanted."""

    documents: Sequence[Document]
    structures: Sequence[Structure]
    scores: Floats
    scale: Scale
    language: str
    folds: Ints | None = None
    progress: Progress = silent


# Gives the scorer, and each essay's score when its fold is held out (NaN without folds).
Method = Callable[[Lesson], tuple[OrganizationScorer, Floats]]
