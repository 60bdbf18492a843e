"""A skill's score is a sum of named measures, so its reasons are exact."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import median
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from rubricate.encoders.encoder import Encoder
from rubricate.kinds import CONTENT, SKILL
from rubricate.methods import DEFAULT
from rubricate.numeric import Floats
from rubricate.numeric.calibration import Rounding
from rubricate.organization.coherence.terms import Coded, Tuning, Vocabulary
from rubricate.scale import Scale
from rubricate.scoring import Fit, Method, Prediction, Scorer, TrainingSet
from rubricate.skills import disorder
from rubricate.skills.disorder import Disorder
from rubricate.skills.learning import SkillFeatures, learn
from rubricate.skills.measures import MEASURES, Gauge, measures_of
from rubricate.skills.norms import Norms
from rubricate.skills.passages import sentence_logits, strengths
from rubricate.skills.priors import measurable, own_reasons, prior_weights
from rubricate.skills.prose import Prose
from rubricate.text.document import Document
from rubricate.text.spool import each_once
from rubricate.text.words import length_in_words

# With no scores: where a typical class's mean lies on the scale, and its spread, which is at least part of a step.
CENTRE, SPREAD, LEAST_SPREAD = 0.62, 0.15, 0.7
STANDING = 0.6  # how much of a class's own distance from the typical moves it on the scale
TRUST = 0.6  # the correlation that the prior is taken to have with a teacher
PRIOR_ESSAYS = 10  # what the usual spread is worth beside the teacher's
MOST_STRETCH = 2.5
# Too little text shows no skill, however few slips it has. That is a share of the class's middle essay, or a few words.
TOO_SHORT, FEWEST_WORDS, COST_OF_NOTHING = 0.2, 8, 4
BLOCK = 2000  # essays whose terms are weighed at a time
WRITING, WORDING = "writing", "wording"  # the reasons for other skills' measures, and for learned words and meanings


@dataclass(frozen=True)
class Skill:
    """One topic. `reasons` names the reason of each measure, and `usual` is each part's mean in training."""

    aspects: tuple[str, ...]
    reasons: tuple[str, ...]
    weights: Floats
    costs: Floats
    usual: Floats
    rounding: Rounding

    def parts(self, features: SkillFeatures, blame: Floats) -> Floats:
        """Essays x (each measure, the wording, and each fault that has a set cost)."""
        count, terms = len(self.reasons), features.dense()
        terms *= self.weights[: terms.shape[1]]
        wording = terms[:, 1 + 2 * count :].sum(axis=1) + features.terms @ self.weights[terms.shape[1] :]
        return np.column_stack(
            [terms[:, 1 : 1 + count] + terms[:, 1 + count : 1 + 2 * count], wording, -blame * self.costs]
        )


@dataclass(frozen=True)
class SkillScorer(Scorer):
    language: str
    gauge: Gauge
    norms: Norms
    tuning: Tuning
    vocabularies: tuple[Vocabulary, ...]  # of words and of pairs; none without scores
    disorder: Disorder | None
    fewest_words: float
    skills: tuple[Skill, ...]
    passages: int = 2

    @classmethod
    def fit(cls, training: TrainingSet) -> Fit:
        language, documents, gauge, tuning = training.rubric.language, training.documents, Gauge(), Tuning()
        asked = [topic.nature.aspects for topic in training.topics]
        aspects = [tuple(aspect for aspect in own if measurable(aspect, language)) for own in asked]
        taught = np.array([bool(own) or not wanted for own, wanted in zip(aspects, asked, strict=True)])
        training.progress("Learning skills", 0, 3)
        norms, measures = _standardized([measures_of(own, language, gauge) for own in documents])
        coded = each_once(lambda own: Coded.of(Prose.of(own, language).document, tuning), documents)
        scores = np.where(taught, training.scores, np.nan)
        scored = np.flatnonzero(~np.isnan(scores).all(axis=1)).tolist()
        parts = ((coded[n].words for n in scored), (coded[n].pairs for n in scored))
        vocabularies = tuple(map(Vocabulary.fit, parts)) if scored else ()
        training.progress("Learning skills", 1, 3)
        costs = np.array(list(map(disorder.costs_of, aspects))).T
        blame: Floats
        judge, blame = None, np.zeros((len(documents), len(costs)))
        if costs.any() and len(documents) >= disorder.FEWEST_ESSAYS:
            judge, blame = Disorder.fit(documents, coded)
        lengths = [_length(document) for document in documents]
        fewest = max(TOO_SHORT * median(lengths), min(FEWEST_WORDS, median(lengths) / 2)) if lengths else FEWEST_WORDS
        blame = np.column_stack([blame, _brevity(lengths, fewest)])
        costs = np.vstack([costs, np.full(len(aspects), COST_OF_NOTHING)])
        training.progress("Learning skills", 2, 3)
        features = _features(documents, measures, coded, vocabularies)

        # In standard deviations of the teacher's scores, from the centre of each scale.
        centre, spread = np.array([_place(t.scale, own) for t, own in zip(training.topics, scores.T, strict=True)]).T
        prior = np.column_stack([norms.to_unit_spread(prior_weights(own)) for own in aspects])
        weights = np.zeros((features.dense().shape[1] + features.terms.shape[1], len(aspects)))
        weights[0], weights[1 : 1 + len(prior)] = STANDING * norms.standing @ prior, TRUST * prior
        weights[0] += blame.sum(axis=0) / max(len(blame), 1) @ costs
        estimates = weights[0] + features.measures @ (TRUST * prior) - blame @ costs
        if len(scored):
            residuals = (scores - centre) / spread - estimates
            learned, held_out = learn(features, prior.mean(axis=1), residuals, training.folds)
            weights, estimates = weights + learned, estimates + held_out
        expected, skills = centre + spread * estimates, []
        held_out = training.nothing_held_out()
        for n, topic in enumerate(training.topics):
            own = own_reasons(aspects[n])
            reasons = tuple(measure.reason if measure.reason in own else WRITING for measure in MEASURES.values())
            skill = partial(Skill, aspects[n], reasons, spread[n] * weights[:, n], spread[n] * costs[:, n])
            usual = skill(np.empty(0), Rounding(topic.scale)).parts(features, blame).sum(axis=0) / max(len(blame), 1)
            variance = (estimates[:, n].var() * len(blame) + PRIOR_ESSAYS * TRUST**2) if len(blame) else 0
            stretch = (variance / (len(blame) + PRIOR_ESSAYS)) ** -0.5 if variance else 1 / TRUST
            mean = centre[n] + spread[n] * weights[0, n] + usual.sum()
            skills.append(
                skill(usual, rounding := Rounding(topic.scale, float(mean), float(np.clip(stretch, 1, MOST_STRETCH))))
            )
            held_out[:, :, n] = (
                rounding.score(expected[:, n]),
                np.clip(expected[:, n], topic.scale.min, topic.scale.max),
            )
        training.progress("Learning skills", 3, 3)
        return Fit(cls(language, gauge, norms, tuning, vocabularies, judge, fewest, tuple(skills)), held_out, taught)

    def predict(self, documents: Sequence[Document], encoder: Encoder) -> list[Prediction]:
        proses = [Prose.of(document, self.language) for document in documents]
        coded = [Coded.of(prose.document, self.tuning) for prose in proses]
        measures = self.norms.standardize([measures_of(own, self.language, self.gauge) for own in documents])
        features = _features(documents, measures, coded, self.vocabularies)
        blame = self.disorder.of(documents, coded) if self.disorder else np.zeros((len(documents), 2))
        blame = np.column_stack([blame, _brevity(list(map(_length, documents)), self.fewest_words)])
        parts = [skill.parts(features, blame) - skill.usual for skill in self.skills]
        return [self._prediction(prose, [own[n] for own in parts]) for n, prose in enumerate(proses)]

    def held(self, column: int, expected: Floats, least: float, most: float) -> Self:
        skills = list(self.skills)
        skills[column] = replace(skills[column], rounding=skills[column].rounding.held(expected, least, most))
        return replace(self, skills=tuple(skills))

    def _prediction(self, prose: Prose, parts: Sequence[Floats]) -> Prediction:
        logits, columns, reasons = sentence_logits(prose, self.gauge), [], []
        for skill, own in zip(self.skills, parts, strict=True):
            scale, points = skill.rounding.scale, dict[str, float]()
            for reason, value in zip((*skill.reasons, WORDING, *disorder.REASONS, "length"), own.tolist(), strict=True):
                points[reason] = points.get(reason, 0) + value
            reasons.append(points)
            estimate = np.array([skill.rounding.mean + own.sum()])
            columns.append((skill.rounding.score(estimate)[0], np.clip(estimate[0], scale.min, scale.max), scale.min))
        score, expected, lowest = np.array(columns).T
        strength = np.column_stack([strengths(logits, skill.aspects) for skill in self.skills])
        ranks = np.argsort(np.argsort(-strength, axis=0, kind="stable"), axis=0)
        evidence = ((ranks == 0) | ((ranks < self.passages) & (strength > 0.5))) & (score > lowest)
        return Prediction(score, expected, strength, evidence, reasons)


def _standardized(measured: Sequence[Mapping[str, float]]) -> tuple[Norms, Floats]:
    norms = Norms.fit(measured)
    return norms, norms.standardize(measured)


def _length(document: Document) -> int:
    return sum(map(length_in_words, document.words))


def _brevity(lengths: Sequence[int], fewest: float) -> Floats:
    """From 0 for enough words to 1 for none."""
    return np.array([max(1 - length / max(fewest, 1), 0) for length in lengths])


def _features(
    documents: Sequence[Document], measures: Floats, coded: Sequence[Coded], vocabularies: Sequence[Vocabulary]
) -> SkillFeatures:
    if not vocabularies:
        return SkillFeatures(measures, np.empty((len(documents), 0)), csr_array((len(documents), 0)))
    words, pairs = vocabularies

    def weighed(block: Sequence[Coded]) -> csr_array:
        parts = [words.tfidf([own.words for own in block]), pairs.tfidf([own.pairs for own in block])]
        return hstack(parts, format="csr")

    terms = vstack([weighed(coded[start : start + BLOCK]) for start in range(0, len(coded), BLOCK)], format="csr")
    meanings = np.empty((len(documents), documents[0].vectors.shape[1]))
    for row, document in zip(meanings, documents, strict=True):
        row[:] = document.vectors.mean(axis=0, dtype=float)
    return SkillFeatures(measures, meanings, terms)


def _place(scale: Scale, scores: Floats) -> tuple[float, float]:
    """The centre that the prior starts from, and the spread: the usual one at first, and then the teacher's."""
    step = scale.width / (len(scale.levels) - 1) if len(scale.levels) > 2 else 0
    usual, known = max(SPREAD * scale.width, LEAST_SPREAD * step), scores[~np.isnan(scores)]
    squares = known.var() * len(known) if len(known) else 0
    return scale.min + CENTRE * scale.width, float(
        np.sqrt((squares + PRIOR_ESSAYS * usual**2) / (max(len(known) - 1, 0) + PRIOR_ESSAYS))
    )


METHODS = {
    DEFAULT: Method(
        SKILL, SkillScorer, SkillScorer.fit, proofread=True, rivals=(CONTENT,), prior="what is usual in school writing"
    )
}
