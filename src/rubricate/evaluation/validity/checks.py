"""The usual thresholds: those of Williamson, Xi and Breyer (2012), as RSMTool applies them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rubricate.evaluation.validity.agreement import AgreementFigures
from rubricate.evaluation.validity.fairness import Fairness
from rubricate.evaluation.validity.raters import SecondRater
from rubricate.evaluation.validity.resampling import Estimate
from rubricate.grading.trust import FAIR, GOOD
from rubricate.insights import ENTANGLED
from rubricate.numeric import rounding

DEGRADATION, SMD, DSM = -0.10, 0.15, 0.10
DISATTENUATED, EXACT, WITHIN_ONE = 0.90, 50, 95
LENGTH_EXCESS, SIGNIFICANT = 0.10, 0.05
BARS = (
    GOOD,
    FAIR,
    DEGRADATION,
    SMD,
    -SMD,
    DSM,
    -DSM,
    DISATTENUATED,
    EXACT,
    WITHIN_ONE,
    LENGTH_EXCESS,
    SIGNIFICANT,
    ENTANGLED,
)

Subject = Literal["agreement", "degradation", "shift", "group", "raters", "context"]
Status = Literal["met", "probably met", "probably missed", "missed", "undefined"]


@dataclass(frozen=True, slots=True)
class Check:
    """A figure should lie from `least` to `most`. It does so "probably" if its interval reaches over the line."""

    subject: Subject
    name: str
    n: int
    estimate: Estimate
    least: float
    most: float | None
    status: Status

    @property
    def flagged(self) -> bool:
        return self.status in ("missed", "probably missed")


def written(value: float, places: int = 3, bars: Sequence[float] = BARS, sign: str = "") -> str:
    """On its own side of each of the `bars`, which are all the thresholds unless it is known which apply."""
    return f"{value:{sign}z,.{rounding.decimals(value, places, bars)}f}"


def run_checks(
    trimmed: AgreementFigures, rounded: AgreementFigures, second: SecondRater | None, fairness: Mapping[str, Fairness]
) -> Iterator[Check]:
    yield _check("agreement", "QWK, unrounded scores", trimmed.n, trimmed.qwk, GOOD)
    yield _check("agreement", "QWK, rounded scores", rounded.n, rounded.qwk, GOOD)
    yield _check("agreement", "Correlation (r)", trimmed.n, trimmed.r, GOOD)
    yield _check("shift", "Difference in means (SMD)", trimmed.n, trimmed.smd, -SMD, SMD)
    if second:
        humans, n = second.humans, second.humans.n
        yield _check("degradation", "Degradation in QWK", n, second.degradation.qwk, DEGRADATION)
        yield _check("degradation", "Degradation in r", n, second.degradation.r, DEGRADATION)
        yield _check("context", "Disattenuated r", n, second.disattenuated_r, DISATTENUATED)
        yield _check("raters", "Between raters: QWK", n, humans.qwk, GOOD)
        yield _check("raters", "Between raters: r", n, humans.r, GOOD)
        if humans.exact.value is not None:
            yield _check("context", "Between raters: same score, %", n, humans.exact, EXACT)
            yield _check("context", "Between raters: within one step, %", n, humans.within_one, WITHIN_ONE)
    for column, found in fairness.items():
        for group in found.groups:
            yield _check("group", f"DSM for {column} {group.name}", group.n, group.dsm, -DSM, DSM)


def _check(subject: Subject, name: str, n: int, estimate: Estimate, least: float, most: float | None = None) -> Check:
    return Check(
        subject, name, n, estimate, least, most, status_of(estimate, least, math.inf if most is None else most)
    )


def status_of(estimate: Estimate, least: float = -math.inf, most: float = math.inf) -> Status:
    low = -math.inf if estimate.low is None else round(estimate.low, rounding.EXACT)
    high = math.inf if estimate.high is None else round(estimate.high, rounding.EXACT)
    if estimate.value is None:
        return "undefined"
    if least <= round(estimate.value, rounding.EXACT) <= most:
        return "met" if least <= low and high <= most else "probably met"
    return "missed" if high < least or low > most else "probably missed"
