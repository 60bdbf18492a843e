"""How far a model can be trusted, in the words that training, evaluation and the rule for grades all use."""

import numpy as np

from rubricate.numeric import Floats
from rubricate.numeric.metrics import Moments
from rubricate.numeric.rounding import EXACT, decimals
from rubricate.result import Agreement, Verdict
from rubricate.scale import Scale

FEWEST_TO_MEASURE = 10
FEWEST_UNUSUAL = 5  # essays with other than the commonest score
GOOD, FAIR = 0.7, 0.5  # .70 is the testing field's bar (Williamson, Xi and Breyer 2012)
PLENTY = 300
_VARY = "Add essays that deserve other scores."


def teaches(scores: Floats) -> bool:
    """Whether there is anything to learn from: at least two different scores. NaN is "not scored"."""
    return len(np.unique(scores[~np.isnan(scores)])) > 1


def rate(human: Floats, qwk: float | None) -> tuple[Verdict, str]:
    """A verdict and advice, from a person's scores and the agreement of the model's rounded ones with them."""
    levels, counts = np.unique(human, return_counts=True)
    if not (count := len(human)):
        return Verdict.NO_SCORES, "Score about 20 essays."
    if len(levels) == 1:
        return Verdict.ALL_SAME, _VARY
    if (more := FEWEST_TO_MEASURE - count) > 0:
        return Verdict.TOO_FEW, f"Check every score. Score {more} more to see how well it agrees with you."
    if (unusual := count - counts.max()) < FEWEST_UNUSUAL:
        return Verdict.TOO_FEW, f"All but {unusual} scored {levels[counts.argmax()]:g}. {_VARY}"
    if qwk is None:
        return Verdict.TOO_FEW, _VARY
    if (qwk := round(qwk, EXACT)) >= GOOD:
        return Verdict.GOOD, "Use these scores as a first pass, and check a sample."
    remedy = "Scoring more essays will help." if count < PLENTY else "See whether two raters agree on it."
    if qwk >= FAIR:
        return Verdict.FAIR, f"Check these scores before you give them out. {remedy}"
    return Verdict.WEAK, f"Score this yourself for now. {remedy}"


def written_qwk(qwk: float) -> str:
    return f"{qwk:z.{decimals(qwk, 2, (GOOD, FAIR))}f}"


def measure_agreement(scores: Floats, held_out: Floats, scale: Scale, fallback: str) -> Agreement:
    """`fallback` says what happens when the scores teach nothing."""
    known = ~np.isnan(scores)
    human, machine = scores[known], held_out[known]
    # Without its few unusual essays, a fold has nothing to learn from, and gives NaN.
    if not teaches(human) or len(human) < FEWEST_TO_MEASURE or np.isnan(machine).any():
        verdict, advice = rate(human, None)
        return Agreement(len(human), None, None, verdict.value, advice if teaches(human) else f"{fallback} {advice}")
    qwk = float(Moments.of(human, machine).qwk)
    exact = round(float(np.mean(np.isclose(human, machine))), 3) if scale.levels else None
    verdict, advice = rate(human, qwk)
    return Agreement(len(human), round(qwk, decimals(qwk, 3, (GOOD, FAIR))), exact, verdict.value, advice)
