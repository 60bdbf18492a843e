"""Words, and which sentences have which. Work on a word is then done once, however often it occurs."""

import re
import sys
import zlib
from array import array
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Self, TypeVar

import numpy as np
import regex
from scipy.sparse import csr_array

from rubricate.encoders.encoder import Encoder
from rubricate.numeric import Floats, Ints

Item = TypeVar("Item", bound=Hashable)

BLOCK = 2048  # words that are looked up at a time
WORDS_PER_CHARACTER = 0.6  # in a script without spaces
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(r"[\p{L}\p{M}]{1,40}|\p{N}{1,40}|[\p{S}%?!]")
_ASCII_WORD = re.compile(r"[a-z]{1,40}|[0-9]{1,40}|[$+<=>^`|~%?!]")  # the same, and twice as quick
_PAIR = regex.compile(rf"(?=({_UNSPACED}{{1,2}})).")


def split_words(sentence: str) -> tuple[str, ...]:
    """Lower-case words, numbers and signs. A script without spaces gives overlapping pairs of characters."""
    if sentence.isascii():
        return tuple(map(sys.intern, _ASCII_WORD.findall(sentence.lower())))
    return tuple(map(sys.intern, _WORD.findall(_PAIR.sub(r" \1 ", sentence).casefold())))


def count_words(text: str) -> int:
    """As a word processor does, for which each character of a script without spaces is one."""
    return len((text if text.isascii() else _PAIR.sub(r" \1 ", text)).split())


def length_in_words(words: Sequence[str]) -> int:
    """Of what `split_words` gave, to be compared with a length in a script with spaces."""
    joined = "".join(words)
    unspaced = 0 if joined.isascii() else sum(bool(_PAIR.match(word)) for word in words)
    return len(words) - round((1 - WORDS_PER_CHARACTER) * unspaced)


def incidence(groups: Iterable[Iterable[Item]]) -> tuple[csr_array, list[Item]]:
    """A row per group and a column per distinct item, with 1 where the group has it; and the items."""
    distinct = [dict.fromkeys(group) for group in groups]
    flat = list(chain.from_iterable(distinct))
    column = {item: n for n, item in enumerate(dict.fromkeys(flat))}
    indices = np.fromiter(map(column.__getitem__, flat), dtype=np.int32, count=len(flat))
    starts = np.cumsum([0, *map(len, distinct)], dtype=np.int32)
    shape = (len(distinct), len(column))
    return csr_array((np.ones(len(flat), dtype=np.float32), indices, starts), shape=shape), list(column)


def spell(words: Sequence[str]) -> tuple[csr_array, Ints]:
    """Each word's character 3- to 5-grams, and the number that stands for each column's n-gram."""
    grams = list(map(_gram_codes, words))
    codes, columns = np.unique(np.frombuffer(b"".join(grams), dtype=np.uint32), return_inverse=True)
    starts = np.cumsum([0, *map(len, grams)], dtype=np.int32) // 4
    parts = np.ones(len(columns), dtype=np.float32), columns.astype(np.int32), starts
    return csr_array(parts, shape=(len(words), len(codes))), codes.astype(np.int64)


@lru_cache(maxsize=50_000)
def _gram_codes(word: str) -> bytes:
    padded = f" {word} "
    grams = [padded[i : i + n] for n in (3, 4, 5) for i in range(len(padded) - n + 1)] + [padded]
    return array("I", dict.fromkeys(map(zlib.crc32, map(str.encode, grams)))).tobytes()


def locate(codes: Ints, vocabulary: Ints) -> csr_array:
    """The matrix that takes columns with these codes to their places in a sorted vocabulary, and drops the rest."""
    known = np.flatnonzero(np.isin(codes, vocabulary))
    places = known.astype(np.int32), np.searchsorted(vocabulary, codes[known]).astype(np.int32)
    return csr_array((np.ones(len(known), dtype=np.float32), places), shape=(len(codes), len(vocabulary)))


@dataclass(frozen=True)
class Sentences:
    """Many sentences as arrays."""

    vectors: Floats  # sentences x dimensions
    lengths: Ints  # in words
    has_word: csr_array  # sentences x words
    words: list[str]
    word_vectors: Floats  # words x dimensions
    has_gram: csr_array  # words x n-grams
    gram_codes: Ints

    @classmethod
    def of(cls, sentences: Sequence[Sequence[str]], vectors: Floats, encoder: Encoder) -> Self:
        has_word, words = incidence(sentences)
        lengths = np.array([len(sentence) for sentence in sentences], dtype=np.int64)
        return cls(vectors, lengths, has_word, words, encoder.embed_words(words).astype(vectors.dtype), *spell(words))

    def __len__(self) -> int:
        return len(self.lengths)

    def best(self, by_word: Floats) -> Floats:
        """For each sentence and column, the highest value among its words; 0 if it has none."""
        starts, counts = self.has_word.indptr, np.diff(self.has_word.indptr)
        highest = np.zeros((len(self), by_word.shape[1]), dtype=by_word.dtype)
        for count in np.unique(counts[counts > 0]):
            rows = np.flatnonzero(counts == count)
            for some in np.array_split(rows, -(-len(rows) * count // BLOCK)):
                highest[some] = by_word[self.has_word.indices[starts[some] + np.arange(count)[:, None]]].max(axis=0)
        return highest
