"""Learning each half of a model from essays that have been read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rubricate.content.hellman.fallback import Patched
from rubricate.content.methods import DEFAULT as DEFAULT_CONTENT
from rubricate.content.methods import ContentSettings, method_for
from rubricate.content.scorer import ContentScorer
from rubricate.content.scorer import Lesson as ContentLesson
from rubricate.encoders.encoder import Encoder
from rubricate.errors import warn
from rubricate.essay import Essay
from rubricate.languages import language_code
from rubricate.model.topics import TopicMarker
from rubricate.model.trust import measure_agreement, teaches
from rubricate.numeric import Bools, Floats, Ints
from rubricate.numeric.calibration import ConfidenceModel
from rubricate.organization.labelling import fit_labeller, has_cues
from rubricate.organization.methods import DEFAULT, METHODS
from rubricate.organization.persing import HeuristicLabeller
from rubricate.organization.scorer import Lesson, OrganizationScorer
from rubricate.organization.structure import Labeller
from rubricate.result import Agreement
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.runtime import Progress
from rubricate.screening.gaming import Screen
from rubricate.text.document import Document

FOLDS = 5


@dataclass(frozen=True)
class Course:
    """All there is to learn from. `essays` and `documents` run in step."""

    rubric: Rubric
    essays: Sequence[Essay]
    documents: Sequence[Document]
    encoder: Encoder
    progress: Progress

    def scores(self, columns: Sequence[str]) -> Floats:
        """Essays x columns, with NaN for "not scored"."""
        rows = [[essay.scores.get(column, np.nan) for column in columns] for essay in self.essays]
        return np.array(rows, dtype=float).reshape(len(self.essays), len(columns))

    @cached_property
    def screen(self) -> Screen:
        return Screen.fit(self.rubric, self.documents, self.encoder)

    def voids(self, essays: Sequence[Essay], documents: Sequence[Document]) -> list[Bools]:
        findings = self.screen.inspect(self.rubric, [essay.text for essay in essays], documents, self.encoder)
        return [finding.void for finding in findings]

    @cached_property
    def screened(self) -> "Course":
        """What the default methods learn from: the essays less the sentences that may earn nothing."""
        voids = self.voids(self.essays, self.documents) if self.essays else []
        kept = [n for n, void in enumerate(voids) if not void.all()]
        documents = [self.documents[n].without(voids[n]) for n in kept]
        return replace(self, essays=[self.essays[n] for n in kept], documents=documents)


def content_lesson(course: Course) -> ContentLesson:
    """What a content method is given. A topic whose scores are all the same counts as not scored."""
    topics = course.rubric.content_topics
    scores = course.scores([topic.id for topic in topics])
    teaching = np.where([teaches(column) for column in scores.T], scores, np.nan)
    folds, language = _folds(course.documents, scores), course.rubric.language
    return ContentLesson(
        topics, course.essays, course.documents, teaching, folds, course.encoder, language, course.progress
    )


def fit_content(course: Course, settings: ContentSettings) -> ContentScorer:
    """The scorer that `learn_content` gives, without measuring it. The rubric must have a content topic."""
    return method_for(settings, measured=False)(content_lesson(_suited(course, settings)))[0]


def learn_content(course: Course, settings: ContentSettings) -> tuple[TopicMarker | None, dict[str, Agreement]]:
    if not (topics := course.rubric.content_topics):
        return None, {}
    course = _suited(course, settings)
    lesson = content_lesson(course)
    content, (held_out, estimates) = method_for(settings)(lesson)
    scores = course.scores([topic.id for topic in topics])
    unscored = [topic.id for topic, column in zip(topics, scores.T, strict=True) if not teaches(column)]
    worded = [topics[n].id for n in np.flatnonzero(~content.taught)] if isinstance(content, Patched) else []
    material = {"knn-manual": "references", "knn-annotation": "spans"}.get(settings.method)
    basis = f"the {material}" if material else "the rubric's wording"
    if course.essays and unscored:
        warn(f"No scores, or all the same, for {', '.join(unscored)}: falling back on {basis}.")
    if material and worded:
        warn(f"Too few {material} to learn from for {', '.join(worded)}: falling back on the rubric's wording.")
    fallback = f"Its scores rest on {basis}, and are provisional."
    agreement = {t.id: measure_agreement(scores[:, n], held_out[:, n], t.scale, fallback) for n, t in enumerate(topics)}
    doubts = tuple(ConfidenceModel.fit(t.scale, estimates[:, n], lesson.scores[:, n]) for n, t in enumerate(topics))
    return TopicMarker(content, doubts, tuple(topic.id for topic in topics if topic.id in unscored + worded)), agreement


def learn_organization(course: Course, method: str) -> tuple[Labeller, OrganizationScorer | None, dict[str, Agreement]]:
    rubric = course.rubric
    labeller = _labeller(course, method)
    if (scale := rubric.scales.get(ORGANIZATION)) is None:
        return labeller, None, {}
    course = course.screened if method == DEFAULT else course
    scores = course.scores([ORGANIZATION])[:, 0]
    documents = [document for document, score in zip(course.documents, scores, strict=True) if not np.isnan(score)]
    scores = scores[~np.isnan(scores)]
    scorer, held_out = None, scores
    if teaches(scores):
        structures = labeller.label(documents) if method != DEFAULT else ()
        folds = _folds(documents, scores[:, None])
        scorer, held_out = METHODS[method](
            Lesson(documents, structures, scores, scale, rubric.language, folds, course.progress)
        )
    elif course.essays:
        warn("No scores, or all the same, for organization: the structure will be shown without a score.")
    return labeller, scorer, {ORGANIZATION: measure_agreement(scores, held_out, scale, "It shows the structure alone.")}


def _suited(course: Course, settings: ContentSettings) -> Course:
    return course.screened if settings.method == DEFAULT_CONTENT else course


def _labeller(course: Course, method: str) -> Labeller:
    rubric = course.rubric
    if method != DEFAULT:
        if language_code(rubric.language) != "en":
            warn(f"The cue words of '{method}' are English, and the rubric's language is {rubric.language}.")
        return HeuristicLabeller.of(rubric.prompt)
    if rubric.organization and not has_cues(rubric.language):
        warn(f"No cue phrases are known for '{rubric.language}': labels will rest on position and similarity alone.")
    functions = [essay.functions for essay in course.essays]
    return fit_labeller(rubric, course.encoder, course.documents, functions, course.progress)


def _folds(documents: Sequence[Document], scores: Floats) -> Ints:
    """Deal the essays out in order of score, so that the folds are alike. Copies of one essay stay together."""
    order = np.lexsort((np.nansum(scores, axis=1), np.isnan(scores).sum(axis=1)))
    place: dict[frozenset[tuple[str, ...]], int] = {}
    folds = np.zeros(len(documents), dtype=np.int64)
    for n in order:
        folds[n] = place.setdefault(frozenset(documents[n].words), len(place)) % FOLDS
    return folds
