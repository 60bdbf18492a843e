"""Where in an essay a sentence sounds as if it belongs. The essays teach this by themselves, with no scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from rubricate.numeric import Floats, Ints
from rubricate.numeric.lbfgs import minimize_columns
from rubricate.organization.coherence.terms import Coded, Tuning, Vocabulary
from rubricate.text.document import Document

OPENS, CLOSES, LEADS, LATE = range(4)  # in the opening; in the closing; first in its paragraph; how far along
PENALTY, PARTS, STEPS = 10.0, 3, 20


def ends(words: Ints, tuning: Tuning) -> tuple[int, int]:
    """How many paragraphs, of these numbers of words, make up the opening and the closing."""
    opening, closing = (np.searchsorted(np.cumsum(way), tuning.shortest_part) for way in (words, words[::-1]))
    return int(opening) + 1, int(closing) + 1


@dataclass(frozen=True)
class Places:
    vocabulary: Vocabulary
    weights: Floats  # a row for each dimension of the vectors, then for each code

    @classmethod
    def fit(cls, documents: Sequence[Document], coded: Sequence[Coded]) -> tuple[Self, list[Floats]]:
        """The model, and each essay's places as judged by one that has not seen it."""
        vocabulary = Vocabulary.fit([_terms(essay)[1] for essay in coded])
        terms = vstack([_features(essay, vocabulary) for essay in coded], format="csr", dtype=np.float32)
        vectors = np.concatenate([document.vectors for document in documents])
        sizes = np.array([len(document) for document in documents])
        starts, owner, cut = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes), vectors.shape[1]
        targets = np.tile(np.concatenate(list(map(_targets, documents, coded)), dtype=np.float32), PARTS + 1)
        left_out = np.repeat(np.arange(PARTS + 1), 4)  # the last four columns learn from every essay
        several = np.array([len(document.paragraphs) >= 3 for document in documents])
        seen = (owner[:, None] % PARTS != left_out) & (several[owner, None] | (np.arange(len(left_out)) % 4 == LATE))

        def objective(weights: Floats) -> tuple[Floats, Floats]:
            error = vectors @ weights[:cut] + terms @ weights[cut:] - targets
            error -= (np.add.reduceat(error, starts) / sizes[:, None].astype(np.float32))[owner]  # within an essay
            error *= seen
            gradient = np.vstack([(error.T @ vectors).T, terms.T @ error]) + PENALTY * weights
            return (np.einsum("ij,ij->j", error, error) + PENALTY * (weights**2).sum(axis=0)) / 2, gradient

        weights = minimize_columns(objective, np.zeros((cut + terms.shape[1], len(left_out)), np.float32), STEPS)
        guesses = (vectors @ weights[:cut] + terms @ weights[cut:]).reshape(len(owner), -1, 4)
        return cls(vocabulary, weights[:, -4:].copy()), np.split(
            guesses[np.arange(len(owner)), owner % PARTS], starts[1:]
        )

    def guess(self, document: Document, coded: Coded) -> Floats:
        """Sentences x places."""
        cut = document.vectors.shape[1]
        sentence, codes, sizes = _terms(coded)
        columns = self.vocabulary.find(codes)
        guesses: Floats = document.vectors.astype(np.float64) @ self.weights[:cut]
        np.add.at(guesses, sentence, sizes[:, None] * self.weights[cut + columns])
        return guesses


def _terms(coded: Coded) -> tuple[Ints, Ints, Floats]:
    """Every word, and the pairs with which each sentence begins: their sentences, codes and sizes."""
    first = np.arange(len(coded.words)) - coded.starts[coded.sentence] < coded.tuning.first_words
    sizes = np.repeat([coded.tuning.size_of_place_words, coded.tuning.size_of_first_words], [len(first), first.sum()])
    return np.append(coded.sentence, coded.sentence[first]), np.append(coded.words, coded.pairs[first]), sizes


def _features(coded: Coded, vocabulary: Vocabulary) -> csr_array:
    sentence, codes, sizes = _terms(coded)
    columns = vocabulary.find(codes)
    known = columns < len(vocabulary.codes) - 1
    return csr_array((sizes[known], (sentence[known], columns[known])), (len(coded.lengths), len(vocabulary.codes)))


def _targets(document: Document, coded: Coded) -> Floats:
    firsts, rows = [paragraph.start for paragraph in document.paragraphs], np.arange(len(document))
    opening, closing = ends(np.add.reduceat(coded.lengths, firsts), coded.tuning)
    paragraph = np.searchsorted(firsts, rows, side="right") - 1
    return np.column_stack(
        [paragraph < opening, paragraph >= len(firsts) - closing, np.isin(rows, firsts), rows / len(rows)]
    )
