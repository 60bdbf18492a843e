"""The last stage: each topic goes to its own scorer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self

import numpy as np

from rubricate.errors import Problem
from rubricate.grading.trust import measure_agreement, teaches
from rubricate.methods import find_method
from rubricate.numeric import Bools, Floats, Ints
from rubricate.numeric.calibration import ConfidenceModel
from rubricate.result import Agreement
from rubricate.scoring import Config, Corpus, Fit, Method, Prediction, Scorer, TopicPrediction, TrainingSet
from rubricate.text.document import Document

FOLDS = 5
WORDING = "the rubric's wording"


@dataclass(frozen=True)
class Route:
    """The scorer has a column for each of `columns`, and answers for those among them that are in `topics`."""

    scorer: Scorer
    columns: tuple[str, ...]
    topics: tuple[str, ...]
    screened: bool

    def predict(self, corpus: Corpus) -> list[dict[str, TopicPrediction]]:
        """As if the sentences that earn nothing for a topic had never been written."""
        versions, scales = list(self._versions(corpus)), corpus.rubric.scales
        left = [corpus.documents[n].without(dropped) for n, dropped, _ in versions if not dropped.all()]
        predictions = iter(self.scorer.predict(left, corpus.encoder) if left else ())
        lowest = np.array([scales[id].min for id in self.columns])
        found: list[dict[str, TopicPrediction]] = [{} for _ in corpus.documents]
        for n, dropped, topics in versions:
            part = Prediction(lowest, lowest) if dropped.all() else next(predictions)
            strength = np.zeros((len(dropped), len(self.columns)))
            evidence = np.zeros(strength.shape, dtype=bool)
            if part.strength is not None and part.evidence is not None:
                strength[~dropped], evidence[~dropped] = part.strength, part.evidence
            for id, wrong in topics.items():
                at = self.columns.index(id)
                score, expected, reasons = float(part.score[at]), float(part.expected[at]), part.reasons[at : at + 1]
                found[n][id] = TopicPrediction(score, expected, strength[:, at], evidence[:, at], dict(*reasons), wrong)
        return found

    def _versions(self, corpus: Corpus) -> Iterator[tuple[int, Bools, dict[str, Mapping[int, str]]]]:
        """Topics that bar the same sentences share one version of an essay. Nearly always that is all of them."""
        for n, document in enumerate(corpus.documents):
            claims = corpus.wrong_claims[n] if self.screened and corpus.wrong_claims else {}
            groups: dict[tuple[int, ...], dict[str, Mapping[int, str]]] = {}
            for id in self.topics:
                own = claims.get(id, {})
                groups.setdefault(tuple(own), {})[id] = own
            for wrong, topics in groups.items():
                dropped = corpus.void[n].copy() if self.screened else np.zeros(len(document), dtype=bool)
                dropped[list(wrong)] = True
                yield n, dropped, topics


@dataclass(frozen=True)
class Scoring:
    """`provisional` names the topics that are scored without the teacher's scores. `agreement` is cross-validated."""

    routes: tuple[Route, ...] = ()
    provisional: tuple[str, ...] = ()
    agreement: Mapping[str, Agreement] = field(default_factory=dict)
    confidence: Mapping[str, ConfidenceModel] = field(default_factory=dict)

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self, Corpus]:
        methods = [method for method in config.methods if corpus.rubric.kinds.get(method.kind)]
        for essay, void in zip(corpus.essays, corpus.void, strict=False):
            if methods and void.all():
                cause = f"Not learning from essay {essay.id}. None of it counts, and assessing it will say why."
                corpus.notify(Problem("not_learned", cause, facts={"essay": essay.id}))
        parts = [_learn(corpus, method, measured=not config.scores_only) for method in methods]
        return cls(
            tuple(route for part in parts for route in part.routes),
            tuple(id for part in parts for id in part.provisional),
            {id: own for part in parts for id, own in part.agreement.items()},
            {id: own for part in parts for id, own in part.confidence.items()},
        ), corpus

    def apply(self, corpus: Corpus) -> Corpus:
        found: list[dict[str, TopicPrediction]] = [{} for _ in corpus.documents]
        for route in self.routes:
            for whole, part in zip(found, route.predict(corpus), strict=True):
                whole |= part
        for id, model in self.confidence.items():
            chances = model.confidence(*np.array([(own[id].score, own[id].expected) for own in found]).T)
            for own, chance in zip(found, chances.tolist(), strict=True):
                own[id] = own[id]._replace(confidence=chance)
        return replace(corpus, predictions=found)

    def route(self, topic: str) -> Route | None:
        return next((route for route in self.routes if topic in route.topics), None)


def training_set(corpus: Corpus, method: Method, measured: bool = False) -> TrainingSet:
    """What a method is given. A topic whose scores are all the same counts as not scored."""
    topics = corpus.rubric.kinds[method.kind]
    scores, documents = corpus.score_table(topics), corpus.documents
    usable = np.asarray(~np.isnan(scores).all(axis=1) | (not method.scored_only))
    if method.screened:
        documents = [document.without(void) for document, void in zip(documents, corpus.void, strict=True)]
        usable &= np.array([len(document) > 0 for document in documents], dtype=bool)
    essays, documents, scores = list(compress(corpus.essays, usable)), list(compress(documents, usable)), scores[usable]
    return TrainingSet(
        *(corpus.rubric, corpus.encoder, essays, documents, corpus.progress, corpus.notify),
        topics=topics,
        scores=np.where([teaches(column) for column in scores.T], scores, np.nan),
        folds=_folds(documents, scores),
        measured=measured,
    )


def _learn(corpus: Corpus, method: Method, measured: bool) -> Scoring:
    """The routes for one kind of topic. What the method cannot learn goes to the default, on the rubric's wording."""
    training = training_set(corpus, method, measured)
    topics, unscored = training.topics, training.unscored
    nothing = Fit(None, training.nothing_held_out(), taught=False)
    scorer, held_out, learned = nothing if method.scored_only and unscored.all() else method(training)
    ids, taught = tuple(topic.id for topic in topics), np.broadcast_to(learned, len(topics))
    routes = [Route(scorer, ids, tuple(compress(ids, taught)), method.screened)] if scorer else []
    if not taught.all() and not (default := find_method(method.kind)).scored_only:
        unmarked = [replace(essay, spans=None) for essay in training.essays]
        wording = default(replace(training, essays=unmarked, scores=np.full_like(training.scores, np.nan))).scorer
        assert wording
        routes.append(Route(wording, ids, tuple(compress(ids, ~taught)), method.screened))
        if measured and not unscored[~taught].all():
            worded = wording.predict(training.documents, training.encoder)
            held_out = np.where(taught, held_out, [[own.score for own in worded], [own.expected for own in worded]])
    if not measured:
        return Scoring(tuple(routes))

    basis = f"the {method.learns_from}" if method.learns_from else WORDING
    for problem in _notes(training, method, taught, basis if routes else "", bool(corpus.essays)):
        corpus.notify(problem)
    fallback = f"Its scores rest on {basis}, and are provisional." if routes else "It shows the structure alone."
    given, columns = training.score_table(topics), list(enumerate(topics))
    return Scoring(
        tuple(routes),
        tuple(compress(ids, unscored | ~taught)) if routes else (),
        {t.id: measure_agreement(given[:, n], held_out[0, :, n], t.scale, fallback) for n, t in columns},
        {t.id: ConfidenceModel.fit(t.scale, held_out[1, :, n], training.scores[:, n]) for n, t in columns if routes},
    )


def _notes(training: TrainingSet, method: Method, taught: Bools, basis: str, any_essays: bool) -> Iterator[Problem]:
    topics = training.topics
    if any_essays and (ids := [topic.id for topic in compress(topics, training.unscored)]):
        outcome = f"falling back on {basis}" if basis else "the structure will be shown without a score"
        cause = f"No scores, or all the same, for {', '.join(ids)}: {outcome}."
        yield Problem("no_scores", cause, facts={"topics": ids})
    if method.learns_from and (ids := [topic.id for topic in compress(topics, ~taught)]):
        cause = f"Too few {method.learns_from} to learn from for {', '.join(ids)}: falling back on {WORDING}."
        yield Problem("too_little_material", cause, facts={"topics": ids})
    if any_essays and method.holds:
        yield Problem(
            "exposure", f"This model holds {method.holds}.", "Share its file only as you would share the essays."
        )


def _folds(documents: Sequence[Document], scores: Floats) -> Ints:
    """Deal the essays out in order of score, so that the folds are alike. Copies of one essay stay together."""
    order = np.lexsort((np.nansum(scores, axis=1), np.isnan(scores).sum(axis=1)))
    place: dict[frozenset[tuple[str, ...]], int] = {}
    folds = np.zeros(len(documents), dtype=np.int64)
    for n in order:
        folds[n] = place.setdefault(frozenset(documents[n].words), len(place)) % FOLDS
    return folds
