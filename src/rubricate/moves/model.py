"""Signs give each sentence's strength for each move, and the strengths give the score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.kinds import CONTENT, MOVE, SKILL
from rubricate.methods import DEFAULT
from rubricate.moves.learning import MoveBag, learn
from rubricate.moves.levels import Levels, Measured
from rubricate.moves.measures import Move, evidence, measure
from rubricate.moves.priors import EVERY_MOVE, PRIORS, WITHOUT_CUES, moves_of
from rubricate.moves.reading import Reader, Reading
from rubricate.numeric import Floats, Ints, sigmoid
from rubricate.organization.labelling import has_cues, prompt_meaning
from rubricate.rubric import Topic
from rubricate.scoring import Fit, Method, Prediction, Scorer, TrainingSet
from rubricate.skills.expression import Expression
from rubricate.text.document import Document

MOST_UNSCORED = 100  # essays that are read to see what is usual
SIGNS = tuple(dict.fromkeys(["always", *EVERY_MOVE, *(sign for prior in PRIORS.values() for sign in prior.signs)]))


@dataclass(frozen=True)
class MoveTopic:
    """`correction` is what the scores taught: a weight for each sign, and then for the sentence's content."""

    moves: tuple[Move, ...]
    weights: Floats  # moves x signs
    correction: Floats
    levels: Levels

    @classmethod
    def untrained(cls, topic: Topic, cued: bool) -> Self:
        names = [name for name in moves_of(topic) if cued or name in WITHOUT_CUES] or moves_of(topic)
        moves = tuple(PRIORS[name] for name in names)
        priors = [{**EVERY_MOVE, **move.signs} for move in moves]
        weights = np.array([[own.get(sign, 0) for sign in SIGNS] for own in priors], dtype=float)
        return cls(moves, weights, np.zeros(0), Levels.fit(topic.scale, [], np.zeros(0)))

    def logits(self, design: Floats) -> Floats:
        """Moves x sentences."""
        signs, learned = design[:, : self.weights.shape[1]], design[:, : len(self.correction)]
        return self.weights @ signs.T + learned @ self.correction

    def suited(self, readings: Sequence[Reading], designs: Sequence[Floats]) -> Self:
        essays = [(reading, sigmoid(self.logits(design))) for reading, design in zip(readings, designs, strict=True)]
        amounts = ([move.amount(reading, own[n]) for reading, own in essays] for n, move in enumerate(self.moves))
        return replace(self, moves=tuple(map(Move.suited, self.moves, amounts)))

    def measure(self, reading: Reading, design: Floats) -> Measured:
        return measure(self.moves, reading, sigmoid(self.logits(design)))


@dataclass(frozen=True)
class MoveScorer(Scorer):
    reader: Reader
    signs: tuple[str, ...]
    topics: tuple[MoveTopic, ...]

    @classmethod
    def fit(cls, training: TrainingSet) -> Fit:
        language, cued = training.rubric.language, has_cues(training.rubric.language)
        topics = tuple(MoveTopic.untrained(topic, cued) for topic in training.topics)
        reader = Reader(language, prompt_meaning(training), Expression.fit(training.documents, language))
        scorer = cls(reader, SIGNS, topics)
        taught = np.array([cued or moves_of(topic)[0] in WITHOUT_CUES for topic in training.topics])
        scored, held_out = ~np.isnan(training.scores).all(axis=1), training.nothing_held_out()
        rows = np.flatnonzero(scored | (np.cumsum(~scored) <= MOST_UNSCORED))
        readings = [scorer.reader.read(training.documents[n], training.encoder) for n in rows.tolist()]
        designs = list(map(scorer._design, readings))
        learned = [topic.suited(readings, designs) for topic in topics]
        for n in np.flatnonzero(taught & ~training.unscored):
            scores, folds = training.scores[rows, n], training.folds[rows]
            learned[n], held_out[:, rows, n] = _cross_fit(learned[n], readings, designs, scores, folds)
        return Fit(replace(scorer, topics=tuple(learned)), held_out, taught)

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        return [self._predict(document, encoder) for document in documents]

    def _design(self, reading: Reading) -> Floats:
        return np.hstack([reading.table(self.signs), reading.content], dtype=np.float32)

    def _predict(self, document: Document, encoder: Encoder) -> Prediction:
        reading = self.reader.read(document, encoder)
        design, judged = self._design(reading), []
        strength = np.zeros((len(document), len(self.topics)))
        shown = np.zeros(strength.shape, dtype=bool)
        for n, topic in enumerate(self.topics):
            strengths = sigmoid(topic.logits(design))
            judged.append(topic.levels.judge(measure(topic.moves, reading, strengths)))
            strength[reading.rows, n] = strengths.max(axis=0)
            if judged[n][0] > topic.levels.rounding.scale.min:
                shown[reading.rows, n] = evidence(topic.moves, strengths)
        scores, expected, reasons = zip(*judged, strict=True)
        return Prediction(np.array(scores), np.array(expected), strength, shown, reasons)


def _cross_fit(
    topic: MoveTopic, readings: Sequence[Reading], designs: Sequence[Floats], scores: Floats, folds: Ints
) -> tuple[MoveTopic, Floats]:
    """The topic as all the scores teach it, and the score and expected score of each essay with its fold left out."""
    scale, (names, fold) = topic.levels.rounding.scale, np.unique(folds, return_inverse=True)
    seen = np.where(fold[:, None] == np.arange(len(names) + 1), np.nan, scores[:, None])  # the last column sees all
    usual = sum(move.usual for move in topic.moves)
    bags = [
        MoveBag(design, topic.logits(design).max(axis=0), reading.substance / usual)
        for reading, design in zip(readings, designs, strict=True)
    ]
    there, graded = np.where(np.isnan(seen), np.nan, seen > scale.min), (seen > scale.min) & topic.levels.graded
    corrections = learn(bags, len(SIGNS), there, np.where(graded, seen / topic.levels.points["substance"], np.nan))
    *without, whole = (replace(topic, correction=own.astype(float)) for own in corrections.T)
    measured = [without[k].measure(*essay) for k, *essay in zip(fold, readings, designs, strict=True)]
    *levels, final = (Levels.fit(scale, measured, own) for own in seen.T)
    held_out = [levels[k].judge(own)[:2] for k, own in zip(fold, measured, strict=True)]
    return replace(whole, levels=final), np.transpose(held_out)


METHODS = {
    DEFAULT: Method(
        MOVE, MoveScorer, MoveScorer.fit, proofread=True, rivals=(SKILL, CONTENT), prior="how such a part usually looks"
    )
}
