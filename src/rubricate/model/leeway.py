"""How far a teacher who had suggestions in view has given the class's mean leave to move.

Retraining changes far more than the scores ask for: the wording's pull fades as they come, and a few essays set the
mean and spread. Left alone, that moves the class by a tenth of the points, either way, on scores that it got right.
"""

from collections.abc import Sequence

import numpy as np

from rubricate.essay import Essay
from rubricate.numeric import Floats


def leeway(essays: Sequence[Essay], topic: str, untaught: Floats) -> tuple[float, float]:
    """The least and the most that the mean score may be, given the `untaught` model's score for each essay.

    The essays are in the order of their scoring. The nth score may move the mean by 1/n of its correction, as it would
    a running mean. The mean may also go as far as the scores differ from the untaught ones on average.
    """
    scored = [n for n, essay in enumerate(essays) if topic in essay.scores]
    scores = np.array([essays[n].scores[topic] for n in scored])
    steps = (scores - [essays[n].suggested.get(topic, untaught[n]) for n in scored]) / np.arange(1, len(scored) + 1)
    gap, mean = (scores - untaught[scored]).mean(), untaught.mean()
    return float(mean + min(steps[steps < 0].sum(), gap)), float(mean + max(steps[steps > 0].sum(), gap))
