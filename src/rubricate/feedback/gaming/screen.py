"""Every check, run on each essay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.essay import Flag
from rubricate.numeric import Bools
from rubricate.rubric import Rubric
from rubricate.text.document import Document
from rubricate.text.encoder import Encoder


@dataclass(frozen=True, slots=True)
class Finding:
    """`void` marks the sentences that earn nothing."""

    flags: tuple[Flag, ...]
    void: Bools


@dataclass(frozen=True)
class Screen:
    @classmethod
    def fit(cls, rubric: Rubric, documents: Sequence[Document], encoder: Encoder) -> Self:
        return cls()

    def inspect(
        self, rubric: Rubric, texts: Sequence[str], documents: Sequence[Document], encoder: Encoder
    ) -> list[Finding]:
        return [_repeats(document) for document in documents]


def _repeats(document: Document) -> Finding:
    first: dict[tuple[str, ...], int] = {}
    void = np.array([first.setdefault(words, n) < n for n, words in enumerate(document.words)], dtype=bool)
    if void.sum() < 3:
        return Finding((), np.zeros_like(void))
    rows = np.flatnonzero(void)
    start, end = document.spans[rows[0]].start, document.spans[rows[-1]].end
    return Finding((Flag("repetition", "This passage repeats earlier sentences.", start, end),), void)
