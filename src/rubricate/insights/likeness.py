"""Near-identical essays, word for word. MinHash over pairs of words picks the essays that are worth comparing."""

import re
import weakref
import zlib
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

import numpy as np
from rapidfuzz.distance import LCSseq
from scipy.sparse import coo_array

from rubricate.insights.quotations import Mention
from rubricate.result import Result
from rubricate.rubric import Rubric
from rubricate.text.document import tidy
from rubricate.text.words import split_words

MOST_ESSAYS = 20_000
MOST_CHARACTERS = 20_000  # of each essay
IN_MEMORY = 1 << 18  # bytes of the words' checksums; those of a larger class wait on disk
FEWEST_WORDS = 25  # of its own; shorter answers to one question are often alike by chance
ALIKE = 2 / 3  # the share of their words that two essays have in common: ten in thirty may differ
CANDIDATE = 0.1  # the pairs of words that both have, over those that either has
BANDS, ROWS = 96, 2
QUOTED = re.compile(r'"[^"\n]{1,1000}"|“[^“”\n]{1,1000}”|«[^«»\n]{1,1000}»|„[^„“\n]{1,1000}“')
_FACTORS, _OFFSETS = np.random.default_rng(0).integers(2**64, size=(2, BANDS * ROWS, 1), dtype=np.uint64)


@dataclass(frozen=True, slots=True)
class Alike:
    """Each essay shares at least `overlap` of its own wording with another of the group."""

    essays: tuple[Mention, ...]
    overlap: float


class Likeness:
    """`skipped` counts the essays that came after the limit."""

    def __init__(self, rubric: Rubric) -> None:
        given = [rubric.prompt or "", *rubric.sources, *(topic.description for topic in rubric.topics)]
        self._given = {run for text in given for run in _runs(_codes(text))}
        self._essays: list[Mention] = []
        self._words, self._ends = SpooledTemporaryFile(IN_MEMORY), [0]  # noqa: SIM115
        weakref.finalize(self, self._words.close)
        self._signatures = bytearray()
        self.skipped = 0

    def add(self, essay: Mention, result: Result) -> None:
        if len(self._essays) >= MOST_ESSAYS:
            self.skipped += 1
        elif len(own := self._own_words(result.text[:MOST_CHARACTERS])) >= FEWEST_WORDS:
            words = np.array(own, np.uint64)
            hashes = _FACTORS * np.unique(words[:-1] * 31 + words[1:]) + _OFFSETS
            self._signatures += (hashes.min(axis=1) >> 32).astype(np.uint32).tobytes()
            self._words.seek(self._ends[-1])
            self._ends.append(self._ends[-1] + self._words.write(own.tobytes()))
            self._essays.append(essay)

    def groups(self) -> tuple[Alike, ...]:
        """The most alike first."""
        count = len(self._essays)
        links: list[tuple[int, int]] = []
        closest = np.zeros(count)
        for pair in set(self._candidates()):
            if (overlap := _overlap(*map(self._words_of, pair))) >= ALIKE:
                links.append(pair)
                closest[list(pair)] = np.maximum(closest[list(pair)], overlap)
        if not links:
            return ()
        from scipy.sparse.csgraph import connected_components  # slow to import, and most classes have no copies

        graph = coo_array((np.ones(len(links)), tuple(np.array(links).T)), shape=(count, count))
        labels = connected_components(graph, directed=False)[1]
        members: dict[int, list[int]] = {}
        for row in np.flatnonzero(closest).tolist():
            members.setdefault(labels[row], []).append(row)
        groups = (Alike(tuple(self._essays[n] for n in rows), float(closest[rows].min())) for rows in members.values())
        return tuple(sorted(groups, key=lambda group: -group.overlap))

    def _words_of(self, row: int) -> "array[int]":
        self._words.seek(self._ends[row])
        return array("I", self._words.read(self._ends[row + 1] - self._ends[row]))

    def _own_words(self, text: str) -> "array[int]":
        words = _codes(QUOTED.sub(" ", text))
        given = {n + step for n, run in enumerate(_runs(words)) if run in self._given for step in range(len(run))}
        return array("I", (word for n, word in enumerate(words) if n not in given))

    def _candidates(self) -> Iterator[tuple[int, int]]:
        """Each essay with the last one before it that shares a band, which keeps the cost linear."""
        signatures = np.frombuffer(self._signatures, np.uint32).reshape(len(self._essays), BANDS * ROWS)
        for band in np.hsplit(signatures, BANDS):
            order = np.lexsort(band.T)
            same = (band[order[:-1]] == band[order[1:]]).all(axis=1)
            earlier, later = order[:-1][same], order[1:][same]
            near = (signatures[earlier] == signatures[later]).mean(axis=1) >= CANDIDATE
            yield from zip(earlier[near].tolist(), later[near].tolist(), strict=True)


def _overlap(one: Sequence[int], other: Sequence[int]) -> float:
    """The share of words in the same order or, since passages can be moved, of runs."""
    runs, others = set(_runs(one)), set(_runs(other))
    in_order = 2 * LCSseq.similarity(one, other) / (len(one) + len(other))
    return max(in_order, 2 * len(runs & others) / (len(runs) + len(others)))


def _codes(text: str) -> list[int]:
    return [zlib.crc32(word.encode()) for word in split_words(tidy(text))]


def _runs(words: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return zip(words, words[1:], words[2:], strict=False)
