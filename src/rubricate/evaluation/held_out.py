"""What a method learns from one split's training side, and what it then makes of the essays that were held out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rubricate.evaluation.figures import Predictions
from rubricate.evaluation.splits import Split
from rubricate.evaluation.tampering import tampered
from rubricate.kinds import Nature
from rubricate.model.routing import Scoring
from rubricate.model.stages import SettingAside, Stage, fit_stages, run_stages
from rubricate.numeric import Ints
from rubricate.numeric.calibration import Rounding
from rubricate.rubric import Rubric, Topic
from rubricate.runtime import silent
from rubricate.scoring import ClaimFindings, Config, Corpus, Method, TopicPrediction
from rubricate.text.document import read_documents


@dataclass(frozen=True)
class SplitModel:
    """`topics` are those of the method's kind. In `rubric`, the scores may have given some of them another."""

    method: Method
    topics: tuple[Topic, ...]
    stages: tuple[Stage, ...]
    rubric: Rubric

    @classmethod
    def fit(cls, corpus: Corpus, method: Method, split: Split) -> Self:
        learned = fit_stages(training_side(corpus, split), Config([method], scores_only=True))
        return cls(method, corpus.rubric.kinds[method.kind], *learned)

    @property
    def switched(self) -> dict[str, Nature]:
        natures = {topic.id: topic.nature for topic in self.rubric.criteria}
        return {topic.id: natures[topic.id] for topic in self.topics if natures[topic.id].kind != topic.nature.kind}

    @property
    def borrowed(self) -> set[str]:
        """The topics that another method scores: they were switched, or this one had nothing to learn from."""
        routes = (route for stage in self.stages if isinstance(stage, Scoring) for route in stage.routes)
        return {id for route in routes if not isinstance(route.scorer, self.method.scorer) for id in route.topics}

    def predict(self, corpus: Corpus, rows: Ints) -> Predictions:
        """NaN where a topic gets no score."""
        return self._predict(corpus.take(rows.tolist()), rows)

    def without_borrowed(self, found: Predictions) -> Predictions:
        blank = np.where([topic.id in self.borrowed for topic in self.topics], np.nan, 0)
        strength = None if found.strength is None else found.strength + blank
        return Predictions(found.essays, found.score + blank, found.expected + blank, strength)

    def predict_tampered(self, corpus: Corpus, rows: Ints) -> dict[str, Predictions]:
        """By trick, for the essays that it changes."""
        language, copies, found = corpus.rubric.language, dict[str, dict[int, str]](), {}
        for n, document in zip(rows.tolist(), SettingAside().apply(corpus.take(rows.tolist())).documents, strict=True):
            for trick, text in tampered(document, language).items():
                copies.setdefault(trick, {})[n] = text
        for trick, texts in copies.items():
            essays = [replace(corpus.essays[n], text=text) for n, text in texts.items()]
            documents = read_documents(list(texts.values()), language, corpus.encoder)
            found[trick] = self._predict(replace(corpus, essays=essays, documents=documents), np.array(list(texts)))
        return found

    def _predict(self, tested: Corpus, essays: Ints) -> Predictions:
        found = run_stages(self.stages, replace(tested, rubric=self.rubric)).predictions
        blanks = (np.full(len(document), np.nan) for document in tested.documents)
        nothing = (TopicPrediction(np.nan, np.nan, blank, np.isfinite(blank), {}, ClaimFindings()) for blank in blanks)
        rows = [[own.get(topic.id, blank) for topic in self.topics] for own, blank in zip(found, nothing, strict=True)]
        score, expected = np.array([[(cell.score, cell.expected) for cell in row] for row in rows]).transpose(2, 0, 1)
        return Predictions(essays, score, expected, np.hstack([[cell.strength for cell in row] for row in rows]).T)


@dataclass(frozen=True)
class HeldOut:
    """`given` is what a trained model would give, and `own` is what the method does with no other's help."""

    given: Predictions
    own: Predictions
    switched: Mapping[str, Nature]
    tampered: Mapping[str, Predictions]

    @classmethod
    def of(cls, corpus: Corpus, method: Method, tampered: int, split: Split) -> Self:
        """Tricks are played on as many as `tampered` of the test essays."""
        model = SplitModel.fit(corpus, method, split)
        given, chosen = model.predict(corpus, split.test), np.random.default_rng(split.test).permutation(split.test)
        own = predict_alone(corpus, method, split) if model.switched else model.without_borrowed(given)
        return cls(given, own, model.switched, model.predict_tampered(corpus, chosen[:tampered]))


def predict_held_out(corpus: Corpus, method: Method, split: Split) -> Predictions:
    """As a trained model would."""
    return SplitModel.fit(corpus, method, split).predict(corpus, split.test)


def predict_alone(corpus: Corpus, method: Method, split: Split) -> Predictions:
    """No topic changes its kind, and one that the method cannot learn gets NaN."""
    model = SplitModel.fit(corpus, replace(method, rivals=()), split)
    return model.without_borrowed(model.predict(corpus, split.test))


def predict_by_length(corpus: Corpus, topics: tuple[Topic, ...], lengths: Ints, split: Split) -> Predictions:
    """A straight line in the logarithm of the word count, stretched before rounding as the models' estimates are."""
    sizes, found = np.log1p(lengths), np.full((2, len(split.test), len(topics)), np.nan)
    for n, (topic, scores) in enumerate(zip(topics, corpus.score_table(topics).T, strict=True)):
        if len(np.unique(sizes[rows := split.train[~np.isnan(scores[split.train])]])) > 1:
            line = np.polynomial.Polynomial.fit(sizes[rows], scores[rows], 1)
            expected = np.clip(line(sizes[split.test]), topic.scale.min, topic.scale.max)
            found[:, :, n] = Rounding.fit(topic.scale, line(sizes[rows]), scores[rows]).score(expected), expected
    return Predictions(split.test, found[0], found[1])


def training_side(corpus: Corpus, split: Split) -> Corpus:
    """Nothing of another essay reaches the learning, not even a reference sentence that was taken from it."""
    training = corpus.take(split.train.tolist())
    hidden = {essay.id for essay in corpus.essays} - {essay.id for essay in training.essays}
    hidden |= {corpus.essays[n].id for n in split.test}
    return replace(training, rubric=corpus.rubric.without_references(lambda own: own.essay in hidden), progress=silent)
