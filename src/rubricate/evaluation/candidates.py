"""Learning from one side of a split, and predicting the other. Nothing of a test essay reaches the learning."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rubricate.content.methods import DEFAULT, ContentSettings
from rubricate.errors import RubricateWarning
from rubricate.evaluation.figures import Predictions
from rubricate.evaluation.splits import Split
from rubricate.model.credit import estimate_without
from rubricate.model.learning import Course, fit_content, learn_organization
from rubricate.model.topics import mark_fairly
from rubricate.model.trust import teaches
from rubricate.numeric import Bools
from rubricate.organization.methods import DEFAULT as DEFAULT_ORGANIZATION
from rubricate.organization.methods import METHODS
from rubricate.organization.persing import HeuristicLabeller
from rubricate.organization.scorer import Estimate, Lesson, Method
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.runtime import silent
from rubricate.text.document import Document


def training_side(course: Course, split: Split) -> Course:
    essays, documents = [course.essays[n] for n in split.train], [course.documents[n] for n in split.train]
    hidden = {essay.id for essay in course.essays} - {essay.id for essay in essays}
    hidden |= {course.essays[n].id for n in split.test}
    return Course(_without_references(course.rubric, hidden), essays, documents, course.encoder, silent)


def predict_content(course: Course, settings: ContentSettings, learn_spans: bool, split: Split) -> Predictions:
    """`learn_spans` concerns the default method alone."""
    training = training_side(course, split)
    if settings.method == DEFAULT:
        if not learn_spans:
            training = replace(training, essays=[replace(essay, spans=None) for essay in training.essays])
        documents, voids = _test_side(course, training, split)
        marks, _ = mark_fairly(fit_content(training, settings), training.rubric, documents, voids, course.encoder)
    else:  # the paper's methods withhold nothing, so they need no screen
        marks = fit_content(training, settings).mark([course.documents[n] for n in split.test], course.encoder)
    score, expected = np.array([own.score for own in marks]), np.array([own.expected for own in marks])
    return Predictions(split.test, score, expected, np.vstack([own.strength for own in marks]))


class OrganizationCandidates:
    """The paper's labels are learned from nothing, so every split and method can share them."""

    def __init__(self, course: Course, labelled: bool) -> None:
        self.course, self.scores = course, course.scores([ORGANIZATION])[:, 0]
        self.structures = HeuristicLabeller.of(course.rubric.prompt).label(course.documents) if labelled else []

    def predict(self, name: str, split: Split) -> Predictions:
        if name != DEFAULT_ORGANIZATION:
            return self.predict_with(METHODS[name], split)
        with warnings.catch_warnings(action="ignore", category=RubricateWarning):  # each split would repeat them
            _, scorer, _ = learn_organization(training := training_side(self.course, split), name)
        scale = self.course.rubric.scales[ORGANIZATION]
        return _predictions(
            split, estimate_without(scorer, scale, *_test_side(self.course, training, split)) if scorer else []
        )

    def predict_with(self, method: Method, split: Split) -> Predictions:
        rubric, rows = self.course.rubric, split.train[~np.isnan(self.scores[split.train])]
        documents, structures = [self.course.documents[n] for n in rows], [self.structures[n] for n in rows]
        lesson = Lesson(documents, structures, self.scores[rows], rubric.scales[ORGANIZATION], rubric.language)
        tested = [self.course.documents[n] for n in split.test], [self.structures[n] for n in split.test]
        return _predictions(split, method(lesson)[0].estimate(*tested) if teaches(lesson.scores) else [])


def _test_side(course: Course, training: Course, split: Split) -> tuple[list[Document], list[Bools]]:
    documents = [course.documents[n] for n in split.test]
    return documents, training.voids([course.essays[n] for n in split.test], documents)


def _predictions(split: Split, estimates: Sequence[Estimate]) -> Predictions:
    """There are no estimates when the training side had nothing to teach."""
    found = np.array([(own.score, own.expected) for own in estimates] or [(np.nan, np.nan)] * len(split.test))
    return Predictions(split.test, found[:, :1], found[:, 1:])


def _without_references(rubric: Rubric, essays: set[str]) -> Rubric:
    topics = tuple(
        topic.model_copy(update={"references": tuple(own for own in topic.references if own.essay not in essays)})
        for topic in rubric.topics
    )
    return rubric.model_copy(update={"topics": topics})
