"""How far a model can be trusted, in words that a teacher can act on."""

import numpy as np

from rubricate.numeric import Floats, quadratic_weighted_kappa
from rubricate.result import Agreement
from rubricate.scale import Scale

FEWEST_TO_MEASURE = 10
FEWEST_UNUSUAL = 5  # essays with other than the commonest score
GOOD, FAIR = 0.7, 0.5  # .70 is the testing field's bar (Williamson, Xi and Breyer 2012)
PLENTY = 300


def teaches(scores: Floats) -> bool:
    """Whether there is anything to learn from: at least two different scores. NaN is "not scored"."""
    return len(np.unique(scores[~np.isnan(scores)])) > 1


def measure_agreement(scores: Floats, held_out: Floats, scale: Scale, fallback: str) -> Agreement:
    """`fallback` says what happens when the scores teach nothing."""
    known = ~np.isnan(scores)
    human, machine, count = scores[known], held_out[known], int(known.sum())
    if not count:
        return Agreement(0, None, None, "No scores", f"{fallback} Score about 20 essays.")
    if not teaches(scores):
        return Agreement(count, None, None, "All scores the same", f"{fallback} Add essays that deserve other scores.")
    if np.isnan(machine).any():  # without its few unusual essays, a fold had nothing to learn from
        return Agreement(count, None, None, "Too few examples", "Add essays that deserve other scores.")
    if count < FEWEST_TO_MEASURE:
        advice = f"Check every score. Score {FEWEST_TO_MEASURE - count} more to see how well it agrees with you."
        return Agreement(count, None, None, "Too few examples", advice)

    qwk = quadratic_weighted_kappa(human, machine) or 0.0
    exact = round(float(np.mean(np.isclose(human, machine))), 3) if scale.levels else None
    levels, counts = np.unique(human, return_counts=True)
    if (unusual := count - counts.max()) < FEWEST_UNUSUAL:
        verdict = "Too few examples"
        advice = f"All but {unusual} scored {levels[counts.argmax()]:g}. Add essays that deserve other scores."
    elif qwk >= GOOD:
        verdict, advice = "Good", "Use these scores as a first pass, and check a sample."
    else:
        verdict = "Fair" if qwk >= FAIR else "Weak"
        check = "Check these scores before you give them out." if qwk >= FAIR else "Score this yourself for now."
        remedy = "Scoring more essays will help." if count < PLENTY else "See whether two raters agree on it."
        advice = f"{check} {remedy}"
    return Agreement(count, round(qwk, 3), exact, verdict, advice)
