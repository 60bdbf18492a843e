"""Needleman-Wunsch global alignment, at +1 for a match and -1 for a mismatch or a gap."""

from collections.abc import Sequence

import numpy as np

from rubricate.numeric import Ints


def align(these: Sequence[str], those: Sequence[str]) -> Ints:
    """The score of every pair: (m + n - d) / 2, for the Levenshtein distance d at insert 3, delete 3, substitute 4."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    distances = cdist(these, those, scorer=Levenshtein.distance, scorer_kwargs={"weights": (3, 3, 4)}, dtype=np.int32)
    scores: Ints = (lengths(these)[:, None] + lengths(those) - distances) // 2
    return scores


def lengths(sequences: Sequence[str]) -> Ints:
    return np.fromiter(map(len, sequences), dtype=np.int32, count=len(sequences))
