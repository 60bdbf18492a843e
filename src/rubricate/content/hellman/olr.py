"""The baseline of Woods et al. 2017: score the whole essay, then see what taking out each sentence does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.content.hellman.grading import EVIDENCE, evidence
from rubricate.content.hellman.ngrams import Ngrams
from rubricate.content.hellman.ordinal import Ordinal, fit_ordinals
from rubricate.encoders.encoder import Encoder
from rubricate.kinds import CONTENT
from rubricate.numeric import Floats, Ints
from rubricate.scoring import Fit, Method, Prediction, Scorer, TrainingSet
from rubricate.text.document import Document, consecutive


@dataclass(frozen=True)
class Removal:
    """One topic's regression, and how removing a training sentence usually changes the chances of its levels."""

    ordinal: Ordinal
    mean: Floats
    precision: Floats

    @classmethod
    def fit(cls, ordinal: Ordinal, ngrams: Ngrams, scores: Floats) -> Self:
        changes = _changes(ordinal, ngrams)[~np.isnan(scores)[ngrams.owners]]
        if not len(changes):
            changes = np.zeros((1, len(ordinal.levels)))
        # The changes sum to zero, so their covariance is singular.
        covariance = np.atleast_2d(np.cov(changes.T, bias=True))
        return cls(ordinal, changes.mean(axis=0), np.linalg.pinv(covariance, rcond=1e-10, hermitian=True))

    def strength(self, ngrams: Ngrams) -> Floats:
        changes = _changes(self.ordinal, ngrams)
        away = changes - self.mean
        distance = np.sqrt(np.maximum(np.einsum("ij,jk,ik->i", away, self.precision, away), 0))
        helps = ngrams.unique @ self.ordinal.weights > 0  # just then does its removal lower the expected score
        return np.where(helps, distance / (1 + distance), 0)


@dataclass(frozen=True)
class Olr(Scorer):
    vocabulary: Ints
    topics: tuple[Removal, ...]
    lowest: Floats
    evidence_share: float = EVIDENCE

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        ngrams = Ngrams.of(documents).within(self.vocabulary)
        scores = np.column_stack([topic.ordinal.score(ngrams.essays) for topic in self.topics])
        expected = np.column_stack([topic.ordinal.expected(ngrams.essays) for topic in self.topics])
        strength = np.column_stack([topic.strength(ngrams) for topic in self.topics])
        strengths = (strength[rows.start : rows.stop] for rows in consecutive(documents))
        return [
            Prediction(
                scores[n],
                expected[n],
                own,
                evidence(own, own.mean(axis=0), scores[n] > self.lowest, self.evidence_share),
            )
            for n, own in enumerate(strengths)
        ]


def fit_olr(training: TrainingSet) -> Fit:
    if not (taught := ~training.unscored).any():
        return Fit(None, training.nothing_held_out(), taught=False)
    every = Ngrams.of(training.documents)
    vocabulary = every.codes[every.essays.sum(axis=0) >= 2]
    ngrams, scores = every.within(vocabulary), training.scores
    held_out = training.nothing_held_out()
    folds = np.unique(training.folds) if training.measured else np.empty(0)
    for done, fold in enumerate(folds, 1):
        test = training.folds == fold
        for n, ordinal in enumerate(fit_ordinals(ngrams.essays[~test], scores[~test])):
            held_out[:, test, n] = ordinal.score(ngrams.essays[test]), ordinal.expected(ngrams.essays[test])
        training.progress("Learning", done, len(folds))
    ordinals = fit_ordinals(ngrams.essays, scores)
    topics = tuple(Removal.fit(ordinal, ngrams, own) for ordinal, own in zip(ordinals, scores.T, strict=True))
    return Fit(Olr(vocabulary, topics, np.array([topic.scale.min for topic in training.topics])), held_out, taught)


def _changes(ordinal: Ordinal, ngrams: Ngrams) -> Floats:
    """Sentences x levels: the essay's chances, less its chances without the sentence."""
    whole = (ngrams.essays @ ordinal.weights)[ngrams.owners]
    return ordinal.chances(whole) - ordinal.chances(whole - ngrams.unique @ ordinal.weights)


METHODS = {"olr": Method(CONTENT, Olr, fit_olr, screened=False, vectors=False, falls_back=True)}
