"""The learning curve, and its answer to "how many more essays should I score?"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from rubricate.evaluation.splits import Split
from rubricate.evaluation.validity import Validity
from rubricate.grading.trust import FEWEST_TO_MEASURE, GOOD, written_qwk
from rubricate.numeric import Bools
from rubricate.numeric.rounding import EXACT

SHARES = (1 / 8, 1 / 4, 1 / 2)  # together they cost less than the whole
NEARLY = 0.9  # folds are seldom of quite the same size
FEWEST_TO_LEARN = 5
FEWEST_POINTS = 3
FEWEST_TO_BE_FLAT = 100  # scored essays; with fewer, noise can hide a rising curve
FARTHEST = 4  # a curve is not trusted beyond this many times the essays that it was measured on
WORTHWHILE = 0.02  # QWK
MOSTLY = 0.75  # a few random splits test a smaller share of the scored essays than this
BAR = f"the usual bar of {GOOD:.2f}"


@dataclass(frozen=True, slots=True)
class Point:
    scored: int
    qwk: float | None


@dataclass(frozen=True, slots=True)
class Curve:
    """`more` is the further essays to score for a QWK of .70: 0 once that is reached, None where nobody can say."""

    column: str
    points: tuple[Point, ...]
    more: int | None
    advice: str


def thinned(splits: Sequence[Split], judged: Bools, seed: int, pooled: bool) -> list[list[Split]]:
    """For each share, splits that test the same essays and learn from fewer. A larger share holds the smaller ones.

    `pooled` folds are joined into two halves where each can spare the largest share, so two models test every essay.
    """
    chance, middle = np.random.default_rng(seed), len(splits) // 2
    whole = min(int(judged[split.train].sum()) for split in splits)
    halves = [_joined(splits[:middle]), _joined(splits[middle:])]
    if pooled and all(judged[half.train].sum() >= NEARLY * max(SHARES) * whole for half in halves):
        splits = halves
    orders = [chance.permutation(split.train[judged[split.train]]) for split in splits]
    return [
        [
            Split(np.setdiff1d(split.train, order[round(share * whole) :]), split.test)
            for split, order in zip(splits, orders, strict=True)
        ]
        for share in SHARES
        if share * whole >= FEWEST_TO_LEARN
    ]


def _joined(folds: Sequence[Split]) -> Split:
    return Split(reduce(np.intersect1d, [own.train for own in folds]), np.concatenate([own.test for own in folds]))


def advise(column: str, points: Sequence[Point], scored: int, validity: Validity) -> Curve:
    """`scored` is all that the teacher has scored, of which the last point learned from a part.

    The advice stands beside the verdict, so it starts from the verdict's figure and follows its reasons.
    """
    curve = {point.scored: point.qwk for point in points if point.scored and point.qwk is not None}
    return Curve(column, tuple(points), *_advice(curve, scored, validity))


def _advice(curve: dict[int, float], scored: int, validity: Validity) -> tuple[int | None, str]:
    grade, now = validity.verdict.grade, validity.rounded.qwk.value
    missed = {check.subject for check in validity.checks if check.flagged and check.n >= FEWEST_TO_MEASURE}
    if grade in ("unknown", "unsure") and validity.n < MOSTLY * scored:
        return None, f"Only {validity.n:,} of the {scored:,} scored essays were tested. Use folds, or more splits."
    if grade == "unknown" or now is None:
        return None, "There are too few essays with different scores to tell."
    if "raters" in missed:
        return None, "That cannot be told until the two raters agree with each other."
    if round(now, EXACT) < GOOD:
        return _extended(curve, scored, now)
    again = f"Score {scored:,} more, and evaluate again."
    if grade == "unsure":
        return None, f"Rounded QWK is {written_qwk(now)}, but these are too few essays for a sure verdict. {again}"
    if "agreement" in missed:
        return None, f"Rounded QWK is {written_qwk(now)}, but the unrounded scores fall short of {BAR}. {again}"
    if grade == "review":
        return 0, f"Rounded QWK is {written_qwk(now)}, which meets {BAR}. More scores may not mend the other checks."
    return 0, f"No more are needed: rounded QWK is {written_qwk(now)}, which meets {BAR}."


def _extended(curve: dict[int, float], scored: int, now: float) -> tuple[int | None, str]:
    """Extends the curve from `now`, at its last point, as QWK = ceiling - slope / sqrt(essays)."""
    if len(curve) < FEWEST_POINTS:
        return None, "There are too few essays with different scores to tell. Score 20 more, and evaluate again."
    last, at = max(curve), written_qwk(now)
    slope = max(0.0, -float(np.polyfit(np.array(list(curve)) ** -0.5, list(curve.values()), 1)[0]))
    ceiling = min(1.0, now + slope / math.sqrt(last))
    slope = (ceiling - now) * math.sqrt(last)
    if ceiling > GOOD and (needed := (slope / (ceiling - GOOD)) ** 2) <= max(FARTHEST * last, 2 * scored):
        more = max(10, 10 * math.ceil((needed - scored) / 10))
        return more, f"Score about {more:,} more: if the curve holds, rounded QWK will go from {at} to {GOOD:.2f}."
    if (doubled := ceiling - slope / math.sqrt(2 * scored)) - now >= WORTHWHILE:
        gain = f"Scoring {scored:,} more may raise rounded QWK from {at} to about {written_qwk(doubled)}"
        return None, f"{gain}, still short of {BAR}."
    if scored < FEWEST_TO_BE_FLAT:
        return None, f"Rounded QWK stays near {at}, but that may be chance. Score {scored} more, and evaluate again."
    return None, (
        f"More scores are unlikely to help: rounded QWK has levelled off near {at}. "
        "See whether two raters agree on it, and whether the rubric says what earns each score."
    )
