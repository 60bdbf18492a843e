"""The labelled sentences that each nearest-neighbour method learns from. That is all they differ in."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from rubricate.content.methods import ContentSettings
from rubricate.encoders.encoder import Encoder
from rubricate.errors import InputError
from rubricate.numeric import Bools, Floats, Ints
from rubricate.rubric import Reference, Topic
from rubricate.scoring import TrainingSet, marked_sentences
from rubricate.text.document import Document, tidy
from rubricate.text.words import split_words

NO_ESSAY = -1


@dataclass(frozen=True)
class Sample:
    """Sentences, in each form that a space may ask for."""

    texts: Sequence[str]
    words: Sequence[tuple[str, ...]]
    vectors: Floats

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        return cls(
            list(chain.from_iterable(document.sentences for document in documents)),
            list(chain.from_iterable(document.words for document in documents)),
            np.concatenate([document.vectors for document in documents] or [np.empty((0, 0))]),
        )

    @classmethod
    def read(cls, sentences: Sequence[str], encoder: Encoder) -> Self:
        texts = [tidy(sentence) for sentence in sentences]
        return cls(texts, [split_words(text) for text in texts], encoder.encode(texts))

    def take(self, rows: Ints) -> "Sample":
        return Sample([self.texts[n] for n in rows], [self.words[n] for n in rows], self.vectors[rows])


@dataclass(frozen=True)
class Examples:
    sample: Sample
    labels: Floats  # sentences x topics, as shares of the scale; NaN is "not known"
    owners: Ints  # each sentence's essay in the training, or NO_ESSAY

    def take(self, rows: Ints) -> "Examples":
        return Examples(self.sample.take(rows), self.labels[rows], self.owners[rows])

    def merged(self, scopes: Ints) -> "Examples":
        """Within a scope, a repeated sentence counts once, with its highest label."""
        first: dict[tuple[int, tuple[str, ...]], int] = {}
        keys = zip(scopes.tolist(), self.sample.words, strict=True)
        originals = np.array([first.setdefault(key, n) for n, key in enumerate(keys)], dtype=np.int64)
        labels = self.labels.copy()
        np.fmax.at(labels, originals, self.labels)
        return Examples(self.sample, labels, self.owners).take(np.unique(originals))

    @property
    def counts(self) -> Ints:
        """How many sentences have a label, for each topic."""
        counts: Ints = (~np.isnan(self.labels)).sum(axis=0)
        return counts

    @property
    def teaches(self) -> Bools:
        """Whether each topic has two different labels."""
        highest, lowest = np.fmax.reduce(self.labels, initial=0), np.fmin.reduce(self.labels, initial=1)
        return np.asarray(highest > lowest)


def gather(settings: ContentSettings, training: TrainingSet) -> Examples:
    if settings.space == "sbert" and not training.encoder.encode([]).shape[1]:
        raise InputError("The space sbert needs a sentence encoder, not none. Give one, or use tfidf or lsa.")
    if settings.method == "knn-manual":
        return _references(settings.references, training)
    owners = np.repeat(np.arange(len(training.documents)), [len(document) for document in training.documents])
    labels = span_labels(training) if settings.method == "knn-annotation" else shares(training)[owners]
    rows = np.flatnonzero(~np.isnan(labels).all(axis=1))
    return Examples(Sample.of(training.documents), labels, owners).take(rows).merged(owners[rows])


def shares(training: TrainingSet) -> Floats:
    """The scores, from 0 at the bottom of each scale to 1 at the top."""
    scaled: Floats = (training.scores - [t.scale.min for t in training.topics]) / [
        t.scale.width for t in training.topics
    ]
    return scaled


def span_labels(training: TrainingSet) -> Floats:
    """Sentences x topics: 1 where a span overlaps, else 0, and NaN throughout an essay that was not marked."""
    if all(essay.spans is None for essay in training.essays):
        raise InputError(
            "knn-annotation learns from spans, and no essay has any. Add a `spans` column, or use knn-mil."
        )
    return np.concatenate(
        [
            marked_sentences(document, essay.spans or (), training.topics) * (np.nan if essay.spans is None else 1.0)
            for essay, document in zip(training.essays, training.documents, strict=True)
        ]
    )


def _references(kind: str, training: TrainingSet) -> Examples:
    if len(training.topics) < 2:
        raise InputError(
            "knn-manual takes the other topics' references as counter-examples, and the rubric has only one topic. "
            "Add a topic, or use another content method."
        )
    found = [(n, reference) for n, topic in enumerate(training.topics) for reference in _chosen(topic, kind)]
    place = {essay.id: n for n, essay in enumerate(training.essays)}
    return Examples(
        Sample.read([reference.text for _, reference in found], training.encoder),
        np.eye(len(training.topics))[[n for n, _ in found]],
        np.array([place.get(reference.essay or "", NO_ESSAY) for _, reference in found], dtype=np.int64),
    ).merged(np.zeros(len(found), dtype=np.int64))


def _chosen(topic: Topic, kind: str) -> list[Reference]:
    every = (Reference(text=topic.description), *topic.references)
    return [one for one in every if kind in ("combined", "rubric" if one.essay is None else "student")]
