"""Essays as bags of distinct sentences, and the pooling of a bag's logits into one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from rubricate.encoders.encoder import Encoder
from rubricate.languages import in_any_language
from rubricate.numeric import Bools, Floats, Ints, unit
from rubricate.text.document import CHECKS, Document
from rubricate.text.words import Sentences

PRONOUNS, COPULAS = (frozenset(" ".join(in_any_language(key)).split()) for key in ("pronouns", "copulas"))


@dataclass(frozen=True)
class Bags:
    """Which rows belong to which essay. No bag is empty."""

    sizes: Ints
    mixing: float  # how much of each neighbour's logit a sentence takes on

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def owner(self) -> Ints:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def context(self) -> csr_array:
        """The symmetric matrix that mixes each sentence with its neighbours in the same essay."""
        beside = np.float32(self.mixing) * (np.diff(self.owner) == 0)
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
    """A row is a sentence, with any that leans on it. A repeat shares the first one's row, and so adds nothing."""

    sentences: Sentences
    bags: Bags
    rows: Sequence[Ints]  # for each document, the row of each of its sentences
    original: Sequence[Bools]  # and whether the sentence is said there for the first time

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        encoder: Encoder,
        precision: type[np.floating[Any]],
        mixing: float,
        leaning: int,
    ) -> Self:
        """A sentence of over `leaning` words stands by itself."""
        words: list[tuple[str, ...]] = []
        vectors, rows, original = [encoder.encode([])], [], []
        for document in documents:
            first: dict[tuple[str, ...], int] = {}
            firsts = np.array([first.setdefault(_gist(said), n) for n, said in enumerate(document.words)])
            kept = list(first.values())
            said = [document.words[n] for n in kept]
            starts = _thought_starts(said, leaning)
            rows.append(len(words) + np.searchsorted(starts, np.searchsorted(kept, firsts), side="right") - 1)
            original.append(firsts == np.arange(len(firsts)))
            words += [sum(said[start:end], ()) for start, end in pairwise([*starts, len(said)])]
            vectors.append(unit(np.add.reduceat(document.vectors[kept].astype(precision), starts)))
        bags = Bags(np.array([len(own) for own in vectors[1:]], dtype=np.int64), mixing)
        return cls(Sentences.of(words, np.concatenate(vectors, dtype=precision), encoder), bags, rows, original)

    def checks(self, documents: Sequence[Document], topics: Sequence[str]) -> csr_array:
        """Each topic's CHECKS, side by side. A row has the mean of its checked sentences."""
        total = np.zeros((len(self.sentences), len(topics), len(CHECKS)), dtype=self.sentences.vectors.dtype)
        count = np.zeros_like(total)
        for document, rows in zip(documents, self.rows, strict=True):
            for n, topic in enumerate(topics if document.checks else ()):
                if (own := document.checks.get(topic)) is not None:
                    np.add.at(total[:, n], rows, own)
                    np.add.at(count[:, n], rows, own.any(axis=1, keepdims=True))
        return csr_array((total / np.maximum(count, 1)).reshape(len(total), len(CHECKS) * len(topics)))


def _thought_starts(sentences: Sequence[Sequence[str]], leaning: int) -> list[int]:
    starts = [0]
    for n, words in enumerate(sentences[1:], 1):
        if len(words) > leaning or not _leans(words) or starts[-1] < n - 1:
            starts.append(n)
    return starts


def _leans(words: Sequence[str]) -> bool:
    """Made of pronouns, as "This makes it expel them" is. The "it" of "It was late" stands for nothing."""
    pronouns = [word in PRONOUNS for word in words]
    opens = any(pronouns[:1]) and COPULAS.isdisjoint(words[1:2])
    return opens or sum(pronouns) >= 2


def _gist(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in words if word not in "?!")
