"""What every method takes and gives, whichever kind of topic it scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple, Protocol, Self

import numpy as np

from rubricate.encoders.encoder import NONE, Encoder
from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import Essay, LabelledSpan
from rubricate.kinds import Kind
from rubricate.methods import find_method
from rubricate.numeric import Bools, Floats, Ints
from rubricate.result import Neighbour
from rubricate.rubric import Rubric, Topic
from rubricate.runtime import Progress, silent
from rubricate.text.document import Document, Structure

WORDING = "the rubric's wording"


@dataclass(frozen=True, slots=True)
class Prediction:
    """For one essay, with a column for each topic. `reasons` are the points that each aspect added or took away."""

    score: Floats
    expected: Floats
    strength: Floats | None = None  # a row per sentence
    evidence: Bools | None = None  # a row per sentence
    reasons: Sequence[Mapping[str, float]] = ()


class ClaimFindings(NamedTuple):
    """What checking one essay against one topic's claim found. Neither kind of sentence earns the topic anything."""

    wrong: Mapping[int, str] = {}  # by sentence: the misconception, or "" where it contradicts the claim
    unasserted: tuple[int, ...] = ()
    caveat: str | None = None


class TopicPrediction(NamedTuple):
    """One column of a Prediction. `strength` and `evidence` run in step with all the essay's sentences."""

    score: float
    expected: float
    strength: Floats
    evidence: Bools
    reasons: Mapping[str, float]
    findings: ClaimFindings
    confidence: float | None = None


@dataclass(frozen=True)
class Corpus:
    """Essays on their way through the stages, each of which adds what it finds. The sequences run in step."""

    rubric: Rubric
    encoder: Encoder
    essays: Sequence[Essay]
    documents: Sequence[Document]
    progress: Progress = silent
    notify: Notify = warn
    void: Sequence[Bools] = ()  # the sentences that earn nothing
    padding: Sequence[Bools] = ()
    findings: Sequence[Mapping[str, ClaimFindings]] = ()  # by topic
    predictions: Sequence[Mapping[str, TopicPrediction]] = ()
    held_out: Mapping[str, Floats] = field(default_factory=dict)  # from training, by topic: (score, expected) x essays

    def take(self, rows: Sequence[int]) -> Self:
        """Some of the essays, as they were before screening."""
        essays, documents = [self.essays[n] for n in rows], [self.documents[n] for n in rows]
        return replace(self, essays=essays, documents=documents, void=(), padding=(), findings=(), predictions=())

    def hidden(self, n: int, screened: bool, proofread: bool) -> Bools:
        """The sentences of an essay that a method with these needs does not see."""
        hidden = self.void[n].copy() if screened else np.zeros(len(self.documents[n]), dtype=bool)
        return hidden | self.padding[n] if proofread else hidden

    def score_table(self, topics: Sequence[Topic]) -> Floats:
        """Essays x topics, with NaN for "not scored"."""
        rows = [[essay.scores.get(topic.id, np.nan) for topic in topics] for essay in self.essays]
        return np.array(rows, dtype=float).reshape(len(self.essays), len(topics))


@dataclass(frozen=True, kw_only=True)
class TrainingSet(Corpus):
    """There may be no essays. Unless `measured`, nobody reads the held-out scores, and a method may skip them."""

    topics: Sequence[Topic]
    scores: Floats  # essays x topics; NaN is "not scored"
    folds: Ints
    rows: Ints = field(default_factory=lambda: np.empty(0, dtype=int))  # each essay's place in the corpus
    measured: bool = True

    @property
    def unscored(self) -> Bools:
        """The topics for which the scores teach nothing."""
        return np.asarray(np.isnan(self.scores).all(axis=0))

    def nothing_held_out(self) -> Floats:
        return np.full((2, *self.scores.shape), np.nan)


class Scorer(ABC):
    """A frozen dataclass, whose fields are what a model file keeps: all that its scores depend on.

    A field's default is its value in files that lack it, so retune a constant by passing another in `fit`.
    """

    @abstractmethod
    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        """There is at least one document, and each has a sentence."""

    def held(self, column: int, expected: Floats, least: float, most: float) -> Self:
        """Shifted, if it can be, so that essays with these expected scores get a mean score in this range."""
        return self

    def choose(self, documents: Sequence[Document], scored: Bools, count: int, encoder: Encoder) -> list[int]:
        """The documents whose scores would teach it most. `scored` is documents x topics."""
        raise InputError(Problem("cannot_choose", "This model cannot suggest essays.", "Train the default one."))

    def neighbours(self, sentence: str, topic: int, count: int, encoder: Encoder) -> list[Neighbour]:
        """The scored sentences that lie behind a strength, the nearest first."""
        fix = "Train knn-mil on essays that have scores for it."
        raise InputError(Problem("no_neighbours", "This model keeps no scored sentences for the topic.", fix))


class Labeller(Protocol):
    @classmethod
    def fit(cls, corpus: Corpus) -> Self: ...

    def label(self, documents: Sequence[Document]) -> list[Structure]:
        """Every document has at least one sentence."""


class Fit(NamedTuple):
    """`held_out` is what each essay gets when its fold is left out: (score, expected) x essays x topics."""

    scorer: Scorer | None
    held_out: Floats
    taught: Bools | bool = True  # the topics that it can score


@dataclass(frozen=True)
class Method:
    """A way to score one kind of topic, and what it needs from the stages before it."""

    kind: str
    scorer: type[Scorer]
    fit: Callable[..., Fit] = field(repr=False)  # takes a TrainingSet and, if it has `options`, the settings
    screened: bool = True  # it sees each essay without the sentences that earn nothing
    vectors: bool = True
    skims: bool = False  # estimates will do for the vectors of most sentences
    proofread: bool = False  # it reads each document's corrections, and does not see its padding
    labeller: type[Labeller] | None = None  # it reads each document's structure, as this gives it
    scored_only: bool = False  # it learns from scored essays alone, and so needs some
    optional_spans: bool = False  # it learns from marked spans too, where there are any
    falls_back: bool = False  # what it cannot learn goes to the default method, on the rubric's wording
    rivals: tuple[Kind, ...] = ()  # the kinds that may take over a topic whose kind was only inferred
    prior: str = WORDING  # what it goes by with no scores
    learns_from: str = ""  # in place of scores
    holds: str = ""  # what its file gives away of the essays
    options: tuple[str, ...] = ()

    @property
    def basis(self) -> str:
        return f"the {self.learns_from}" if self.learns_from else self.prior

    def __call__(self, training: TrainingSet) -> Fit:
        return self.fit(training)


@dataclass(frozen=True)
class Config:
    """A method for each kind of topic. With `scores_only`, no flags, labels or measures of agreement are wanted."""

    methods: Sequence[Method]
    scores_only: bool = False

    def used_by(self, rubric: Rubric) -> list[Method]:
        return [*(own for own in self.methods if own.kind in rubric.kinds), *map(find_method, self.rivals(rubric))]

    def rivals(self, rubric: Rubric) -> dict[str, list[Topic]]:
        """By kind, the topics to try as that kind too. A rubric of content alone is taken at its word."""
        found: dict[str, list[Topic]] = {}
        for method in self.methods if len(rubric.content_topics) < len(rubric.scored_topics) else ():
            for topic, kind in product(rubric.kinds.get(method.kind, ()), method.rivals):
                if not topic.given_kind:
                    found.setdefault(kind, []).append(topic.model_copy(update={"kind": kind, "aspects": ()}))
        return found

    def default_encoder(self, rubric: Rubric) -> str | None:
        """None is the usual one."""
        used = self.used_by(rubric)
        return NONE if used and not any(method.vectors for method in used) else None


def marked_sentences(document: Document, spans: Sequence[LabelledSpan], topics: Sequence[Topic]) -> Bools:
    """Sentences x topics: whether a span of the topic overlaps the sentence, however little."""
    own = [[span for span in spans if span.label == topic.id] for topic in topics]
    return np.array([[any(map(sentence.overlaps, marks)) for marks in own] for sentence in document.spans], dtype=bool)
