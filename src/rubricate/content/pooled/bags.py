"""Essays as bags of distinct sentences, and the pooling of a bag's logits into one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from rubricate.numeric import Floats, Ints
from rubricate.text.document import Document
from rubricate.text.encoder import Encoder
from rubricate.text.words import Sentences

CONTEXT = 0.08  # how much of each neighbour's logit a sentence takes on


@dataclass(frozen=True)
class Bags:
    """Which rows belong to which essay. No bag is empty."""

    sizes: Ints

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owner(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def context(self) -> csr_array:
        """The symmetric matrix that mixes each sentence with its neighbours in the same essay."""
        beside = np.float32(CONTEXT) * (np.diff(self.owner) == 0)
        return diags_array([beside, np.ones(len(self.owner), np.float32), beside], offsets=[-1, 0, 1], format="csr")

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def pool(self, logits: Floats, softness: Floats) -> tuple[Floats, Floats]:
        """softness * log(sum(exp(logit / softness))) for each bag, and each sentence's share in it.

        Near softness 0 the best sentence decides. Above it, several sentences can add up.
        """
        peak = np.maximum.reduceat(logits, self.starts)
        shares = np.exp(np.maximum((logits - peak[self.owner]) / softness, -30))  # the floor avoids slow denormals
        total = self.total(shares)
        return peak + softness * np.log(total), shares / total[self.owner]


@dataclass(frozen=True)
class BaggedEssays:
    """A sentence that says what an earlier one said, word for word, shares that one's row and so adds nothing."""

    sentences: Sentences
    bags: Bags
    rows: Sequence[Ints]  # for each document, the row of each of its sentences

    @classmethod
    def of(cls, documents: Sequence[Document], encoder: Encoder, precision: type[np.floating[Any]]) -> Self:
        words: list[tuple[str, ...]] = []
        vectors, rows = [encoder.encode([])], []
        for document in documents:
            first: dict[tuple[str, ...], int] = {}
            originals = [first.setdefault(_gist(said), n) for n, said in enumerate(document.words)]
            kept = list(first.values())
            rows.append(len(words) + np.searchsorted(kept, originals))
            words += [document.words[n] for n in kept]
            vectors.append(document.vectors[kept])
        sizes = np.array([len(own) for own in vectors[1:]], dtype=np.int64)
        return cls(Sentences.of(words, np.concatenate(vectors, dtype=precision), encoder), Bags(sizes), rows)


def _gist(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in "?!")
