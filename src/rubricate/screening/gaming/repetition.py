"""Saying it again, word for word or lightly reworded. The first saying keeps its credit."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from rubricate.numeric import Bools, Floats, Ints
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, stretches


class Repetition:
    kind = "repetition"
    message = "This passage repeats what the essay has already said, so only the first saying counts."

    def __init__(self, lexicon: BatchLexicon) -> None:
        self.size = lexicon.size
        self.number = np.array([word[0].isdigit() for word in lexicon.words], dtype=bool)
        self.meaningful, self.in_rubric = lexicon.meaningful, lexicon.in_rubric

    def find(self, draft: IndexedEssay) -> Bools:
        origins, likeness, renumbered = self.origins(draft)
        echo, sizes = likeness > 0, draft.total(self.size)
        found = np.zeros(len(draft), dtype=bool)
        if not echo.any():
            return found
        exact = likeness == 1
        bridged = echo.copy()
        bridged[1:-1] |= echo[:-2] & echo[2:]
        parallel, varies = np.zeros_like(found), np.where(self._swaps(draft, origins, likeness), origins, renumbered)
        for run in stretches(bridged):
            # A second experiment is told in the words of the first, with other terms or numbers.
            differs = varies[run] < run.start
            if differs.sum() >= 2 and differs.mean() >= draft.limits.parallel:
                parallel[run] = True
                continue
            copied = exact[run].sum() >= 3 and sizes[run][exact[run]].sum() >= 40 and exact[run].mean() >= 0.7
            reworded = echo[run].sum() >= 5 and sizes[run].sum() >= 0.2 * sizes[: run.stop].sum()
            found[run] = exact[run] if copied else echo[run] & (reworded and echo[run].mean() >= 0.75)
        rest = echo & ~found
        close = rest & (likeness >= 0.85) & (sizes >= 5)
        for origin, copies in Counter(origins[close].tolist()).items():
            if copies >= 3:
                found |= close & (origins == origin)
        rest &= ~parallel
        if sizes[rest].sum() >= max(0.35 * sizes[~found | rest].sum(), 8) and (rest.sum() > 1 or exact[rest].any()):
            found |= rest
        return found

    def _swaps(self, draft: IndexedEssay, origins: Ints, likeness: Floats) -> Bools:
        """The echoes that put one of the essay's terms for another. A mere rewording brings in new words."""
        used = np.bincount(draft.ids[likeness[draft.rows] == 0], minlength=len(self.size))
        term = self.meaningful & (self.in_rubric | (used >= 2))
        words, found = np.split(draft.ids, np.cumsum(draft.lengths)), np.zeros(len(draft), dtype=bool)
        for n in np.flatnonzero((likeness > 0) & (likeness < 1)):
            later, earlier = Counter(words[n].tolist()), Counter(words[origins[n]].tolist())
            found[n] = term[list(later - earlier)].any() and term[list(earlier - later)].any()
        return found

    def origins(self, draft: IndexedEssay) -> tuple[Ints, Floats, Ints]:
        """For each sentence, the first that it echoes and how closely: 0 if none, and 1 only for the same words.

        Then the one that it would echo but for a new number, or else itself. New numbers are new results.
        """
        words, reach, least = draft.document.words, draft.limits.reach, draft.limits.alike
        first: dict[tuple[str, ...], int] = {}
        origins = np.array([first.setdefault(own, n) for n, own in enumerate(words)], dtype=np.int64)
        likeness = ((origins < np.arange(len(draft))) & (draft.lengths > 0)).astype(np.float64)
        fresh = [n for own, n in first.items() if len(own) >= 4]
        renumbered = np.arange(len(draft))
        ends = np.cumsum(draft.lengths).tolist()
        ids = draft.ids[np.argsort(draft.rows * len(self.size) + draft.ids)].tolist()
        bags = [ids[ends[n] - len(words[n]) : ends[n]] for n in fresh]
        for start in range(0, len(fresh), reach):
            back, stop = max(0, start - reach), start + reach
            alike = cdist(bags[start:stop], bags[back:stop], scorer=Indel.normalized_similarity, score_cutoff=least)
            alike = np.tril(alike, start - back - 1)
            for row in np.flatnonzero(alike.any(axis=1)):
                later, earlier = start + row, back + alike[row].argmax()
                if self.number[list(set(bags[later]) - set(bags[earlier]))].any():
                    renumbered[fresh[later]] = fresh[earlier]
                else:
                    origins[fresh[later]] = origins[fresh[earlier]]
                    likeness[fresh[later]] = min(alike[row].max(), 0.99)
        return origins, likeness, renumbered
