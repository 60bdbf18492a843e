"""Where learning starts, given how much there is to learn from, and how freely each weight may move from there."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rubricate.content.pooled.features import DesignMatrix
from rubricate.numeric import Bools, Floats, Ints
from rubricate.text.document import CHECKS

HALF_EXPERIENCED_AT, HALF_A_CLASS = 10, 20  # scored essays, and essays of any kind
FIRST_SLOPE, LAST_SLOPE, HOLISTIC_SLOPE = 2.0, 0.9, -0.5
FIRST_SOFTNESS, GRADED_SOFTNESS = 0.5, 1.5
LAST_SOFTNESS, LAST_GRADED_SOFTNESS, HOLISTIC_SOFTNESS = 0.85, 0.2, 0.55
LEAST_CENTRING = 0.2
PENALTY, PENALTY_DOUBLES_AT = 0.05, 300  # it grows with the scores: a large noisy set is otherwise learned by heart
HOLISTIC_AT, HOLISM_FADES_AT = 0.25, 100  # with many scores, each topic can speak for itself
BIAS = -3.0  # the logit of a sentence of average relevance
ECHO, HALF_ECHO_AT = 0.3, 200  # sentences
ECHO_OVERLAP = 0.8  # the echo mostly repeats the relevance, which makes room for it
# What each of the CHECKS adds to a logit. Scores of short answers come to say alone what all but a clash is worth.
# Scores of essays say little about a sentence on its own, which must also make up for the others that it lacks.
FIRST_CHECKS, AFTER_ANSWERS, AFTER_ESSAYS = (-1.3, 1.0, -0.5), (0, 0, -1.0), (-1.3, 1.5, -1.0)
LONGEST_ANSWER = 4  # sentences

# All weights pay the same penalty for moving, in units of these sizes.
SIZE_OF_BIAS, SIZE_OF_RELEVANCE, SIZE_OF_OTHER_TOPICS, SIZE_OF_TRAITS = 0.6, 0.15, 0.05, 0.85
SIZE_OF_CHECK = 0.2
TELLING, MOST_TELLING = 0.2, 4


@dataclass(frozen=True)
class Hyperparameters:
    """One value for each column of targets."""

    slope: Floats  # of the logit, in the wording's relevance
    softness: Floats  # of the pooling
    centring: Floats  # how far the class's middle essay is moved to the middle of the scale
    penalty: Floats
    checks: Floats  # a row for each of the CHECKS

    @classmethod
    def of(cls, targets: Floats, graded: Floats, holism: Floats, sizes: Ints) -> Self:
        """With more scores, the wording's pull fades, and sentences add up where at first the best one decided.

        They also add up on a `graded` scale, and for a teacher whose topics move together (see `holism`).
        `sizes` are the essays', in sentences.
        """
        count = (~np.isnan(targets)).sum(axis=0)
        experience, company = count / (count + HALF_EXPERIENCED_AT), len(targets) / (len(targets) + HALF_A_CLASS)
        holistic = np.clip(holism / HOLISTIC_AT, 0, 1.2) / (1 + (count / HOLISM_FADES_AT) ** 2)
        softness = LAST_SOFTNESS + LAST_GRADED_SOFTNESS * graded + HOLISTIC_SOFTNESS * holistic
        essays = (sizes > LONGEST_ANSWER).sum() / max(len(sizes), 1)
        checks = (1 - essays) * np.array(AFTER_ANSWERS) + essays * np.array(AFTER_ESSAYS)

        def blend(first: Floats | float, last: Floats | float) -> Floats:
            return np.asarray(first + experience * (last - first), dtype=np.float32)

        return cls(
            blend(FIRST_SLOPE, LAST_SLOPE + HOLISTIC_SLOPE * holistic),
            blend(FIRST_SOFTNESS + GRADED_SOFTNESS * graded * company, softness),
            blend(company * np.maximum(graded, LEAST_CENTRING), 0),
            (PENALTY * (1 + count / PENALTY_DOUBLES_AT) * (1 + holistic)).astype(np.float32),
            np.array(list(map(blend, FIRST_CHECKS, checks))),
        )


def holism(targets: Floats) -> float:
    """The mean correlation between the topics' scores. Where it is high, raters reward the essay as a whole."""
    known = ~np.isnan(targets)
    count = np.maximum(known.sum(axis=0), 1)
    deviations = np.nan_to_num(targets - np.nansum(targets, axis=0) / count)
    standard = deviations / np.sqrt((deviations**2).sum(axis=0) / count + 1e-9)
    pairs = (known.sum(axis=1) * (known.sum(axis=1) - 1)).sum()
    return float(((standard.sum(axis=1) ** 2).sum() - (standard**2).sum()) / max(pairs, 1))


@dataclass(frozen=True)
class Prior:
    design: DesignMatrix
    presence: Floats  # of each topic in the class
    wording: Floats  # weights that give each topic's relevance, in standard deviations
    has_trait: csr_array  # essays x traits

    @classmethod
    def of(cls, design: DesignMatrix, presence: Floats) -> Self:
        owner, topics = design.bags.owner, design.relevance.shape[1]
        wording = np.eye(design.height, topics, k=-1, dtype=np.float32)
        if len(owner):
            wording += (
                ECHO * presence * len(owner) / (len(owner) + HALF_ECHO_AT) * (_echo(design) - ECHO_OVERLAP * wording)
            )
        shape = len(design.bags.sizes), len(owner)
        by_essay = csr_array((np.ones(len(owner), np.float32), (owner, np.arange(len(owner)))), shape)
        has_trait = by_essay @ design.features.words @ design.features.traits
        has_trait.data[:] = 1
        return cls(design, presence, wording, has_trait)

    def weights(self, topics: Ints, hyperparameters: Hyperparameters) -> Floats:
        weights: Floats = self.wording[:, topics] * hyperparameters.slope
        weights[0] += BIAS
        weights[-self.design.checks.shape[1] :] = self._own(topics).repeat(len(CHECKS), axis=0) * np.tile(
            hyperparameters.checks, (self.wording.shape[1], 1)
        )
        if len(self.design.bags.sizes):
            middle = np.median(self.design.pooled(weights, hyperparameters.softness), axis=0)
            weights[0] -= (
                hyperparameters.centring
                * np.where(middle < 0, self.presence[topics], 1)
                * middle
                / (1 + 2 * self.design.bags.mixing)
            )
        return weights

    def sizes(self, topics: Ints, targets: Floats) -> Floats:
        own = self._own(topics)
        parts = [
            np.full((1, len(topics)), SIZE_OF_BIAS),
            np.where(own, SIZE_OF_RELEVANCE, SIZE_OF_OTHER_TOPICS),
            np.ones((self.design.features.dense.shape[1], len(topics))),
            SIZE_OF_TRAITS * np.sqrt(1 + TELLING * np.clip(self._association(targets), 0, MOST_TELLING) ** 2),
            SIZE_OF_CHECK * own.repeat(len(CHECKS), axis=0),
        ]
        return np.vstack(parts, dtype=np.float32)

    def _own(self, topics: Ints) -> Bools:
        """Topics x columns: which topic each column learns."""
        return np.asarray(np.arange(self.wording.shape[1])[:, None] == topics)

    def _association(self, targets: Floats) -> Floats:
        """Traits x columns: a z-score for going with a high score, beyond what length explains. Few words tell."""
        known = (~np.isnan(targets)).astype(np.float32)
        count = np.maximum(known.sum(axis=0), 1)
        score, length = (
            ((values - (values * known).sum(axis=0) / count) * known).astype(np.float32)
            for values in (np.nan_to_num(targets), np.log(self.design.bags.sizes)[:, None])
        )
        score -= length * (length * score).sum(axis=0) / ((length**2).sum(axis=0) + 1e-6)
        essays, variance = self.has_trait.T @ known, (score**2).sum(axis=0) / count + 1e-6
        z: Floats = self.has_trait.T @ score / np.sqrt((essays * (1 - essays / count) + 1) * variance)
        return z


def _echo(design: DesignMatrix) -> Floats:
    """Weights that give a z-score for being like the class's most relevant sentences: the topic in their words."""
    best = np.maximum(design.relevance - 1, 0)
    contrast = best / (best.sum(axis=0) + 1e-6) - best.any(axis=0) / np.float32(len(best))
    weights = design.features.transposed_times(contrast)
    likeness = design.features.times(weights)
    rows = [
        -likeness.mean(axis=0),
        np.zeros((best.shape[1],) * 2),
        weights,
        np.zeros((design.checks.shape[1], best.shape[1])),
    ]
    echo: Floats = np.vstack(rows, dtype=np.float32) / (likeness.std(axis=0) + 1e-3)
    return echo
