"""Choosing k inside training, from essays that each fold's examples leave out."""

import numpy as np

from rubricate.content.hellman.examples import Examples, Sample, span_labels
from rubricate.content.hellman.settings import ContentSettings
from rubricate.content.hellman.sweep import KS, PAPERS_SHARE, by_topic, index_of, pool, usable
from rubricate.content.scorer import Lesson
from rubricate.errors import warn
from rubricate.numeric import Floats, Ints

PAPERS_MANUAL_K = 10


def tune(settings: ContentSettings, lesson: Lesson, examples: Examples) -> tuple[int, Floats]:
    """k, and the out-of-fold strengths that it gives to the lesson's sentences."""
    if settings.k and (crowded := (2 * min(settings.k, 2**31) > examples.counts) & examples.teaches).any():
        topics = ", ".join(lesson.topics[n].id for n in np.flatnonzero(crowded).tolist())
        warn(
            f"k = {settings.k} is more than half of the sentences to learn from for {topics}, and would make all "
            f"strengths alike. Using {PAPERS_SHARE:.0%} of the sentences, as the paper did. Leave k out to tune it."
        )
    ks = [settings.k] if settings.k else _candidates(settings, lesson, examples)
    strengths = _out_of_fold(settings, lesson, examples, by_topic(ks, examples))
    best = int(np.argmax([_merit(settings, lesson, own) for own in strengths])) if len(ks) > 1 else 0
    return ks[best], strengths[best]


def _candidates(settings: ContentSettings, lesson: Lesson, examples: Examples) -> list[int]:
    if settings.method == "knn-manual" and np.isnan(lesson.scores).all():  # nothing to judge a choice by
        references = np.median(examples.labels.sum(axis=0)[examples.teaches])
        return usable([min(int(references), PAPERS_MANUAL_K)], examples) or [1]
    return usable(KS, examples) or [1]


def _out_of_fold(settings: ContentSettings, lesson: Lesson, examples: Examples, ks: Ints) -> Floats:
    """The space is fitted again for each fold, and no sentence or reference of a held-out essay takes part."""
    sample = Sample.of(lesson.documents)
    fold_of_sentence = np.repeat(lesson.folds, [len(document) for document in lesson.documents])
    strengths = np.zeros((len(ks), len(fold_of_sentence), len(lesson.topics)))
    folds = np.unique(lesson.folds)
    for done, fold in enumerate(folds, 1):
        seen = examples.take(np.flatnonzero(~np.isin(examples.owners, np.flatnonzero(lesson.folds == fold))))
        rows = np.flatnonzero(fold_of_sentence == fold)
        strengths[:, rows] = index_of(settings, seen, lesson.language).strengths(sample.take(rows), ks)
        lesson.progress("Learning", done, len(folds))
    return strengths


def _merit(settings: ContentSettings, lesson: Lesson, strength: Floats) -> float:
    """Summed over topics. Only the method that learns from spans may be judged by them."""
    if settings.method == "knn-annotation":
        return sum(map(_lift, strength.T, span_labels(lesson).T))
    return sum(map(_correlation, pool(strength, lesson.documents, settings.aggregate).T, lesson.scores.T))


def _correlation(theta: Floats, scores: Floats) -> float:
    theta, scores = theta[~np.isnan(scores)], scores[~np.isnan(scores)]
    return float(np.corrcoef(theta, scores)[0, 1]) if len(scores) and theta.std() * scores.std() > 1e-9 else 0


def _lift(strength: Floats, marks: Floats) -> float:
    """ROC AUC, less the half that chance gets."""
    marked, others = strength[marks == 1], np.sort(strength[marks == 0])
    if not len(marked) or not len(others):
        return 0
    beaten = np.searchsorted(others, marked) + np.searchsorted(others, marked, side="right")
    return float(beaten.mean() / (2 * len(others)) - 0.5)
