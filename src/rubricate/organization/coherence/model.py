"""The score is a sum of parts, so its reasons are exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from rubricate.encoders.encoder import Encoder
from rubricate.methods import DEFAULT, ORGANIZATION
from rubricate.numeric import Floats, Ints, sigmoid
from rubricate.numeric.calibration import Rounding
from rubricate.numeric.lbfgs import minimize_columns
from rubricate.organization.coherence.measures import measure
from rubricate.organization.coherence.order import MOST_ESSAYS, Arrangement, Order
from rubricate.organization.coherence.places import Places
from rubricate.organization.coherence.terms import FIRST_INNER_PAIR, Coded, Tuning, Vocabulary
from rubricate.scoring import Fit, Method, Prediction, Scorer, TrainingSet
from rubricate.text.document import Document

STEPS = 80
DISORDERS = ("order", "flow")  # of paragraphs, and of sentences
COST_OF_DISORDER = (0.6, 0.7)  # at most, in standard deviations of the teacher's scores
PRIOR_ESSAYS = 10
TUNING = Tuning()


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
        tuning = coded[0].tuning
        standard = tuning.size_of_measures * np.clip((measures - self.mean) / self.spread, -3, 3)
        meanings = tuning.size_of_vector * np.array([own.vectors.mean(axis=0, dtype=float) for own in documents])
        dense = csr_array(np.hstack([standard, np.maximum(standard, 0), meanings]))
        words, pairs = self.words.tfidf([c.words for c in coded]), self.pairs.tfidf([c.pairs for c in coded])
        return hstack([dense, tuning.size_of_words * words, tuning.size_of_pairs * pairs], format="csr")


@dataclass(frozen=True)
class Coherence(Scorer):
    description: EssayFeatures
    weights: Floats
    places: Places
    order: Order
    costs: Floats
    usual: Floats  # each reason's mean over the training essays
    rounding: Rounding
    tuning: Tuning = TUNING

    @classmethod
    def fit(cls, training: TrainingSet) -> Fit:
        documents, scores, scale = training.documents, training.scores[:, 0], training.topics[0].scale
        training.progress("Learning organization", 0, 3)
        coded = [Coded.of(document, cls.tuning) for document in documents]
        places, guesses = Places.fit(documents, coded)
        training.progress("Learning organization", 1, 3)
        sample = range(0, len(documents), -(-len(documents) // MOST_ESSAYS))
        order = Order.fit([Arrangement.of(documents[n], coded[n], guesses[n]) for n in sample])
        costs = np.array(COST_OF_DISORDER) * scores.std()
        lost = np.array([_lost(order, costs, layout) for layout in map(Arrangement.of, documents, coded, guesses)])
        training.progress("Learning organization", 2, 3)

        description, rows = EssayFeatures.fit(documents, coded)
        weights, held_out = _ridge(rows, scores + lost.sum(axis=1), training.folds)
        held_out = np.clip(held_out - lost.sum(axis=1), scale.min, scale.max)
        rounding = Rounding.fit(scale, held_out, scores, PRIOR_ESSAYS)
        usual = _parts(description, rows, weights, lost).mean(axis=0)
        training.progress("Learning organization", 3, 3)
        scorer = cls(description, weights, places, order, costs, usual, rounding)
        return Fit(scorer, np.stack([rounding.score(held_out), held_out])[..., None])

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        coded = [Coded.of(document, self.tuning) for document in documents]
        layouts = map(Arrangement.of, documents, coded, map(self.places.guess, documents, coded))
        lost = np.array([_lost(self.order, self.costs, layout) for layout in layouts])
        parts = _parts(self.description, self.description.rows(documents, coded), self.weights, lost) - self.usual
        scale = self.rounding.scale
        expected = np.clip(self.rounding.mean + parts.sum(axis=1), scale.min, scale.max)
        names = (*dict.fromkeys(self.description.aspects), *DISORDERS)
        reasons = ([dict(zip(names, own, strict=True))] for own in parts.tolist())
        rows = zip(self.rounding.score(expected)[:, None], expected[:, None], reasons, strict=True)
        return [Prediction(score, value, reasons=own) for score, value, own in rows]


def _measures(
    documents: Sequence[Document], coded: Sequence[Coded], words: Vocabulary, counted: bool
) -> tuple[tuple[str, ...], Floats]:
    found = [measure(document, own, words, counted) for document, own in zip(documents, coded, strict=True)]
    aspects = tuple(aspect for aspect, values in found[0].items() for _ in values)
    return aspects, np.array([[value for values in own.values() for value in values] for own in found])


def _lost(order: Order, costs: Floats, layout: Arrangement) -> Floats:
    chance = np.clip(order.disorder(layout), 1e-9, 1 - 1e-9)
    lost: Floats = costs * sigmoid(
        layout.tuning.sharpness * (np.log(chance / (1 - chance)) - layout.tuning.benefit_of_doubt)
    )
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


METHODS = {DEFAULT: Method(ORGANIZATION, Coherence, Coherence.fit, scored_only=True)}
