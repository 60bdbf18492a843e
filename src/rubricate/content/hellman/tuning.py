"""Choosing k inside training, from essays that each fold's examples leave out."""

import numpy as np

from rubricate.content.hellman.examples import Examples, Sample, span_labels
from rubricate.content.hellman.sweep import KS, PAPERS_SHARE, by_topic, index_of, pool, usable
from rubricate.content.methods import ContentSettings
from rubricate.errors import Problem
from rubricate.numeric import Floats, Ints
from rubricate.numeric.metrics import Moments, auc
from rubricate.scoring import TrainingSet

PAPERS_MANUAL_K = 10


def tune(settings: ContentSettings, training: TrainingSet, examples: Examples) -> tuple[int, Floats]:
    """k, and the out-of-fold strengths that it gives to the training's sentences."""
    if settings.k and (crowded := (2 * min(settings.k, 2**31) > examples.counts) & examples.teaches).any():
        topics = ", ".join(training.topics[n].id for n in np.flatnonzero(crowded).tolist())
        cause = f"k = {settings.k} is more than half of the sentences to learn from for {topics}."
        fix = f"All strengths would be alike, so {PAPERS_SHARE:.0%} are used, as in the paper. Leave k out to tune it."
        training.notify(Problem("large_k", cause, fix, facts={"k": settings.k}))
    ks = [settings.k] if settings.k else _candidates(settings, training, examples)
    strengths = _out_of_fold(settings, training, examples, by_topic(ks, examples))
    best = int(np.argmax([_merit(settings, training, own) for own in strengths])) if len(ks) > 1 else 0
    return ks[best], strengths[best]


def _candidates(settings: ContentSettings, training: TrainingSet, examples: Examples) -> list[int]:
    if settings.method == "knn-manual" and np.isnan(training.scores).all():  # nothing to judge a choice by
        references = np.median(examples.labels.sum(axis=0)[examples.teaches])
        return usable([min(int(references), PAPERS_MANUAL_K)], examples) or [1]
    return usable(KS, examples) or [1]


def _out_of_fold(settings: ContentSettings, training: TrainingSet, examples: Examples, ks: Ints) -> Floats:
    """The space is fitted again for each fold, and no sentence or reference of a held-out essay takes part."""
    sample = Sample.of(training.documents)
    fold_of_sentence = np.repeat(training.folds, [len(document) for document in training.documents])
    strengths = np.zeros((len(ks), len(fold_of_sentence), len(training.topics)))
    folds = np.unique(training.folds)
    for done, fold in enumerate(folds, 1):
        seen = examples.take(np.flatnonzero(~np.isin(examples.owners, np.flatnonzero(training.folds == fold))))
        rows = np.flatnonzero(fold_of_sentence == fold)
        strengths[:, rows] = index_of(settings, seen, training.rubric.language).strengths(sample.take(rows), ks)
        training.progress("Learning", done, len(folds))
    return strengths


def _merit(settings: ContentSettings, training: TrainingSet, strength: Floats) -> float:
    """Summed over topics. Only the method that learns from spans may be judged by them."""
    if settings.method == "knn-annotation":
        return float(np.nansum([auc(*pair) - 0.5 for pair in zip(span_labels(training).T, strength.T, strict=True)]))
    pairs = zip(pool(strength, training.documents, settings.aggregate).T, training.scores.T, strict=True)
    return float(np.nansum([Moments.of(*pair).pearson for pair in pairs]))
