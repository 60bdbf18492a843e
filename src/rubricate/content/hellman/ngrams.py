"""Which character, word and part-of-speech n-grams each essay and sentence has."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rubricate.numeric import Ints
from rubricate.text.document import Document
from rubricate.text.words import locate


@dataclass(frozen=True)
class Ngrams:
    """No n-gram crosses the end of a sentence, so an essay without a sentence lacks just that one's `unique` ones."""

    sentences: csr_array  # 1 where the sentence has the n-gram
    codes: Ints  # the number that stands for each column's n-gram, rising
    owners: Ints  # each sentence's essay

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        rows = [
            np.fromiter({zlib.crc32(gram.encode()) for gram in _grams(text, words)}, dtype=np.int64)
            for document in documents
            for text, words in zip(document.sentences, document.words, strict=True)
        ]
        codes, columns = np.unique(np.concatenate(rows), return_inverse=True)
        starts = np.cumsum([0, *map(len, rows)])
        owners = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
        return cls(csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), len(codes))), codes, owners)

    def within(self, vocabulary: Ints) -> "Ngrams":
        return Ngrams(self.sentences @ locate(self.codes, vocabulary), vocabulary, self.owners)

    @cached_property
    def essays(self) -> csr_array:
        return self._counts.sign()

    @cached_property
    def unique(self) -> csr_array:
        """Each sentence's n-grams that no other sentence of its essay has."""
        once, starts = self._counts == 1, np.flatnonzero(np.diff(self.owners, prepend=-1, append=-1))
        rows = self.sentences.copy()
        for essay, bounds in enumerate(zip(rows.indptr[starts[:-1]], rows.indptr[starts[1:]], strict=True)):
            own = once.indices[once.indptr[essay] : once.indptr[essay + 1]]
            rows.data[slice(*bounds)] = np.isin(rows.indices[slice(*bounds)], own)
        rows.eliminate_zeros()
        return rows.sorted_indices()

    @cached_property
    def _counts(self) -> csr_array:
        membership = csr_array((np.ones(len(self.owners)), (self.owners, np.arange(len(self.owners)))))
        return (membership @ self.sentences).sorted_indices()


def _grams(text: str, words: Sequence[str]) -> Iterator[str]:
    from textblob.en import parser  # its lexicon ships with it, where the default tagger needs a download

    letters, tags = text.casefold(), [tag for _, tag in parser.find_tags(list(words))]
    yield from (letters[i : i + n] for n in (3, 4) for i in range(len(letters) - n + 1))
    for kind, items, sizes in (("word", words, (1, 2)), ("tags", tags, (2, 3))):
        yield from (f"{kind} {' '.join(items[i : i + n])}" for n in sizes for i in range(len(items) - n + 1))
