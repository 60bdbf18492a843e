"""What every content method gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from rubricate.numeric import Bools, Floats
from rubricate.text.document import Document
from rubricate.text.encoder import Encoder


@dataclass(frozen=True, slots=True)
class Marks:
    """One essay's marks, with a column for each content topic."""

    score: Floats
    expected: Floats
    strength: Floats  # a row per sentence
    evidence: Bools  # a row per sentence

    @classmethod
    def nothing(cls, sentences: int) -> Self:
        """The marks under a rubric with no content topics."""
        return cls(np.empty(0), np.empty(0), np.empty((sentences, 0)), np.empty((sentences, 0), dtype=bool))


class ContentScorer(Protocol):
    def mark(self, documents: Sequence[Document], encoder: Encoder) -> list[Marks]:
        """Every document has at least one sentence."""
