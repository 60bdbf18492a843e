"""The paper's methods by name, with the simplest: Avg, which gives every essay the training mean, Hp and Hs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from rubricate.methods import ORGANIZATION
from rubricate.numeric import Floats
from rubricate.organization.persing.labeller import HeuristicLabeller
from rubricate.organization.persing.neighbours import VARIANTS, AlignmentIndex
from rubricate.organization.persing.outline import LabelSequences
from rubricate.organization.persing.regression import Regression, RegressionScorer
from rubricate.organization.persing.splits import Learner, OutlineScorer, SharedSplits
from rubricate.scale import Scale
from rubricate.scoring import Method


@dataclass(frozen=True)
class AverageScorer(OutlineScorer):
    scale: Scale
    mean: float

    def estimate(self, outlines: Sequence[LabelSequences]) -> Floats:
        return np.full(len(outlines), self.mean)


class Average(Learner):
    def learn(self, shared: SharedSplits) -> tuple[AverageScorer, Floats]:
        means = [float(shared.scores[split].mean()) for split in shared.splits]
        return AverageScorer(shared.scale, means[0]), np.tile(means, (len(shared.outlines), 1))


@dataclass(frozen=True)
class AlignmentScorer(OutlineScorer):
    scale: Scale
    precedents: AlignmentIndex
    variant: str

    def estimate(self, outlines: Sequence[LabelSequences]) -> Floats:
        return self.precedents.predict(outlines)[:, VARIANTS[self.precedents.kind].index(self.variant)]


@dataclass(frozen=True)
class Nearest(Learner):
    kind: str
    variant: str

    def learn(self, shared: SharedSplits) -> tuple[AlignmentScorer, Floats]:
        shared.check_size()
        precedents, predictions = shared.neighbours(self.kind)
        column = VARIANTS[self.kind].index(self.variant)
        return AlignmentScorer(shared.scale, precedents, self.variant), predictions[..., column]


_PAPERS = partial(Method, ORGANIZATION, screened=False, vectors=False, labeller=HeuristicLabeller, scored_only=True)
_KERNELS = {"l": "linear", "s": "string", "a": "alignment"}
METHODS = {
    "avg": _PAPERS(AverageScorer, Average()),
    **{
        name: _PAPERS(AlignmentScorer, Nearest(kind, variant))
        for kind, variants in VARIANTS.items()
        for name, variant in ((kind, variants[0]), *zip(variants, variants, strict=True))
    },
    **{
        f"r{letters}": _PAPERS(RegressionScorer, Regression(tuple(map(_KERNELS.__getitem__, letters))))
        for letters in ("l", "s", "a", "ls", "la", "sa", "lsa")
    },
}
