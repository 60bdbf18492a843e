"""From evidence about single sentences to passages. One odd sentence proves little; a run of them proves more."""

import numpy as np

from rubricate.numeric import Bools, Floats
from rubricate.screening.gaming.lexicon import IndexedEssay


def stretches(marked: Bools) -> list[slice]:
    """Each unbroken run of marked sentences."""
    if not marked.any():
        return []
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(map(slice, edges[::2], edges[1::2]))


def passages(draft: IndexedEssay, evidence: Floats, enough: float) -> Bools:
    """The runs whose evidence adds up to `enough`. One spills into part of a paragraph only on good evidence there."""
    found = _peaks(evidence, enough)
    if found.any():
        for paragraph in draft.document.paragraphs:
            rows = slice(paragraph.start, paragraph.stop)
            if not found[rows].all() and evidence[rows][found[rows]].sum() < 0.6 * enough:
                found[rows] = False
    return found


def _peaks(evidence: Floats, enough: float) -> Bools:
    """A run ends at the peak of its running total, once the total has fallen back by a third of `enough`."""
    found = np.zeros(len(evidence), dtype=bool)
    start, total, peak = 0, 0.0, 0.0
    for n, value in enumerate(evidence.tolist()):
        total += value
        if total <= max(0, peak - enough / 3):
            start, total, peak = n + 1, 0.0, 0.0
        elif total > peak:
            peak = total
            if total >= enough:
                found[start : n + 1] = True
                start = n + 1
    return found
