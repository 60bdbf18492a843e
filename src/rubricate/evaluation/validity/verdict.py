"""What the figures come to, in words that a school can act on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rubricate.evaluation.validity.agreement import AgreementFigures, Length
from rubricate.evaluation.validity.checks import DSM, LENGTH_EXCESS, Check, written
from rubricate.evaluation.validity.fairness import Fairness
from rubricate.evaluation.validity.resampling import Estimate
from rubricate.evaluation.validity.tricks import Trick
from rubricate.grading.trust import FEWEST_TO_MEASURE, GOOD, rate
from rubricate.numeric import Floats
from rubricate.result import Verdict

FEWEST_TO_PASS = 30

Outcome = Literal["pass", "unsure", "review", "fail", "unknown"]


@dataclass(frozen=True, slots=True)
class Conclusion:
    """`label` is the verdict that training would give, but no better than Fair where a check has failed."""

    grade: Outcome
    label: str
    advice: str
    reasons: tuple[str, ...] = ()


def decide(
    human: Floats,
    rounded: AgreementFigures,
    trimmed: AgreementFigures,
    checks: Sequence[Check],
    fairness: Mapping[str, Fairness],
    length: Length | None,
    tricks: Sequence[Trick],
) -> Conclusion:
    verdict, advice = rate(human, rounded.qwk.value)
    if verdict not in (Verdict.WEAK, Verdict.FAIR, Verdict.GOOD):
        return Conclusion("unknown", verdict.value, advice)
    checks = [check for check in checks if check.n >= FEWEST_TO_MEASURE]
    tricks = [trick for trick in tricks if trick.n >= FEWEST_TO_MEASURE]
    faults = (*_faults(trimmed, checks, fairness, length), *(own.fault for own in tricks if own.status == "missed"))
    at_most_fair = (Verdict.FAIR if verdict is Verdict.GOOD else verdict).value
    if any(check.flagged for check in checks if check.subject == "raters"):
        first = f"The two raters agree with each other below {GOOD:.2f}, so their scores are a weak standard."
        advice = "Do not rely on these scores yet. Make the rubric clearer, then have both raters score a new sample."
        return Conclusion("review", at_most_fair, advice, (first, *faults))
    if verdict is Verdict.WEAK:
        return Conclusion("fail", verdict.value, "Have a person score these essays.", faults)
    if faults:
        return Conclusion("review", at_most_fair, "Have a person check these scores before they count.", faults)
    suspected = (f"{own.fault} That could be chance." for own in tricks if own.status == "probably missed")
    doubts = (*_doubts(trimmed, checks, fairness), *suspected)
    if doubts:
        advice = "Use the scores as a first pass only, and compare more essays with a person's scores."
        return Conclusion("unsure", verdict.value, advice, doubts)
    return Conclusion(
        "pass", verdict.value, "Use the scores as a first pass or a second opinion, and keep checking a sample."
    )


def _faults(
    trimmed: AgreementFigures, checks: Sequence[Check], fairness: Mapping[str, Fairness], length: Length | None
) -> Iterator[str]:
    flagged = {check.subject: check for check in reversed(checks) if check.flagged}
    if not trimmed.sd.value:
        yield "The machine gave every essay the same score."
    elif check := flagged.get("agreement"):
        figure, below = written(check.estimate.value or 0), "below" if check.status == "missed" else "probably below"
        yield f"Agreement with the rater is {below} the usual {GOOD:.2f} ({check.name}: {figure})."
    if "degradation" in flagged:
        yield "The machine agrees with the rater less well than a second person does."
    if "shift" in flagged:
        gap = (trimmed.mean.value or 0) - (trimmed.human_mean.value or 0)
        way = "higher" if gap > 0 else "lower"
        yield f"The machine scores {written(abs(gap), 2, [0])} points {way} than the rater, on average."
    for column, found in fairness.items():
        yield from _unfairness(column, found)
    if length and _clearly(length.excess, 1, LENGTH_EXCESS):
        yield "The machine rewards length more than the rater does."


def _doubts(trimmed: AgreementFigures, checks: Sequence[Check], fairness: Mapping[str, Fairness]) -> Iterator[str]:
    if trimmed.n < FEWEST_TO_PASS or any(c.status != "met" for c in checks if c.subject == "agreement"):
        yield f"With {trimmed.n:,} essays, agreement could still be below {GOOD:.2f}."
    for column, found in fairness.items():
        yield from _possible_unfairness(column, found)


def on_fairness(column: str, found: Fairness) -> str:
    said = list(_unfairness(column, found)) or list(_possible_unfairness(column, found))
    return " ".join(said) or f"No group's DSM is beyond ±{DSM:.2f}."


def _unfairness(column: str, found: Fairness) -> Iterator[str]:
    for way, sign in (("lower", -1), ("higher", 1)):
        if names := [group.name for group in found.groups if _clearly(group.dsm, sign, DSM)]:
            yield f"Next to the rater, the machine scores {column} {_few(names)} {way} than other students."


def _possible_unfairness(column: str, found: Fairness) -> Iterator[str]:
    if names := [group.name for group in found.groups if abs(group.dsm.value or 0) > DSM]:
        yield f"The machine may treat {column} {_few(names)} differently, but that could be chance."
    elif all(group.dsm.value is None for group in found.groups):
        yield f"Fairness by {column} could not be checked."


def _clearly(estimate: Estimate, sign: int, limit: float) -> bool:
    """Beyond the limit, with an interval that leaves out zero: small groups often cross the line by chance."""
    return sign * (estimate.value or 0) > limit and min(sign * (estimate.low or 0), sign * (estimate.high or 0)) > 0


def _few(names: list[str], most: int = 5) -> str:
    return ", ".join(f"“{name}”" for name in names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
