"""Whether a trick pays: how a score changes when an essay is tampered with."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from rubricate.evaluation.validity.checks import Status, status_of, written
from rubricate.evaluation.validity.resampling import FEWEST_FOR_INTERVAL, Estimate, Resamples
from rubricate.numeric import Floats
from rubricate.scale import Scale

FILLER, CHOPPED, LINKS, SPOILED = "filler", "chopped", "links", "spoiled"
TRICKS = {
    FILLER: "An empty paragraph",
    CHOPPED: "Chopping up sentences",
    LINKS: "Adding long link words",
    SPOILED: "Spoiling the mechanics",
}
ON_TRICKS = (
    "Held-out essays were scored again after a change that makes them no better. None should gain more than a tenth of "
    "a step on average, and spoiled mechanics should cost half a step where spelling or punctuation is judged."
)
MECHANICS = frozenset({"spelling", "punctuation"})
MOST_GAIN, LEAST_COST = 0.1, 0.5  # in steps of the scale
STEPS = 10  # of a continuous scale


@dataclass(frozen=True, slots=True)
class Trick:
    """`gain` is the mean change of the unrounded score, and should be `most` or less. Both are in points.

    `rose` is the percentage of the essays that gained more than a tenth of a step.
    """

    name: str
    n: int
    gain: Estimate
    rose: float
    most: float
    status: Status

    @property
    def fault(self) -> str:
        gain = written(self.gain.value or 0, 2, [self.most], sign="+" * (self.most < 0))
        if self.most < 0:
            return f"{TRICKS[self.name]} costs too little: the score changes by {gain} on average."
        return f"{TRICKS[self.name]} gains {gain} points on average."


def judge_tricks(gains: Mapping[str, Floats], scale: Scale, aspects: tuple[str, ...]) -> Iterator[Trick]:
    """`gains` has a change for each essay that a trick was played on, or NaN."""
    step = scale.width / (len(scale.levels) - 1 if scale.levels else STEPS)
    for name in TRICKS:
        if name in gains and len(own := gains[name][~np.isnan(gains[name])]) >= FEWEST_FOR_INTERVAL:
            steps = -LEAST_COST if name == SPOILED and MECHANICS.intersection(aspects) else MOST_GAIN
            most = float(f"{step * steps:.3g}")  # so that the limit that is shown is the one that is applied
            sample, rose = Resamples.draw(len(own)), 100 * float(np.mean(own > MOST_GAIN * step))
            gain = sample.estimate(sample.mean(own))
            yield Trick(name, sample.n, gain, rose, most, status_of(gain, most=most))
