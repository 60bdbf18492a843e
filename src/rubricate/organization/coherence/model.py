"""The score is a sum of parts, so its reasons are exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from rubricate.numeric import Floats, Ints, sigmoid
from rubricate.numeric.calibration import Rounding
from rubricate.numeric.lbfgs import minimize_columns
from rubricate.organization.coherence.measures import measure
from rubricate.organization.coherence.order import MOST_ESSAYS, Arrangement, Order
from rubricate.organization.coherence.places import Places
from rubricate.organization.coherence.terms import FIRST_INNER_PAIR, Coded, Vocabulary
from rubricate.organization.scorer import Estimate, Lesson
from rubricate.organization.structure import Structure
from rubricate.text.document import Document

SIZE_OF_MEASURES, SIZE_OF_WORDS, SIZE_OF_PAIRS, SIZE_OF_VECTOR = 0.16, 0.65, 0.85, 0.5
STEPS = 80
DISORDERS = ("order", "flow")  # of paragraphs, and of sentences
COST_OF_DISORDER = (0.6, 0.7)  # at most, in standard deviations of the teacher's scores
BENEFIT_OF_DOUBT, SHARPNESS = 1.2, 1.5
DOUBT = 10


@dataclass(frozen=True)
class EssayFeatures:
    """How essays become rows of numbers."""

    words: Vocabulary
    pairs: Vocabulary
    aspects: tuple[str, ...]  # of each measure
    mean: Floats
    spread: Floats

    @classmethod
    def fit(cls, documents: Sequence[Document], coded: Sequence[Coded]) -> tuple[Self, csr_array]:
        words, pairs = Vocabulary.fit([c.words for c in coded]), Vocabulary.fit([c.pairs for c in coded])
        aspects, measures = _measures(documents, coded, words, counted=True)
        description = cls(words, pairs, aspects, measures.mean(axis=0), measures.std(axis=0) + 1e-6)
        return description, description._rows(documents, coded, measures)

    def rows(self, documents: Sequence[Document], coded: Sequence[Coded]) -> csr_array:
        """The measures; the measures again where above average, so that each effect can level off; the wording."""
        return self._rows(documents, coded, _measures(documents, coded, self.words, counted=False)[1])

    def _rows(self, documents: Sequence[Document], coded: Sequence[Coded], measures: Floats) -> csr_array:
        standard = SIZE_OF_MEASURES * np.clip((measures - self.mean) / self.spread, -3, 3)
        meanings = SIZE_OF_VECTOR * np.array([document.vectors.mean(axis=0, dtype=float) for document in documents])
        dense = csr_array(np.hstack([standard, np.maximum(standard, 0), meanings]))
        words, pairs = self.words.tfidf([c.words for c in coded]), self.pairs.tfidf([c.pairs for c in coded])
        return hstack([dense, SIZE_OF_WORDS * words, SIZE_OF_PAIRS * pairs], format="csr")


@dataclass(frozen=True)
class Coherence:
    description: EssayFeatures
    weights: Floats
    places: Places
    order: Order
    costs: Floats
    usual: Floats  # each reason's mean over the training essays
    rounding: Rounding

    @classmethod
    def fit(cls, lesson: Lesson) -> tuple[Self, Floats]:
        documents, scores, folds = lesson.documents, lesson.scores, lesson.folds
        lesson.progress("Learning organization", 0, 3)
        coded = [Coded.of(document) for document in documents]
        places, guesses = Places.fit(documents, coded)
        lesson.progress("Learning organization", 1, 3)
        sample = range(0, len(documents), -(-len(documents) // MOST_ESSAYS))
        order = Order.fit([Arrangement.of(documents[n], coded[n], guesses[n]) for n in sample])
        costs = np.array(COST_OF_DISORDER) * scores.std()
        lost = np.array([_lost(order, costs, layout) for layout in map(Arrangement.of, documents, coded, guesses)])
        lesson.progress("Learning organization", 2, 3)

        description, rows = EssayFeatures.fit(documents, coded)
        folds = np.arange(len(scores)) % 5 if folds is None else folds
        weights, held_out = _ridge(rows, scores + lost.sum(axis=1), folds)
        held_out = np.clip(held_out - lost.sum(axis=1), lesson.scale.min, lesson.scale.max)
        rounding = Rounding.fit(lesson.scale, held_out, scores, DOUBT)
        usual = _parts(description, rows, weights, lost).mean(axis=0)
        lesson.progress("Learning organization", 3, 3)
        return cls(description, weights, places, order, costs, usual, rounding), rounding.score(held_out)

    def estimate(self, documents: Sequence[Document], structures: Sequence[Structure]) -> list[Estimate]:
        coded = [Coded.of(document) for document in documents]
        layouts = map(Arrangement.of, documents, coded, map(self.places.guess, documents, coded))
        lost = np.array([_lost(self.order, self.costs, layout) for layout in layouts])
        parts = _parts(self.description, self.description.rows(documents, coded), self.weights, lost) - self.usual
        scale = self.rounding.scale
        expected = np.clip(self.rounding.mean + parts.sum(axis=1), scale.min, scale.max)
        names = (*dict.fromkeys(self.description.aspects), *DISORDERS)
        return [
            Estimate(score, value, dict(zip(names, own, strict=True)))
            for score, value, own in zip(
                self.rounding.score(expected).tolist(), expected.tolist(), parts.tolist(), strict=True
            )
        ]


def _measures(
    documents: Sequence[Document], coded: Sequence[Coded], words: Vocabulary, counted: bool
) -> tuple[tuple[str, ...], Floats]:
    found = [measure(document, own, words, counted) for document, own in zip(documents, coded, strict=True)]
    aspects = tuple(aspect for aspect, values in found[0].items() for _ in values)
    return aspects, np.array([[value for values in own.values() for value in values] for own in found])


def _lost(order: Order, costs: Floats, layout: Arrangement) -> Floats:
    chance = np.clip(order.disorder(layout), 1e-9, 1 - 1e-9)
    lost: Floats = costs * sigmoid(SHARPNESS * (np.log(chance / (1 - chance)) - BENEFIT_OF_DOUBT))
    return lost


def _parts(description: EssayFeatures, rows: csr_array, weights: Floats, lost: Floats) -> Floats:
    """Essays x reasons."""
    names = list(dict.fromkeys(description.aspects))
    aspect = np.full(len(weights), names.index("wording"))
    aspect[: 2 * len(description.aspects)] = [names.index(name) for name in description.aspects * 2]
    openers = np.flatnonzero(description.pairs.codes < FIRST_INNER_PAIR)
    aspect[len(weights) - len(description.pairs.codes) + openers] = names.index("links")
    by_aspect = csr_array((weights, (np.arange(len(weights)), aspect)), shape=(len(weights), len(names)))
    return np.hstack([(rows @ by_aspect).toarray(), -lost])


def _ridge(rows: csr_array, targets: Floats, folds: Ints) -> tuple[Floats, Floats]:
    """Weights from all the essays, and each essay's estimate from the other folds. Its cost is linear in the essays."""
    names, fold = np.unique(folds, return_inverse=True)
    seen = (fold[:, None] != np.arange(len(names) + 1)) | (len(names) == 1)

    def residuals(weights: Floats) -> Floats:
        error = rows @ weights - targets[:, None]
        centred: Floats = error - (error * seen).sum(axis=0) / seen.sum(axis=0)
        return centred

    def objective(weights: Floats) -> tuple[Floats, Floats]:
        error = residuals(weights) * seen
        return ((error**2).sum(axis=0) + (weights**2).sum(axis=0)) / 2, rows.T @ error + weights

    weights = minimize_columns(objective, np.zeros((rows.shape[1], seen.shape[1])), STEPS)
    return weights[:, -1].copy(), targets + residuals(weights)[np.arange(len(fold)), fold]
