"""kNN-MIL: a sentence's strength is the mean label of its nearest examples, and an essay pools its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.content.hellman.examples import Examples, Sample, gather
from rubricate.content.hellman.fallback import Patched, with_fallback
from rubricate.content.hellman.grading import LinearLink, evidence
from rubricate.content.hellman.search import Index
from rubricate.content.hellman.settings import ContentSettings
from rubricate.content.hellman.sweep import by_topic, index_of, pool
from rubricate.content.hellman.tuning import tune
from rubricate.content.scorer import ContentScorer, Lesson, Marks
from rubricate.encoders.encoder import Encoder
from rubricate.errors import InputError
from rubricate.numeric import Floats, Ints
from rubricate.result import DECIMALS
from rubricate.text.document import Document, consecutive


@dataclass(frozen=True)
class Knn:
    """Only knn-mil keeps its examples' `texts`, and the ids of the `essays` that they came from."""

    index: Index
    ks: Ints  # for each topic
    aggregate: str
    lines: tuple[LinearLink, ...]
    ordinary: Floats  # the strength of a sentence that has nothing to do with the topic
    texts: tuple[str, ...] = ()
    essays: tuple[str, ...] = ()

    def mark(self, documents: Sequence[Document], encoder: Encoder) -> list[Marks]:
        strength = self.index.strengths(Sample.of(documents), self.ks[None])[0]
        thetas = list(zip(self.lines, pool(strength, documents, self.aggregate).T, strict=True))
        expected = np.column_stack([line.expected(theta) for line, theta in thetas])
        scores = np.column_stack([line.score(theta) for line, theta in thetas])
        earned = scores > [line.rounding.scale.min for line in self.lines]
        strengths = (strength[rows.start : rows.stop] for rows in consecutive(documents))
        return [
            Marks(scores[n], expected[n], own, evidence(own, self.ordinary, earned[n]))
            for n, own in enumerate(strengths)
        ]


def fit_knn(settings: ContentSettings, lesson: Lesson) -> tuple[ContentScorer, Floats]:
    examples = gather(settings, lesson)
    return with_fallback(lesson, examples.teaches, lambda: _learn(settings, lesson, examples))


def _learn(settings: ContentSettings, lesson: Lesson, examples: Examples) -> tuple[Knn, Floats]:
    k, strength = tune(settings, lesson, examples)
    ks = by_topic([k], examples)[0]
    theta, scores = pool(strength, lesson.documents, settings.aggregate), lesson.scores
    # With r examples in its favour, a topic's strength cannot pass r / k.
    reach = np.clip((examples.labels > 0).sum(axis=0), 1, ks) / ks

    lines, held_out = [], lesson.nothing_held_out()
    for n, topic in enumerate(lesson.topics):
        slope = float(1 / reach[n])
        lines.append(LinearLink.fit(topic.scale, theta[:, n], scores[:, n], slope))
        for fold in np.unique(lesson.folds):
            test = lesson.folds == fold
            line = LinearLink.fit(topic.scale, theta[~test, n], scores[~test, n], slope)
            held_out[:, test, n] = line.score(theta[test, n]), line.expected(theta[test, n])

    ordinary = np.median(strength, axis=0) if len(strength) else np.zeros(len(ks))
    shown = examples.take(np.arange(len(examples.labels) if settings.method == "knn-mil" else 0))
    texts, essays = tuple(shown.sample.texts), tuple(lesson.essays[n].id for n in shown.owners)
    index = index_of(settings, examples, lesson.language)
    return Knn(index, ks, settings.aggregate, tuple(lines), ordinary, texts, essays), held_out


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A training sentence, the essay that it came from, that essay's score for the topic, and its cosine."""

    text: str
    essay: str
    score: float
    similarity: float


def nearest(scorer: ContentScorer | None, sentence: Sample, topic: int, count: int) -> list[Neighbour]:
    """The nearest first. A sentence with no known word has none."""
    knn = scorer.learned if isinstance(scorer, Patched) else scorer
    if not isinstance(knn, Knn) or not knn.texts:
        raise InputError("This model keeps no scored sentences. Train one on scored essays with `--content knn-mil`.")
    labels, scale = knn.index.labels[:, topic], knn.lines[topic].rounding.scale
    if not len(voters := np.flatnonzero(~np.isnan(labels))):
        raise InputError("This topic is scored from the rubric's wording. Score some essays for it, and train again.")
    if (cosines := knn.index.cosines(sentence)) is None:
        return []
    return [
        Neighbour(
            knn.texts[knn.index.rows[n]],
            knn.essays[knn.index.rows[n]],
            scale.nearest(float(scale.min + scale.width * labels[n])),
            round(min(float(cosines[n]), 1), DECIMALS),
        )
        for n in voters[np.argsort(-cosines[voters], kind="stable")[:count]]
    ]
