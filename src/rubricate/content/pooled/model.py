"""Sentence logits give the strengths; pooled, the same logits give the score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rubricate.content.pooled.bags import BaggedEssays
from rubricate.content.pooled.choosing import choose
from rubricate.content.pooled.features import DesignMatrix, FeatureSpace
from rubricate.content.pooled.learning import cross_fit
from rubricate.content.pooled.link import LogisticLink
from rubricate.content.pooled.prior import Prior
from rubricate.content.pooled.wording import Wording
from rubricate.encoders.encoder import Encoder
from rubricate.kinds import CONTENT, SKILL
from rubricate.methods import DEFAULT
from rubricate.numeric import Bools, Floats, sigmoid
from rubricate.scoring import Fit, Method, Prediction, Scorer, TrainingSet, marked_sentences
from rubricate.text.document import Document


@dataclass(frozen=True)
class PooledMil(Scorer):
    wording: Wording
    space: FeatureSpace
    weights: Floats
    softness: Floats
    links: tuple[LogisticLink, ...]
    mixing: float = 0.08
    leaning: int = 8
    evidence_share: float = 0.35  # a sentence is shown when it has this share of the strongest one's strength
    checked: tuple[str, ...] = ()  # the topics, whose claim checks have the last rows of the weights

    @classmethod
    def fit(cls, training: TrainingSet) -> Fit:
        topics, documents, scores, folds = training.topics, training.documents, training.scores, training.folds
        encoder = training.encoder
        essays = BaggedEssays.of(documents, encoder, np.float32, cls.mixing, cls.leaning)
        wording, relevance = Wording.fit_with_relevance(topics, essays, encoder)
        fluent, relevance = encoder.reads(training.rubric.language), relevance.astype(np.float32)
        space = FeatureSpace.fit(essays.sentences, fluent)
        ids = tuple(topic.id for topic in topics)
        design = DesignMatrix(space.features(essays.sentences), relevance, essays.checks(documents, ids), essays.bags)
        targets = (scores - [t.scale.min for t in topics]) / [t.scale.width for t in topics]
        weights, softness, pooled = cross_fit(
            Prior.of(design, wording.presence), targets, _marks(training, essays, targets), training
        )

        links, held_out = [], training.nothing_held_out()
        for n, topic in enumerate(topics):
            links.append(LogisticLink.fit(topic.scale, pooled[:, n], scores[:, n]))
            for fold in np.unique(folds) if training.measured else ():
                test = folds == fold
                link = LogisticLink.fit(topic.scale, pooled[~test, n], scores[~test, n])
                held_out[:, test, n] = link.score(pooled[test, n]), link.expected(pooled[test, n])
        return Fit(cls(wording, space, weights, softness, tuple(links), checked=ids), held_out)

    def design(self, documents: Sequence[Document], encoder: Encoder) -> tuple[DesignMatrix, BaggedEssays]:
        # In double precision, the last bits that a product owes to its batch are too small to move a score.
        essays = BaggedEssays.of(documents, encoder, np.float64, self.mixing, self.leaning)
        relevance = self.wording.relevance(essays.sentences, encoder)
        checks = essays.checks(documents, self.checked)
        return DesignMatrix(self.space.features(essays.sentences), relevance, checks, essays.bags), essays

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        design, essays = self.design(documents, encoder)
        logits = design.logits(self.weights)
        pooled, _ = essays.bags.pool(logits, self.softness)
        expected = np.column_stack([link.expected(own) for link, own in zip(self.links, pooled.T, strict=True)])
        scores = np.column_stack([link.score(own) for link, own in zip(self.links, pooled.T, strict=True)])
        earned = scores > [link.rounding.scale.min for link in self.links]

        predictions = []
        for n, rows in enumerate(essays.rows):
            strength = sigmoid(logits[rows])
            evidence = (
                (strength >= self.evidence_share * strength.max(axis=0)) & earned[n] & essays.original[n][:, None]
            )
            predictions.append(Prediction(scores[n], expected[n], strength, evidence))
        return predictions

    def held(self, column: int, expected: Floats, least: float, most: float) -> Self:
        links = list(self.links)
        links[column] = replace(links[column], rounding=links[column].rounding.held(expected, least, most))
        return replace(self, links=tuple(links))

    def choose(self, documents: Sequence[Document], scored: Bools, count: int, encoder: Encoder) -> list[int]:
        return choose(self.design(documents, encoder)[0], self.weights, self.softness, scored, count)


def _marks(training: TrainingSet, essays: BaggedEssays, targets: Floats) -> Floats | None:
    """A marked sentence is worth its essay's score, since people also mark wrong statements. The rest are worth 0."""
    if not any(essay.spans for essay in training.essays):
        return None
    marks = np.full((len(essays.sentences), len(training.topics)), np.nan, dtype=np.float32)
    for essay, document, rows, target in zip(training.essays, training.documents, essays.rows, targets, strict=True):
        if essay.spans is not None:
            marked = marked_sentences(document, essay.spans, training.topics)
            # Credit with no span means that this topic was not marked in this essay.
            unmarked = ~marked.any(axis=0) & (target != 0)
            np.fmax.at(marks, rows, np.where(unmarked, np.nan, marked * np.nan_to_num(target, nan=1)))
    return marks


METHODS = {DEFAULT: Method(CONTENT, PooledMil, PooledMil.fit, skims=True, optional_spans=True, rivals=(SKILL,))}
