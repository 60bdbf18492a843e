"""How a class writes: which words its essays share, and which follow which. Words are kept as hashes."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Self

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.languages.grammar import SMALL_WORDS, identify, script_of
from rubricate.numeric import Floats, Ints
from rubricate.text.document import Document

FEWEST_ESSAYS = 20  # fewer say too little about what is usual
RANKED = 200  # the commonest words, whose order is learned
RARE, EDGE = RANKED, RANKED + 1  # the ranks of every other word, and of a sentence's two ends
THEMES = 100


@dataclass(frozen=True)
class Usage:
    essays: int
    languages: tuple[str, ...]
    scripts: tuple[str, ...]
    codes: Ints  # the words of three essays or more, commonest first
    shares: Floats  # of the essays that have each
    surprise: Floats  # rank x next rank: the log odds that the pair comes from shuffled words
    themes: Floats  # the vectors of the commonest words that carry meaning
    focus: float = 0.0  # how closely the median sentence keeps to the subject; 0 if that is not known

    @classmethod
    def of(cls, documents: Sequence[Document], encoder: Encoder) -> Self:
        essays = [list(chain.from_iterable(document.words)) for document in documents]
        spoken = [identify(essay[:200]) for essay in essays]
        languages, scripts = (_usual([pair[n] for pair in spoken]) for n in (0, 1))
        if len(essays) < FEWEST_ESSAYS:
            documents, essays = [], []
        counts = Counter(chain.from_iterable(map(set, essays)))
        words = sorted((word for word in counts if counts[word] >= 3), key=lambda word: (-counts[word], word))
        small = frozenset[str]().union(*(SMALL_WORDS[language] for language in languages))
        themes = [w for w in words if counts[w] >= 0.1 * len(essays) and len(w) > 2 and script_of(w) and w not in small]
        return cls(
            len(essays),
            languages,
            scripts,
            np.array(list(map(_code, words)), dtype=np.int64),
            np.array([counts[word] / len(essays) for word in words], dtype=np.float32),
            _surprise(documents, words[:RANKED]),
            encoder.embed_words(themes[:THEMES]).astype(np.float16),
        )

    def look_up(self, words: Sequence[str]) -> tuple[Floats, Ints]:
        """Each word's share of the essays, and its rank."""
        place = {code: n for n, code in enumerate(self.codes.tolist())}
        places = np.array([place.get(_code(word), -1) for word in words], dtype=np.int64)
        return np.pad(self.shares.astype(np.float64), (0, 1))[places], np.where(
            places < 0, RARE, np.minimum(places, RARE)
        )


def _code(word: str) -> int:
    return zlib.crc32(word.encode())


def _usual(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(name for name, count in Counter(names).items() if name and count >= 0.3 * len(names)))


def _surprise(documents: Sequence[Document], ranked: Sequence[str]) -> Floats:
    """log((expected + 1) / (seen + 1)), where a pair is expected as often as chance would bring its words together."""
    if not documents:
        return np.zeros((0, 0), dtype=np.float16)
    rank = {word: n for n, word in enumerate(ranked)} | {"": EDGE}
    sentences = (words for document in documents for words in dict.fromkeys(document.words))
    laid = chain([""], chain.from_iterable((*words, "") for words in sentences))
    ranks = np.fromiter(map(rank.get, laid, repeat(RARE)), dtype=np.int64)
    seen = np.bincount(ranks[:-1] * (EDGE + 1) + ranks[1:], minlength=(EDGE + 1) ** 2).reshape(EDGE + 1, -1)
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / len(ranks)
    return np.asarray(np.log((expected + 1) / (seen + 1)), dtype=np.float16)
