"""Which subsequences of 1 to 5 labels an essay has, gaps allowed. Every possible one has a column."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from rubricate.numeric import Floats, Ints
from rubricate.organization.persing.outline import PARAGRAPH_ALPHABET, SENTENCE_ALPHABET, LabelSequences

LONGEST = 5
COMMON = 0.03  # columns that more of the essays have are multiplied faster as dense ones
BLOCK = 1024


def _width(alphabet: str, longest: int = LONGEST) -> int:
    return sum(len(alphabet) ** length for length in range(1, longest + 1))


FIRST_SENTENCE_COLUMN = _width(PARAGRAPH_ALPHABET)
WIDTH = FIRST_SENTENCE_COLUMN + _width(SENTENCE_ALPHABET)


def columns(outline: LabelSequences, groups: Collection[str]) -> Ints:
    bits = 0
    if "paragraphs" in groups:
        bits |= _bits([outline.paragraphs], PARAGRAPH_ALPHABET)
    if "sentences" in groups:
        bits |= _bits(outline.sentences, SENTENCE_ALPHABET) << FIRST_SENTENCE_COLUMN
    packed = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), dtype=np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool)).astype(np.int32)


def presence(outlines: Sequence[LabelSequences], groups: Collection[str]) -> csr_array:
    rows = [columns(outline, groups) for outline in outlines]
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(starts[-1], np.float32), np.concatenate(rows), starts), shape=(len(rows), WIDTH))


def shared_counts(present: csr_array) -> Floats:
    """present @ present.T: how many subsequences each two essays share."""
    essays, by_column = present.shape[0], present.tocsc()
    common = np.diff(by_column.indptr) > COMMON * essays
    rare, frequent = by_column[:, ~common].tocsr(), by_column[:, common]
    counts = np.zeros((essays, essays), dtype=np.float32)
    for start in range(0, essays, BLOCK):
        counts[:, start : start + BLOCK] = (rare @ rare[start : start + BLOCK].T).toarray()
    for start in range(0, frequent.shape[1], BLOCK):
        dense = frequent[:, start : start + BLOCK].toarray()
        counts += dense @ dense.T
    return counts


def _bits(sequences: Iterable[str], alphabet: str) -> int:
    """A set of subsequences as the bits of one number.

    A subsequence is a numeral whose last letter is the highest digit, so one shift appends a letter to a whole set.
    """
    bits = 0
    for sequence in set(sequences):
        by_length = [1] + [0] * LONGEST
        for digit in map(alphabet.index, sequence):
            for length in reversed(range(LONGEST)):
                by_length[length + 1] |= by_length[length] << digit * len(alphabet) ** length
        for length in range(LONGEST):
            bits |= by_length[length + 1] << _width(alphabet, length)
    return bits
