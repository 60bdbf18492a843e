"""Signs give each sentence's strength for each move, and the strengths give the score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.kinds import ASPECTS, MOVE
from rubricate.methods import DEFAULT
from rubricate.moves.signs import PRIORS, Reading
from rubricate.numeric import Floats, sigmoid
from rubricate.organization.labelling import RuleLabeller
from rubricate.scale import Scale
from rubricate.scoring import Fit, Method, Prediction, Scorer, TrainingSet
from rubricate.text.document import Document


@dataclass(frozen=True)
class MoveScorer(Scorer):
    labeller: RuleLabeller
    signs: tuple[str, ...]
    weights: tuple[Floats, ...]  # for each topic, signs x its moves
    scales: tuple[Scale, ...]

    @classmethod
    def fit(cls, training: TrainingSet) -> Fit:
        signs = tuple(sorted({sign for own in PRIORS.values() for sign in own}))
        asked = [topic.nature.aspects or ASPECTS[MOVE] for topic in training.topics]
        weights = tuple(np.array([[PRIORS[move].get(s, 0.0) for move in moves] for s in signs]) for moves in asked)
        scorer = cls(RuleLabeller.fit(training), signs, weights, tuple(topic.scale for topic in training.topics))
        held_out = training.nothing_held_out()
        for n, own in enumerate(scorer.predict(training.documents, training.encoder)):
            held_out[:, n] = own.score, own.expected
        return Fit(scorer, held_out)

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        return list(map(self._predict, documents))

    def _predict(self, document: Document) -> Prediction:
        reading = Reading.of(document, self.labeller)
        table, strength = reading.table(self.signs), np.zeros((len(document), len(self.scales)))
        strength[reading.rows] = np.column_stack([sigmoid(table @ own).max(axis=1) for own in self.weights])
        best, lowest = strength.max(axis=0), np.array([scale.min for scale in self.scales])
        expected = lowest + best * [scale.width for scale in self.scales]
        score = np.array(list(map(Scale.nearest, self.scales, expected)))
        reasons = [{"presence": float(own)} for own in (best - 0.5) * [scale.width for scale in self.scales]]
        return Prediction(score, expected, strength, (strength >= 0.6 * best) & (score > lowest), reasons)


METHODS = {DEFAULT: Method(MOVE, MoveScorer, MoveScorer.fit)}
