"""Passages that could stand in an essay on any subject. They are ordinary writing, and raise no flag."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Self

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.languages import language_code, word_lists
from rubricate.languages.grammar import SMALL_WORDS
from rubricate.numeric import Bools, Floats, unit
from rubricate.text.document import Document


@dataclass(frozen=True)
class PaddingFinder:
    """An empty sentence has general words, and is more like the `examples` than like the rest of its essay."""

    language: str
    examples: Floats  # none where the encoder does not know the language
    worth_of_wording: float = 0.3
    margin: float = 0.15
    margin_by_wording: float = 0.1  # stands in for the likenesses, where there are no examples
    usual_likeness: float = 0.5  # to the rest of the essay; it stands in for a rest that is too short to judge by
    enough_rest: int = 5  # sentences
    most_words: int = 10
    enough: float = 2.0  # about two empty sentences

    @classmethod
    def of(cls, language: str, encoder: Encoder) -> Self:
        examples = word_lists(language, "style").get("empty", ()) if encoder.reads(language) else ()
        return cls(language_code(language), encoder.encode(examples))

    def find(self, document: Document) -> Bools:
        words = [content_words(own, self.language) for own in document.words]
        sizes = np.array(list(map(len, words)))
        particular = np.array([sum(not is_general(word, self.language) for word in own) for own in words])
        lean = self.worth_of_wording * (1 - particular / np.maximum(sizes, 1)) - self.margin
        if self.examples.size:
            vectors = document.vectors.astype(float)
            weighted = (particular + self.worth_of_wording)[:, None] * vectors
            lean += np.sort(vectors @ self.examples.T)[:, -2:].mean(axis=1)
            trust = min((len(document) - 1) / self.enough_rest, 1)
            lean -= trust * (vectors * unit(weighted.sum(axis=0) - weighted)).sum(axis=1)
            lean -= (1 - trust) * self.usual_likeness
        else:
            lean -= self.margin_by_wording
        evidence, found = lean * np.minimum(sizes, self.most_words), np.zeros(len(document), dtype=bool)
        for paragraph in document.paragraphs:
            for _, run in groupby(paragraph, lambda n: evidence[n] >= 0):
                rows = list(run)
                found[rows] = evidence[rows].sum() >= self.enough
        return found


def content_words(words: tuple[str, ...], code: str) -> set[str]:
    return {word for word in words if len(word) > 2 or word.isdigit()} - SMALL_WORDS.get(code, frozenset())


@lru_cache(maxsize=50_000)
def is_general(word: str, code: str) -> bool:
    general, endings = _general(code)
    stems = (word.removesuffix(ending) for ending in endings if word.endswith(ending))
    return word in general or any(
        form in general for stem in stems for form in (stem, f"{stem}e", f"{stem}o", stem[:-1], f"{stem[:-1]}y")
    )


@lru_cache
def _general(code: str) -> tuple[frozenset[str], list[str]]:
    lists = word_lists(code, "style")
    return frozenset(lists.get("general", "").split()), lists.get("endings", "").split()
