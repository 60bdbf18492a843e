"""All the evidence on one topic's scores."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from rubricate.evaluation.validity.agreement import (
    AgreementFigures,
    Confusion,
    Length,
    LengthBaseline,
    against_length,
    compare,
    confusion,
    follow_length,
    on_scale,
    trim,
)
from rubricate.evaluation.validity.checks import Check, run_checks
from rubricate.evaluation.validity.fairness import Fairness, fairness
from rubricate.evaluation.validity.raters import SecondRater, TrueScore, second_rater, true_score
from rubricate.evaluation.validity.resampling import FEWEST_FOR_INTERVAL, Resamples
from rubricate.evaluation.validity.tricks import Trick
from rubricate.evaluation.validity.verdict import Conclusion, decide
from rubricate.scale import Scale

MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class Validity:
    """`qwk`, `r`, `smd` and `prmse` are on trimmed scores. Where a figure is None, `notes` says why."""

    n: int
    qwk: float | None
    r: float | None
    smd: float | None
    prmse: float | None
    verdict: Conclusion
    notes: tuple[str, ...]
    scale: Scale
    trimmed: AgreementFigures
    rounded: AgreementFigures
    confusion: Confusion | None
    second_rater: SecondRater | None
    true_score: TrueScore | None
    fairness: Mapping[str, Fairness]
    length: Length | None
    length_baseline: LengthBaseline | None
    tricks: tuple[Trick, ...]
    checks: tuple[Check, ...]
    left_out: tuple[str, ...]


def judge(
    human: ArrayLike,
    machine: ArrayLike,
    scale: Scale,
    *,
    scores: ArrayLike | None = None,
    others: Sequence[ArrayLike] = (),
    groups: Mapping[str, Sequence[str | None]] = {},
    lengths: ArrayLike | None = None,
    by_length: tuple[ArrayLike, ArrayLike] | None = None,
    tricks: tuple[Trick, ...] = (),
    ids: Sequence[str] | None = None,
) -> Validity:
    """Compare `machine`, the unrounded estimates, with `human`. Each array has an entry per essay; NaN is missing.

    `scores` are those that students really get, if not the nearest level. `others` are further raters.
    `by_length` are the unrounded and the rounded scores that length alone would give.
    """
    ratings, raw = np.array([human, *others], dtype=float), np.asarray(machine, dtype=float)
    given = raw if scores is None else np.asarray(scores, dtype=float)
    kept = np.isfinite(ratings[0]) & np.isfinite(raw) & np.isfinite(given)
    left_out = [f"essay {place + 1}" if ids is None else ids[int(place)] for place in np.flatnonzero(~kept)]
    ratings, estimates, given = ratings[:, kept], trim(raw[kept], scale), on_scale(trim(given[kept], scale), scale)
    first, sample = ratings[0], Resamples.draw(len(estimates))

    overall = compare(first, estimates, sample)
    trimmed, rounded = (
        AgreementFigures.of(overall, sample),
        AgreementFigures.of(compare(first, given, sample, scale), sample),
    )
    second = truth = length = baseline = None
    if np.isfinite(ratings[1:]).any():
        second = second_rater(ratings, estimates, given, overall, sample, scale)
        truth = true_score(ratings, estimates, sample)
    if lengths is not None:
        length = follow_length(np.asarray(lengths, dtype=float)[kept], first, estimates, sample)
    if by_length is not None:
        baseline = against_length(first, np.array([estimates, given]), np.array(by_length, float)[:, kept], sample)
    by_column = {
        column: fairness(list(compress(labels, kept)), first, estimates, overall, sample, scale)
        for column, labels in groups.items()
    }
    checks = tuple(run_checks(trimmed, rounded, second, by_column))
    return Validity(
        n=sample.n,
        qwk=trimmed.qwk.value,
        r=trimmed.r.value,
        smd=trimmed.smd.value,
        prmse=truth.prmse.value if truth else None,
        verdict=decide(first, rounded, trimmed, checks, by_column, length, tricks),
        notes=(*on_essays(left_out, int(np.sum(raw[kept] != estimates)), scale), *on_figures(trimmed, truth, length)),
        scale=scale,
        trimmed=trimmed,
        rounded=rounded,
        confusion=confusion(first, given, scale),
        second_rater=second,
        true_score=truth,
        fairness=by_column,
        length=length,
        length_baseline=baseline,
        tricks=tricks,
        checks=checks,
        left_out=tuple(left_out),
    )


def on_essays(left_out: list[str], far_off: int, scale: Scale) -> Iterator[str]:
    if left_out:
        more = f" and {len(left_out) - MOST_NAMED:,} more" if left_out[MOST_NAMED:] else ""
        yield f"Left out, for want of a human or a machine score: {', '.join(left_out[:MOST_NAMED])}{more}."
    if far_off:
        yield f"{far_off:,} of the machine scores lay beyond the scale ({scale}), and had to be trimmed."
    if not scale.levels:
        yield "The scale is continuous, so there is no kappa, exact agreement or confusion table."


def on_figures(trimmed: AgreementFigures, truth: TrueScore | None, length: Length | None) -> Iterator[str]:
    if trimmed.n < FEWEST_FOR_INTERVAL:
        yield "There are too few essays for intervals" + ("." if trimmed.n > 1 else ", or for r, R² and SMD.")
    if trimmed.human_sd.value == 0:
        yield "There is no variation in the human scores, so r, R², SMD and DSM are undefined, and QWK says nothing."
    if trimmed.sd.value == 0:
        yield "There is no variation in the machine scores, so r and DSM are undefined."
    if truth is None:
        yield "0 essays are double-scored, so there is no PRMSE and no comparison with a second rater."
    elif truth.prmse.value is None:
        yield "PRMSE is undefined: the essays differ no more than the raters do. Double-score more essays."
    elif truth.prmse.value > 1:
        yield "PRMSE is above 1, which means that too few essays are double-scored to estimate it well."
    if length and length.partial.value is None:
        yield "A correlation with length is undefined: lengths or scores do not vary, or match each other exactly."


def as_json(record: object) -> Any:
    """Records, mappings and arrays, nested to any depth, as dicts and lists. NaN and infinity become None."""
    match record:
        case np.ndarray() | np.generic():
            return as_json(record.tolist())
        case float():
            return record if math.isfinite(record) else None
        case BaseModel():
            return as_json(record.model_dump())
        case Mapping():
            return {str(key): as_json(value) for key, value in record.items()}
        case list() | tuple():
            return [as_json(item) for item in record]
        case _ if is_dataclass(record):
            return {field.name: as_json(getattr(record, field.name)) for field in fields(record)}
    return record
