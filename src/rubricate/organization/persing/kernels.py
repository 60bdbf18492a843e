"""How alike two sequences of labels are: their best alignment, and the kernels on paragraph labels."""

from collections.abc import Sequence

import numpy as np

from rubricate.numeric import Floats, Ints
from rubricate.organization.persing.outline import PARAGRAPH_ALPHABET

DECAY = 0.5


def align(these: Sequence[str], those: Sequence[str]) -> Ints:
    """The score of every pair: (m + n - d) / 2, for the Levenshtein distance d at insert 3, delete 3, substitute 4."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    distances = cdist(these, those, scorer=Levenshtein.distance, scorer_kwargs={"weights": (3, 3, 4)}, dtype=np.int32)
    scores: Ints = (lengths(these)[:, None] + lengths(those) - distances) // 2
    return scores


def lengths(sequences: Sequence[str]) -> Ints:
    return np.fromiter(map(len, sequences), dtype=np.int32, count=len(sequences))


def string_kernel(these: Sequence[str], training: Sequence[str]) -> Floats:
    """Lodhi et al. (2002), with subsequences of length 3. It is 0 for fewer than three paragraphs."""
    kernel: Floats = _directions(these) @ _directions(training).T
    return kernel


def alignment_kernel(these: Sequence[str], training: Sequence[str]) -> Floats:
    """The alignment score, raised by the longest training sequence so that it is never negative."""
    lift = float(lengths(training).max())
    own = np.outer(lengths(these) + lift, lengths(training) + lift)
    kernel: Floats = np.maximum(align(these, training) + lift, 0) / np.sqrt(own)
    return kernel


def triples(sequence: str) -> Floats:
    """For each three labels u, the sum of DECAY ** (last - first + 1) over the index triples that spell u."""
    ones, twos, threes = (np.zeros((len(PARAGRAPH_ALPHABET),) * length) for length in (1, 2, 3))
    for letter in map(PARAGRAPH_ALPHABET.index, sequence):
        ones *= DECAY
        twos *= DECAY
        threes[:, :, letter] += twos
        twos[:, letter] += ones
        ones[letter] += DECAY
    return threes.ravel()


def _directions(sequences: Sequence[str]) -> Floats:
    features = np.array([triples(sequence) for sequence in sequences])
    norms = np.linalg.norm(features, axis=1, keepdims=True)
    directions: Floats = features / np.where(norms > 0, norms, 1)
    return directions


KERNELS = {"string": string_kernel, "alignment": alignment_kernel}
