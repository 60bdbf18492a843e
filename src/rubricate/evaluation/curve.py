"""The learning curve, and its answer to "how many more essays should I score?"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.evaluation.splits import Split
from rubricate.grading.trust import GOOD
from rubricate.numeric import Bools

SHARES = (1 / 8, 1 / 4, 1 / 2)  # together they cost less than the whole
FEWEST_TO_LEARN = 5
FEWEST_POINTS = 3
FEWEST_TO_BE_FLAT = 100  # scored essays; with fewer, noise can hide a rising curve
FARTHEST = 4  # a curve is not trusted beyond this many times the essays that it was measured on
WORTHWHILE = 0.02  # QWK


@dataclass(frozen=True, slots=True)
class Point:
    scored: int
    qwk: float | None


@dataclass(frozen=True, slots=True)
class Curve:
    """`more` is the further essays to score for a QWK of .70: 0 at or about that, None when it is out of sight."""

    column: str
    points: tuple[Point, ...]
    more: int | None
    advice: str


def thinned(splits: Sequence[Split], judged: Bools, seed: int) -> list[list[Split]]:
    """For each share, the same splits with fewer scored essays. A larger share holds the smaller ones."""
    chance = np.random.default_rng(seed)
    orders = [chance.permutation(split.train[judged[split.train]]) for split in splits]
    return [
        [
            Split(np.setdiff1d(split.train, order[round(share * len(order)) :]), split.test)
            for split, order in zip(splits, orders, strict=True)
        ]
        for share in SHARES
        if share * min(map(len, orders)) >= FEWEST_TO_LEARN
    ]


def advise(column: str, points: Sequence[Point], scored: int) -> Curve:
    """`scored` is all that the teacher has scored, of which the last point learned from a part."""
    return Curve(
        column, tuple(points), *_advice({p.scored: p.qwk for p in points if p.scored and p.qwk is not None}, scored)
    )


def _advice(curve: dict[int, float], scored: int) -> tuple[int | None, str]:
    """Extends the curve from its last point as QWK = ceiling - slope / sqrt(essays)."""
    if len(curve) < FEWEST_POINTS:
        return None, "There are too few essays with different scores to tell. Score 20 more, and evaluate again."
    last, now = max(curve.items())
    if now >= GOOD:
        return 0, f"No more are needed: agreement is {now:.2f}, which meets the usual bar of {GOOD:.2f}."
    if GOOD - now < WORTHWHILE:
        return 0, f"Agreement is {now:.2f}, about at the usual bar of {GOOD:.2f}. More scores are not needed for that."
    slope = max(0.0, -float(np.polyfit(np.array(list(curve)) ** -0.5, list(curve.values()), 1)[0]))
    ceiling = min(1.0, now + slope / math.sqrt(last))
    slope = (ceiling - now) * math.sqrt(last)
    if ceiling > GOOD and (needed := (slope / (ceiling - GOOD)) ** 2) <= FARTHEST * last:
        more = max(10, 10 * math.ceil((needed - scored) / 10))
        return more, f"Score about {more:,} more: if the curve holds, agreement will go from {now:.2f} to {GOOD:.2f}."
    if (doubled := ceiling - slope / math.sqrt(2 * scored)) - now >= WORTHWHILE:
        return None, (
            f"Scoring {scored:,} more may raise agreement from {now:.2f} to about {doubled:.2f}, "
            f"still short of the usual bar of {GOOD:.2f}. Keep checking these scores."
        )
    if scored < FEWEST_TO_BE_FLAT:
        return (
            None,
            f"Agreement stays near {now:.2f}, but that may be chance. Score {scored} more, and evaluate again.",
        )
    return None, (
        f"More scores are unlikely to help: agreement has levelled off near {now:.2f}. "
        "See whether two raters agree on it, and whether the rubric says what earns each score."
    )
