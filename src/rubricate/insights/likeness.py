"""Near-identical essays, by MinHash over runs of three words. Only essays that share a band are compared."""

import re
import zlib
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from rubricate.insights.quotations import Mention
from rubricate.result import Result
from rubricate.rubric import Rubric
from rubricate.text.words import split_words

MOST_ESSAYS = 20_000
MOST_CHARACTERS = 20_000  # of each essay
FEWEST_RUNS = 30  # shorter answers to one question are often alike by chance
ALIKE = 0.6  # the runs that both have, over those that either has: about one word in twelve is different
BANDS, ROWS = 32, 4
QUOTED = re.compile(r'"[^"\n]{1,1000}"|“[^“”\n]{1,1000}”|«[^«»\n]{1,1000}»|„[^„“\n]{1,1000}“')
_FACTORS, _OFFSETS = np.random.default_rng(0).integers(2**64, size=(2, BANDS * ROWS, 1), dtype=np.uint64)


@dataclass(frozen=True, slots=True)
class Alike:
    """Each essay shares at least `overlap` of its own wording with another of the group. It is an estimate."""

    essays: tuple[Mention, ...]
    overlap: float


class Likeness:
    """`skipped` counts the essays that came after the limit."""

    def __init__(self, rubric: Rubric) -> None:
        given = [rubric.prompt or "", *rubric.sources, *(topic.description for topic in rubric.topics)]
        self._given = {run for text in given for run in _runs(text)}
        self._essays: list[Mention] = []
        self._signatures = bytearray()
        self.skipped = 0

    def add(self, essay: Mention, result: Result) -> None:
        if len(self._essays) >= MOST_ESSAYS:
            self.skipped += 1
        elif len(own := _runs(QUOTED.sub(" ", result.text[:MOST_CHARACTERS])) - self._given) >= FEWEST_RUNS:
            hashes = _FACTORS * np.fromiter(own, np.uint64) + _OFFSETS
            self._signatures += (hashes.min(axis=1) >> 32).astype(np.uint32).tobytes()
            self._essays.append(essay)

    def groups(self) -> tuple[Alike, ...]:
        """The most alike first."""
        count = len(self._essays)
        signatures = np.frombuffer(self._signatures, np.uint32).reshape(count, BANDS * ROWS)
        links: set[tuple[int, int]] = set()
        closest = np.zeros(count)
        for band in np.hsplit(signatures, BANDS):
            latest: dict[bytes, int] = {}
            for row, key in enumerate(map(bytes, band)):
                other, latest[key] = latest.get(key, row), row
                if other != row and (overlap := np.mean(signatures[row] == signatures[other])) >= ALIKE:
                    links.add((other, row))
                    closest[[other, row]] = np.maximum(closest[[other, row]], overlap)
        if not links:
            return ()
        graph = coo_array((np.ones(len(links)), tuple(np.array(list(links)).T)), shape=(count, count))
        labels = connected_components(graph, directed=False)[1]
        members: dict[int, list[int]] = {}
        for row in np.flatnonzero(closest).tolist():
            members.setdefault(labels[row], []).append(row)
        groups = (Alike(tuple(self._essays[n] for n in rows), float(closest[rows].min())) for rows in members.values())
        return tuple(sorted(groups, key=lambda group: -group.overlap))


def _runs(text: str) -> set[int]:
    words = split_words(text)
    return {zlib.crc32(" ".join(run).encode()) for run in set(zip(words, words[1:], words[2:], strict=False))}
