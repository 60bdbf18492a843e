"""kNN-MIL: a sentence's strength is the mean label of its nearest examples, and an essay pools its sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from rubricate.content.hellman.examples import Sample, gather
from rubricate.content.hellman.grading import EVIDENCE, LinearLink, evidence
from rubricate.content.hellman.search import Index
from rubricate.content.hellman.sweep import by_topic, index_of, pool
from rubricate.content.hellman.tuning import tune
from rubricate.content.methods import ContentSettings
from rubricate.encoders.encoder import Encoder
from rubricate.kinds import CONTENT
from rubricate.numeric import Floats, Ints
from rubricate.result import DECIMALS, Neighbour
from rubricate.scoring import Fit, Method, Prediction, Scorer, TrainingSet
from rubricate.text.document import Document, consecutive


@dataclass(frozen=True)
class Knn(Scorer):
    """Only knn-mil keeps its examples' `texts`, and the ids of the `essays` that they came from."""

    index: Index
    ks: Ints  # for each topic
    aggregate: str
    lines: tuple[LinearLink, ...]
    ordinary: Floats  # the strength of a sentence that has nothing to do with the topic
    texts: tuple[str, ...] = ()
    essays: tuple[str, ...] = ()
    evidence_share: float = EVIDENCE

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        strength = self.index.strengths(Sample.of(documents), self.ks[None])[0]
        thetas = list(zip(self.lines, pool(strength, documents, self.aggregate).T, strict=True))
        expected = np.column_stack([line.expected(theta) for line, theta in thetas])
        scores = np.column_stack([line.score(theta) for line, theta in thetas])
        earned = scores > [line.rounding.scale.min for line in self.lines]
        strengths = (strength[rows.start : rows.stop] for rows in consecutive(documents))
        return [
            Prediction(scores[n], expected[n], own, evidence(own, self.ordinary, earned[n], self.evidence_share))
            for n, own in enumerate(strengths)
        ]

    def neighbours(self, sentence: str, topic: int, count: int, encoder: Encoder) -> list[Neighbour]:
        """A sentence with no known word has none."""
        if not self.texts:
            return super().neighbours(sentence, topic, count, encoder)
        if (cosines := self.index.cosines(Sample.read([sentence], encoder))) is None:
            return []
        labels, scale, rows = self.index.labels[:, topic], self.lines[topic].rounding.scale, self.index.rows
        voters = np.flatnonzero(~np.isnan(labels))
        return [
            Neighbour(
                self.texts[rows[n]],
                self.essays[rows[n]],
                scale.nearest(float(scale.min + scale.width * labels[n])),
                round(min(float(cosines[n]), 1), DECIMALS),
            )
            for n in voters[np.argsort(-cosines[voters], kind="stable")[:count]]
        ]


def fit_knn(training: TrainingSet, settings: ContentSettings) -> Fit:
    examples = gather(settings, training)
    if not examples.teaches.any():
        return Fit(None, training.nothing_held_out(), taught=False)
    k, strength = tune(settings, training, examples)
    ks = by_topic([k], examples)[0]
    theta, scores = pool(strength, training.documents, settings.aggregate), training.scores
    # With r examples in its favour, a topic's strength cannot pass r / k.
    reach = np.clip((examples.labels > 0).sum(axis=0), 1, ks) / ks

    lines, held_out = [], training.nothing_held_out()
    for n, topic in enumerate(training.topics):
        slope = float(1 / reach[n])
        lines.append(LinearLink.fit(topic.scale, theta[:, n], scores[:, n], slope))
        for fold in np.unique(training.folds):
            test = training.folds == fold
            line = LinearLink.fit(topic.scale, theta[~test, n], scores[~test, n], slope)
            held_out[:, test, n] = line.score(theta[test, n]), line.expected(theta[test, n])

    ordinary = np.median(strength, axis=0) if len(strength) else np.zeros(len(ks))
    shown = examples.take(np.arange(len(examples.labels) if settings.method == "knn-mil" else 0))
    texts, essays = tuple(shown.sample.texts), tuple(training.essays[n].id for n in shown.owners)
    index = index_of(settings, examples, training.rubric.language)
    return Fit(Knn(index, ks, settings.aggregate, tuple(lines), ordinary, texts, essays), held_out, examples.teaches)


_OPTIONS = ("space", "k", "aggregate", "background")
_KNN = partial(
    Method, CONTENT, Knn, fit_knn, screened=False, falls_back=True
)  # the paper's methods keep their own definitions
METHODS = {
    "knn-mil": _KNN(options=_OPTIONS, holds="the students' sentences, with their essays' ids and scores"),
    "knn-manual": _KNN(options=(*_OPTIONS, "references"), learns_from="references"),
    "knn-annotation": _KNN(
        options=("space", "k", "background"),
        learns_from="spans",
        holds="a vector for each student sentence, which gives away much of it",
    ),
}
