"""Near-identical essays, word for word. MinHash over pairs of words picks the essays that are worth comparing."""

import re
import weakref
import zlib
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from tempfile import SpooledTemporaryFile
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from scipy.sparse import coo_array

from rubricate.insights.quotations import Mention
from rubricate.rubric import Rubric
from rubricate.text.document import tidy
from rubricate.text.words import split_words

MOST_ESSAYS = 20_000
MOST_CHARACTERS = 20_000  # of each essay
IN_MEMORY = 1 << 18  # bytes of the words' checksums; those of a larger class wait on disk
MOST_HELD = 2000  # essays whose checksums are at hand while pairs are compared
MOST_REMEMBERED = 20_000  # pairs
FEWEST_WORDS = 25  # of its own; shorter answers to one question are often alike by chance
ALIKE = 2 / 3  # the share of their words that two essays have in common: ten in thirty may differ
CANDIDATE = 0.1  # the pairs of words that both have, over those that either has
BANDS, ROWS = 96, 2  # a band is read as one number of 64 bits
QUOTED = re.compile(r'"[^"\n]{1,1000}"|“[^“”\n]{1,1000}”|«[^«»\n]{1,1000}»|„[^„“\n]{1,1000}“')


@dataclass(frozen=True, slots=True)
class Alike:
    """Each essay shares at least `overlap` of its own wording with another of the group."""

    essays: tuple[Mention, ...]
    overlap: float


class _OwnWords:
    """An essay's words as checksums, without its quotations and what it took from the `given` texts."""

    def __init__(self, given: Sequence[str]) -> None:
        self._given = {run for text in given for run in _runs(_codes(text))}
        self.stamp = f"{zlib.crc32(ascii(given).encode()):08x}"

    def of(self, text: str) -> "array[int]":
        words = _codes(QUOTED.sub(" ", text[:MOST_CHARACTERS]))
        given = {n + step for n, run in enumerate(_runs(words)) if run in self._given for step in range(len(run))}
        return array("I", (word for n, word in enumerate(words) if n not in given))


_own_words = lru_cache(maxsize=4)(_OwnWords)
# Essays that follow one handout make thousands of pairs, and a class's page asks about the same ones at each visit.
_overlaps, _lock = LRUCache[tuple[int, int], float](MOST_REMEMBERED), Lock()


def _own_words_under(rubric: Rubric) -> _OwnWords:
    return _own_words((rubric.prompt or "", *rubric.sources, *(topic.description for topic in rubric.topics)))


def signature_of(text: str, rubric: Rubric) -> str:
    """To keep, and give to `Likeness.add`. It is passed over once the rubric's wording has changed."""
    words = _own_words_under(rubric)
    return words.stamp + _min_hash(words.of(text)).hex()


def _min_hash(own: "array[int]") -> bytes:
    """Empty for too few words."""
    if len(own) < FEWEST_WORDS:
        return b""
    words = np.array(own, np.uint64)
    factors, offsets = _hashing()
    hashes = factors * np.unique(words[:-1] * 31 + words[1:]) + offsets
    return bytes((hashes.min(axis=1) >> 32).astype("<u4").tobytes())


@cache
def _hashing() -> NDArray[np.uint64]:
    return np.random.default_rng(0).integers(2**64, size=(2, BANDS * ROWS, 1), dtype=np.uint64)


class Likeness:
    """`skipped` counts the essays that came after the limit."""

    def __init__(self, rubric: Rubric) -> None:
        self._own_words = _own_words_under(rubric)
        self._essays: list[Mention] = []
        self._keys = array("q")
        self._words, self._ends = SpooledTemporaryFile(IN_MEMORY), [0]  # noqa: SIM115
        weakref.finalize(self, self._words.close)
        self._unread: dict[int, str] = {}
        self._signatures = bytearray()
        self.skipped = 0

    def add(self, essay: Mention, text: str, signature: str = "") -> None:
        """With a signature the text is held, and read only if another essay may be like it."""
        if len(self._essays) >= MOST_ESSAYS:
            self.skipped += 1
            return
        signed = signature.startswith(stamp := self._own_words.stamp)
        words = array("I") if signed else self._own_words.of(text)
        if hashes := bytes.fromhex(signature[len(stamp) :]) if signed else _min_hash(words):
            if signed:
                self._unread[len(self._essays)] = text
            self._signatures += hashes
            self._words.seek(self._ends[-1])
            self._ends.append(self._ends[-1] + self._words.write(words.tobytes()))
            self._essays.append(essay)
            self._keys.append(hash((stamp, text)))

    def groups(self) -> tuple[Alike, ...]:
        """The most alike first."""
        count = len(self._essays)
        links: list[tuple[int, int]] = []
        closest = np.zeros(count)
        words_of = lru_cache(MOST_HELD)(self._words_of)

        @cached(_overlaps, lambda one, other: (self._keys[one], self._keys[other]), _lock)
        def overlap_of(one: int, other: int) -> float:
            return _overlap(words_of(one), words_of(other))

        for pair in sorted(set(self._candidates())):
            if (overlap := overlap_of(*pair)) >= ALIKE:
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
        if row in self._unread:
            return self._own_words.of(self._unread[row])
        self._words.seek(self._ends[row])
        return array("I", self._words.read(self._ends[row + 1] - self._ends[row]))

    def _candidates(self) -> Iterator[tuple[int, int]]:
        """Each essay with the last one before it that shares a band, which keeps the cost linear."""
        signatures = np.frombuffer(self._signatures, "<u4").reshape(len(self._essays), BANDS * ROWS)
        for band in np.ascontiguousarray(signatures.view("<u8").T):
            order = np.argsort(band, kind="stable")
            same = band[order[:-1]] == band[order[1:]]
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
