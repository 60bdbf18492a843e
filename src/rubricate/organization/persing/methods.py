"""The paper's methods by name, with the simplest: Avg, which gives every essay the training mean, Hp and Hs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.numeric import Floats
from rubricate.organization.persing.neighbours import VARIANTS, AlignmentIndex
from rubricate.organization.persing.outline import LabelSequences
from rubricate.organization.persing.regression import Regression
from rubricate.organization.persing.splits import Learner, OutlineScorer, SharedSplits
from rubricate.organization.scorer import Method
from rubricate.scale import Scale


@dataclass(frozen=True)
class AverageScorer(OutlineScorer):
    scale: Scale
    mean: float

    def predict(self, outlines: Sequence[LabelSequences]) -> Floats:
        return np.full(len(outlines), self.mean)


class Average(Learner):
    def learn(self, shared: SharedSplits) -> tuple[AverageScorer, Floats]:
        means = [float(shared.lesson.scores[split].mean()) for split in shared.splits]
        return AverageScorer(shared.lesson.scale, means[0]), np.tile(means, (len(shared.outlines), 1))


@dataclass(frozen=True)
class AlignmentScorer(OutlineScorer):
    scale: Scale
    precedents: AlignmentIndex
    variant: str

    def predict(self, outlines: Sequence[LabelSequences]) -> Floats:
        return self.precedents.predict(outlines)[:, VARIANTS[self.precedents.kind].index(self.variant)]


@dataclass(frozen=True)
class Nearest(Learner):
    kind: str
    variant: str

    def learn(self, shared: SharedSplits) -> tuple[AlignmentScorer, Floats]:
        shared.check_size()
        precedents, predictions = shared.neighbours(self.kind)
        column = VARIANTS[self.kind].index(self.variant)
        return AlignmentScorer(shared.lesson.scale, precedents, self.variant), predictions[..., column]


METHODS: dict[str, Method] = {
    "avg": Average(),
    "hp": Nearest("hp", "hp-mean"),
    **{variant: Nearest("hp", variant) for variant in VARIANTS["hp"]},
    "hs": Nearest("hs", "hs-mean-mean"),
    **{variant: Nearest("hs", variant) for variant in VARIANTS["hs"]},
    "rl": Regression(("linear",)),
    "rs": Regression(("string",)),
    "ra": Regression(("alignment",)),
    "rls": Regression(("linear", "string")),
    "rla": Regression(("linear", "alignment")),
    "rsa": Regression(("string", "alignment")),
    "rlsa": Regression(("linear", "string", "alignment")),
}
