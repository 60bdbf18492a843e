"""The last stage: each topic goes to its own scorer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from rubricate.errors import Problem, ignore
from rubricate.grading.trust import measure_agreement, teaches
from rubricate.model.learning import TopicFit, learn, notes_on, why_unscored
from rubricate.model.leeway import leeway
from rubricate.model.overruling import without_overruled_claims
from rubricate.numeric import Bools
from rubricate.numeric.calibration import ConfidenceModel
from rubricate.result import UNSURE, Agreement, Verdict
from rubricate.runtime import silent
from rubricate.scoring import ClaimFindings, Config, Corpus, Prediction, Scorer, TopicPrediction


@dataclass(frozen=True)
class Route:
    """The scorer has a column for each of `columns`, and answers for those among them that are in `topics`."""

    scorer: Scorer
    columns: tuple[str, ...]
    topics: tuple[str, ...]
    screened: bool
    proofread: bool = False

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
            for id, own in topics.items():
                at = self.columns.index(id)
                score, expected, reasons = float(part.score[at]), float(part.expected[at]), part.reasons[at : at + 1]
                found[n][id] = TopicPrediction(score, expected, strength[:, at], evidence[:, at], dict(*reasons), own)
        return found

    def _versions(self, corpus: Corpus) -> Iterator[tuple[int, Bools, dict[str, ClaimFindings]]]:
        """Topics that bar the same sentences share one version of an essay. Nearly always that is all of them."""
        for n in range(len(corpus.documents)):
            claims = corpus.findings[n] if self.screened and corpus.findings else {}
            groups: dict[tuple[int, ...], dict[str, ClaimFindings]] = {}
            for id in self.topics:
                own = claims.get(id, ClaimFindings())
                groups.setdefault((*own.wrong, *own.unasserted), {})[id] = own
            for barred, topics in groups.items():
                dropped = corpus.hidden(n, self.screened, self.proofread)
                dropped[list(barred)] = True
                yield n, dropped, topics


@dataclass(frozen=True)
class Scoring:
    """`provisional` names the topics that are scored without the teacher's scores. `agreement` is cross-validated."""

    routes: tuple[Route, ...] = ()
    provisional: tuple[str, ...] = ()
    agreement: Mapping[str, Agreement] = field(default_factory=dict)
    confidence: Mapping[str, ConfidenceModel] = field(default_factory=dict)
    unscored: Mapping[str, str] = field(default_factory=dict)  # the topics that have no route, and why

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self, Corpus]:
        """It leaves the rubric with every topic's kind set, as it was learned."""
        corpus = without_overruled_claims(corpus)
        fits = learn(corpus, config)
        for essay, void in zip(corpus.essays, corpus.void, strict=False):
            if fits and void.all():
                cause = f"Not learning from essay {essay.id}. None of it counts, and assessing it will say why."
                corpus.notify(Problem("not_learned", cause, facts={"essay": essay.id}))
        routes = _routes(fits)
        if any(essay.suggested for essay in corpus.essays):
            routes = _within_leeway(routes, {fit.topic.id for fit in fits if not fit.provisional}, corpus, config)
        switched = {fit.topic.id: fit.topic for fit in fits if fit.switched}
        topics = tuple(switched.get(topic.id, topic) for topic in corpus.rubric.topics)
        corpus = replace(corpus, rubric=corpus.rubric.model_copy(update={"topics": topics}).pinned())
        if config.scores_only:
            return cls(routes), corpus
        corpus = replace(corpus, held_out={fit.topic.id: fit.held_out for fit in fits if fit.scorer})
        for problem in notes_on(fits, bool(corpus.essays)):
            corpus.notify(problem)
        return cls(
            routes,
            tuple(fit.topic.id for fit in fits if fit.provisional),
            {fit.topic.id: _agreement(fit) for fit in fits},
            {fit.topic.id: _confidence(fit) for fit in fits if fit.scorer},
            {fit.topic.id: why_unscored(fit) for fit in fits if not fit.scorer},
        ), corpus

    def apply(self, corpus: Corpus) -> Corpus:
        corpus = without_overruled_claims(corpus)
        found: list[dict[str, TopicPrediction]] = [{} for _ in corpus.documents]
        for route in self.routes:
            for whole, part in zip(found, route.predict(corpus), strict=True):
                whole |= part
        for id, model in self.confidence.items():
            chances = model.confidence(*np.array([(own[id].score, own[id].expected) for own in found]).T)
            for own, chance in zip(found, chances.tolist(), strict=True):
                own[id] = own[id]._replace(confidence=min(chance, 0.5) if own[id].findings.caveat == UNSURE else chance)
        return replace(corpus, predictions=found)

    def route(self, topic: str) -> Route | None:
        return next((route for route in self.routes if topic in route.topics), None)


def _routes(fits: Sequence[TopicFit]) -> tuple[Route, ...]:
    return tuple(
        Route(
            scorer,
            fit.columns,
            tuple(f.topic.id for f in fits if f.scorer is scorer),
            fit.method.screened,
            fit.method.proofread,
        )
        for fit in {id(own.scorer): own for own in fits}.values()
        if (scorer := fit.scorer)
    )


def _within_leeway(routes: Sequence[Route], taught: set[str], corpus: Corpus, config: Config) -> tuple[Route, ...]:
    """The class's mean moves from where it lay without scores only as far as the teacher's corrections warrant."""
    unscored = [replace(essay, scores={}, spans=None) for essay in corpus.essays]
    untaught = learn(replace(corpus, essays=unscored, progress=silent, notify=ignore), config)
    before, after = (Scoring(tuple(own)).apply(corpus).predictions for own in (_routes(untaught), routes))
    held = []
    for route in routes:
        scorer = route.scorer
        for id in taught.intersection(route.topics, before[0]):
            least, most = leeway(corpus.essays, id, np.array([own[id].score for own in before]))
            scorer = scorer.held(route.columns.index(id), np.array([own[id].expected for own in after]), least, most)
        held.append(replace(route, scorer=scorer))
    return tuple(held)


def _agreement(fit: TopicFit) -> Agreement:
    if not (fit.scorer or fit.method.scored_only):
        return Agreement(0, None, None, Verdict.NO_SCORES.value, f"{why_unscored(fit)} Score it yourself.")
    fallback = f"Its scores rest on {fit.method.basis}, and are provisional." if fit.scorer else why_unscored(fit)
    found = measure_agreement(fit.scores, fit.held_out[0], fit.topic.scale, fallback)
    switch = f"It is scored as {fit.topic.nature.label}, which agrees better with you. " * fit.switched
    return replace(found, advice=switch + found.advice)


def _confidence(fit: TopicFit) -> ConfidenceModel:
    scores = fit.scores if teaches(fit.scores) else np.full_like(fit.scores, np.nan)
    return ConfidenceModel.fit(fit.topic.scale, fit.held_out[1], scores)
