"""Hp and Hs: the scores of the training essays, or paragraphs, whose labels align best."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median, multimode
from typing import Self

import numpy as np

from rubricate.numeric import Bools, Floats, Ints
from rubricate.organization.persing.kernels import align
from rubricate.organization.persing.outline import LabelSequences, distinct
from rubricate.runtime import Progress, silent
from rubricate.scale import Scale

NEIGHBOURS = 10  # and all that tie with the last
BLOCK = 256  # sequences aligned at a time

SUMMARIES = ("mean", "median", "mode")
VARIANTS = {
    "hp": tuple(f"hp-{summary}" for summary in SUMMARIES),
    "hs": tuple(f"hs-{of_paragraph}-{of_essay}" for of_paragraph in SUMMARIES for of_essay in SUMMARIES),
}


@dataclass(frozen=True)
class AlignmentIndex:
    """The training essays' label sequences: one for each essay (hp), or one for each paragraph (hs)."""

    kind: str
    sequences: tuple[str, ...]  # distinct
    index: Ints  # each precedent's sequence
    essays: Ints  # each precedent's essay
    scores: Floats  # by essay
    scale: Scale

    @classmethod
    def of(cls, kind: str, outlines: Sequence[LabelSequences], scores: Floats, scale: Scale) -> Self:
        groups = [_sequences(kind, outline) for outline in outlines]
        essays = np.repeat(np.arange(len(groups)), [len(own) for own in groups])
        return cls(kind, *distinct(sequence for own in groups for sequence in own), essays, scores, scale)

    def predict(self, outlines: Sequence[LabelSequences]) -> Floats:
        """New essays x variants."""
        everyone = np.ones((1, len(self.scores)), dtype=bool)
        return self._predict(outlines, everyone, own=False, progress=silent)[:, 0]

    def leave_one_out(self, outlines: Sequence[LabelSequences], splits: Bools, progress: Progress = silent) -> Floats:
        """The training essays themselves x splits x variants. Each is judged by the split's other essays."""
        return self._predict(outlines, splits, own=True, progress=progress)

    def _predict(self, outlines: Sequence[LabelSequences], splits: Bools, *, own: bool, progress: Progress) -> Floats:
        askers = defaultdict(set)
        for essay, outline in enumerate(outlines):
            for sequence in _sequences(self.kind, outline):
                askers[sequence].add(essay)

        allowed, sizes = splits[:, self.essays], np.bincount(self.essays)
        found = {}
        for sequence, similarity in self._similarities(list(askers), progress):
            spare = max(sizes[essay] for essay in askers[sequence]) if own else 0
            near = _shortlist(similarity, allowed, NEIGHBOURS + spare)
            closeness, essays, usable = similarity[near], self.essays[near], allowed[:, near]
            for essay in askers[sequence]:
                others = usable & (essays != essay) if own else usable
                found[essay, sequence] = np.array(
                    [_summaries(self.scores[essays[row]][_best(closeness[row])].tolist()) for row in others]
                )

        predictions = np.empty((len(outlines), len(splits), len(VARIANTS[self.kind])))
        for essay, outline in enumerate(outlines):
            parts = np.stack([found[essay, sequence] for sequence in _sequences(self.kind, outline)], axis=-1)
            predictions[essay] = parts[..., 0] if self.kind == "hp" else [self._pooled(split) for split in parts]
        return predictions

    def _similarities(self, queries: Sequence[str], progress: Progress) -> Iterator[tuple[str, Ints]]:
        for start in range(0, len(queries), BLOCK):
            block = queries[start : start + BLOCK]
            for sequence, row in zip(block, align(block, self.sequences), strict=True):
                yield sequence, row[self.index]
            progress("Aligning", start + len(block), len(queries))

    def _pooled(self, by_paragraph: Floats) -> list[float]:
        """From summaries x paragraphs to the nine scores of the essay."""
        return [score for scores in by_paragraph.tolist() for score in _summaries(scores, self.scale.nearest)]


def _sequences(kind: str, outline: LabelSequences) -> tuple[str, ...]:
    return (outline.paragraphs,) if kind == "hp" else outline.sentences


def _shortlist(similarity: Ints, allowed: Bools, count: int) -> Ints:
    """Few precedents, but among them the `count` best of every split, with their ties."""
    size = 2 * count
    while True:
        near = np.flatnonzero(_best(similarity, size))
        if len(near) == len(similarity) or allowed[:, near].sum(axis=1).min() >= count:
            return near
        size = 2 * len(near)


def _best(similarity: Ints, count: int = NEIGHBOURS) -> Bools:
    place = max(len(similarity) - count, 0)
    chosen: Bools = similarity >= np.partition(similarity, place)[place]
    return chosen


def _summaries(scores: Sequence[float], rounded: Callable[[float], float] | None = None) -> tuple[float, float, float]:
    """A tied mode is the mean of the tied values."""
    return fmean(scores), median(scores), fmean(multimode(map(rounded, scores) if rounded else scores))
