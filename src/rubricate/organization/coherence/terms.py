"""Words and word pairs as numbers, so that a model holds no text."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from rubricate.numeric import Floats, Ints
from rubricate.text.document import Document

MOST_TERMS = 100_000
FIRST_INNER_PAIR = 2 << 31  # a lower code is that of a pair that opens a sentence


@dataclass(frozen=True, slots=True)
class Tuning:
    """The method's constants, which a model keeps. A feature's size sets how freely its weight moves."""

    size_of_measures: float = 0.16
    size_of_words: float = 0.65
    size_of_pairs: float = 0.85
    size_of_vector: float = 0.5
    size_of_place_words: float = 0.25
    size_of_first_words: float = 0.5
    first_words: int = 3
    shortest_paragraph: int = 8  # words; a shorter line is a title or a greeting
    shortest_part: int = 12  # words; after a title or greeting, the opening goes on into the next paragraph
    shortest_content_word: int = 4
    buckets: int = 251
    benefit_of_doubt: float = 1.2
    sharpness: float = 1.5


@dataclass(frozen=True, slots=True)
class Coded:
    """A document's words end to end. A pair is a word with the one before it, or with the start of its sentence."""

    words: Ints
    pairs: Ints
    letters: Ints  # in each word
    sentence: Ints  # of each word
    lengths: Ints  # of each sentence
    tuning: Tuning

    @classmethod
    def of(cls, document: Document, tuning: Tuning) -> Self:
        sentences = [words or ("",) for words in document.words]
        flat = [word for words in sentences for word in words]
        words = np.fromiter(map(word_code, flat), dtype=np.int64, count=len(flat))
        lengths = np.array([len(words) for words in sentences])
        before = np.roll(words, 1)
        before[np.cumsum(lengths) - lengths] = 0
        letters = np.fromiter(map(len, flat), dtype=np.int16, count=len(flat))
        sentence = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        return cls(words, pair_code(before, words), letters, sentence, lengths, tuning)

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths


@lru_cache(maxsize=50_000)
def word_code(word: str) -> int:
    return zlib.crc32(word.encode()) >> 1


def pair_code(before: Ints, words: Ints) -> Ints:
    return ((before + 1) << 31) + words


@dataclass(frozen=True)
class Vocabulary:
    """The codes that at least two essays use, in order, and how many use each."""

    codes: Ints
    essays: Ints
    total: int

    @classmethod
    def fit(cls, essays: Iterable[Ints]) -> Self:
        distinct = list(map(np.unique, essays))
        codes, counts = np.unique(np.concatenate(distinct), return_counts=True)
        kept = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_TERMS, np.sum(counts >= 2))])
        # A last code above all others gives every search a place to land.
        return cls(np.append(codes[kept], np.iinfo(np.int64).max), np.append(counts[kept], 0), len(distinct))

    def find(self, codes: Ints) -> Ints:
        """Each code's column. Unknown ones share the last."""
        places = np.searchsorted(self.codes, codes)
        return np.where(self.codes[places] == codes, places, len(self.codes) - 1)

    def presence(self, groups: Sequence[Ints]) -> csr_array:
        """A row for each group, with 1 for each known code in it."""
        columns = [own[own < len(self.codes) - 1] for own in (np.unique(self.find(group)) for group in groups)]
        starts, flat = np.cumsum([0, *map(len, columns)], dtype=np.int32), np.concatenate(columns, dtype=np.int32)
        return csr_array((np.ones(len(flat)), flat, starts), shape=(len(groups), len(self.codes)))

    def tfidf(self, groups: Sequence[Ints]) -> csr_array:
        rows = self.presence(groups) @ diags_array(1 + np.log(self.total / np.maximum(self.essays, 1)))
        lengths: Floats = np.sqrt((rows * rows).sum(axis=1))
        return diags_array(1 / np.maximum(lengths, 1e-9)) @ rows
