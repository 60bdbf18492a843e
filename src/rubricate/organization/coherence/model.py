"""The organization scorer that model files of format 1 hold. New models score it as a skill."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from rubricate.encoders.encoder import Encoder
from rubricate.numeric import Floats
from rubricate.numeric.calibration import Rounding
from rubricate.organization.coherence.measures import measure
from rubricate.organization.coherence.order import Arrangement, Order
from rubricate.organization.coherence.places import Places
from rubricate.organization.coherence.terms import FIRST_INNER_PAIR, Coded, Tuning, Vocabulary
from rubricate.scoring import Prediction, Scorer
from rubricate.text.document import Document

DISORDERS = ("order", "flow")  # of paragraphs, and of sentences
TUNING = Tuning()


@dataclass(frozen=True)
class EssayFeatures:
    """How essays become rows of numbers."""

    words: Vocabulary
    pairs: Vocabulary
    aspects: tuple[str, ...]  # of each measure
    mean: Floats
    spread: Floats

    def rows(self, documents: Sequence[Document], coded: Sequence[Coded]) -> csr_array:
        """The measures; the measures again where above average, so that each effect can level off; the wording."""
        found = (measure(document, own, self.words) for document, own in zip(documents, coded, strict=True))
        measures = np.array([[value for values in own.values() for value in values] for own in found])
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

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        coded = [Coded.of(document, self.tuning) for document in documents]
        layouts = map(Arrangement.of, documents, coded, map(self.places.guess, documents, coded))
        lost = self.costs * np.array(list(map(self.order.blame, layouts)))
        parts = _parts(self.description, self.description.rows(documents, coded), self.weights, lost) - self.usual
        scale = self.rounding.scale
        expected = np.clip(self.rounding.mean + parts.sum(axis=1), scale.min, scale.max)
        names = (*dict.fromkeys(self.description.aspects), *DISORDERS)
        reasons = ([dict(zip(names, own, strict=True))] for own in parts.tolist())
        rows = zip(self.rounding.score(expected)[:, None], expected[:, None], reasons, strict=True)
        return [Prediction(score, value, reasons=own) for score, value, own in rows]


def _parts(description: EssayFeatures, rows: csr_array, weights: Floats, lost: Floats) -> Floats:
    """Essays x reasons."""
    names = list(dict.fromkeys(description.aspects))
    aspect = np.full(len(weights), names.index("wording"))
    aspect[: 2 * len(description.aspects)] = [names.index(name) for name in description.aspects * 2]
    openers = np.flatnonzero(description.pairs.codes < FIRST_INNER_PAIR)
    aspect[len(weights) - len(description.pairs.codes) + openers] = names.index("links")
    by_aspect = csr_array((weights, (np.arange(len(weights)), aspect)), shape=(len(weights), len(names)))
    return np.hstack([(rows @ by_aspect).toarray(), -lost])
