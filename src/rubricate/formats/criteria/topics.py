"""Criteria as a rubric's topics, with their ids and weights."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rubricate.errors import Notify, Problem
from rubricate.formats.criteria.row import Criterion
from rubricate.formats.criteria.vocabulary import topic_id
from rubricate.formats.names import listed, quoted
from rubricate.rubric import RESERVED_COLUMNS


def topics_of(criteria: Sequence[Criterion], place: str, notify: Notify) -> list[dict[str, Any]]:
    criteria = _with_bracketed_points(criteria)
    taken = {criterion.keys["id"].casefold() for criterion in criteria}
    topics = []
    for criterion, weight in zip(criteria, _weights(criteria, place, notify), strict=True):
        id = criterion.keys["id"]
        id = topic_id(id or criterion.name, taken) if not id or id.lower() in RESERVED_COLUMNS else id
        taken.add(id.casefold())
        topics.append(criterion.keys | {"id": id, "weight": weight})
    names = [criterion.name for criterion in criteria]
    if twice := list(dict.fromkeys(name for name in names if names.count(name) > 1)):
        notify(Problem("same_criteria", f"several criteria are named {listed(twice)}.", "Each is kept.").at(place))
    return topics


def _with_bracketed_points(criteria: Sequence[Criterion]) -> Sequence[Criterion]:
    """As in "Thesis (20)", if every name ends so, nothing else gives a weight, and the numbers do not just count."""
    points = [float(found[1]) for own in criteria if (found := re.search(r"[(\[](\d{1,3})[)\]]$", own.name))]
    is_weighted = any(own.times or own.share or own.points for own in criteria)
    if is_weighted or len(points) < len(criteria) or points == list(range(1, len(points) + 1)):
        return criteria
    return [replace(criterion, points=own) for criterion, own in zip(criteria, points, strict=True)]


def _weights(criteria: Sequence[Criterion], place: str, notify: Notify) -> list[float | None]:
    """Percentages, and weights that add up to 1 or 100, are shares of the total, whatever each topic's points.

    The rubric is then out of 100, unless fractions weigh one scale: their sum is an average on that scale.
    """
    stated = [criterion.times if criterion.share is None else criterion.share for criterion in criteria]
    given = [weight for weight in stated if weight is not None]
    whole = next((whole for whole in (1, 100) if math.isclose(sum(given), whole, rel_tol=0.011)), None)
    if not any(criterion.share is not None for criterion in criteria) and (not whole or given == [1]):
        return [_multiplier(criterion, place, notify) for criterion in criteria]
    missing = [criterion.name for criterion, weight in zip(criteria, stated, strict=True) if weight is None]
    rest = 0 if whole or not missing else max(100 - sum(given), 0) / len(missing)
    if missing:
        cause = f"the weights are shares of the total, and none is given for {listed(missing)}."
        notify(Problem("missing_weights", cause, f"Each counts for {rest:.3g}%.").at(place))
    elif not whole:
        cause = f"the weights add up to {sum(given):g}%, and not to 100%."
        notify(Problem("odd_weights", cause, "They count in proportion. Check that no criterion is missing.").at(place))
    shares, tops = [rest if weight is None else weight for weight in stated], [own.top for own in criteria]
    if min(tops) <= 0 or (whole == 1 and len(set(tops)) == 1):
        return list(shares)
    return [share * (100 if whole == 1 else 1) / top for share, top in zip(shares, tops, strict=True)]


def _multiplier(criterion: Criterion, place: str, notify: Notify) -> float | None:
    """A criterion that is worth 20 points, on levels that run to 4, counts five times."""
    times, points, top = criterion.times, criterion.points, criterion.top
    if points is None or top <= 0 or (times is not None and points == top):
        return times
    if times is not None and not math.isclose(times * top, points):
        cause = (
            f"{quoted(criterion.name)} is said to be worth {points:g}, but its weight makes it worth {times * top:g}."
        )
        notify(Problem("odd_weights", cause, "The weight is used.").at(place))
    return points / top if times is None else times
