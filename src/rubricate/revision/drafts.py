"""What a second draft gained and lost. It holds nothing that is for the teacher alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from rubricate.essay import Span
from rubricate.feedback.gaps import FEWEST_SENTENCES
from rubricate.feedback.remarks import MISSING, PARTIAL, STRENGTH
from rubricate.grading.scorecard import by_column
from rubricate.languages import phrases_for
from rubricate.result import Feedback, Result, TopicResult
from rubricate.revision.edits import Edit, find_edits
from rubricate.rubric import ORGANIZATION, Rubric

Trend = Literal["gained", "lost", "same", "unscored"]
Status = Literal["met", "partly", "open"]


@dataclass(frozen=True, slots=True)
class Shift:
    """A topic's score, or the organization score, in both drafts."""

    id: str
    name: str
    before: float | None
    after: float | None
    max: float
    provisional: bool
    trend: Trend


@dataclass(frozen=True, slots=True)
class Outcome:
    advice: Feedback
    status: Status


@dataclass(frozen=True, slots=True)
class Revision:
    """`advice` is what the first draft was asked to change, and `standing` what the second is."""

    scores: tuple[Shift, ...]
    edits: tuple[Edit, ...]
    advice: tuple[Outcome, ...]
    standing: tuple[Feedback, ...]


def compare(before: Result, after: Result, rubric: Rubric) -> Revision:
    """Compare two drafts that one model assessed."""
    shifts = {shift.id: shift for shift in _shifts(before, after, rubric)}
    edits = find_edits(before, after)
    advice = (Outcome(item, _status(item, before, after, shifts, edits)) for item in _changes(before))
    return Revision(tuple(shifts.values()), edits, tuple(advice), _changes(after))


def _changes(result: Result) -> tuple[Feedback, ...]:
    return tuple(item for item in result.feedback if item.kind != STRENGTH)


def _shifts(before: Result, after: Result, rubric: Rubric) -> Iterator[Shift]:
    names = {topic.id: topic.name for topic in rubric.topics}
    names[ORGANIZATION] = phrases_for(rubric.language)["export.organization"]
    drafts = [by_column(before), by_column(after)]
    for id, scale in rubric.scales.items():
        old, new = (draft.get(id, TopicResult()) for draft in drafts)
        provisional = old.provisional or new.provisional
        yield Shift(id, names[id], old.score, new.score, scale.max, provisional, _trend(old.score, new.score))


def _trend(before: float | None, after: float | None) -> Trend:
    if before is None or after is None:
        return "unscored"
    return "gained" if after > before else "lost" if after < before else "same"


def _status(
    item: Feedback, before: Result, after: Result, shifts: Mapping[str, Shift], edits: Sequence[Edit]
) -> Status:
    shift = shifts.get(item.topic or ORGANIZATION)
    rose = shift is not None and shift.trend == "gained"
    if item.kind in (MISSING, PARTIAL):
        return "open" if not (shift and rose) else "met" if shift.after == shift.max else "partly"
    if len(after.sentences) < (1 if item.topic else FEWEST_SENTENCES):
        return "open"  # too little is left for the fault to be found
    was, still = (
        [other for other in draft.feedback if (other.kind, other.topic) == (item.kind, item.topic)]
        for draft in (before, after)
    )
    if item.topic is None and item.kind not in {gap.kind for gap in before.organization.gaps}:
        return "open" if not rose else "partly" if still else "met"  # only the score can tell
    return "met" if not still or (len(still) < len(was) and not _carried(item, still, edits)) else "open"


def _carried(item: Feedback, still: Sequence[Feedback], edits: Sequence[Edit]) -> bool:
    """Whether the passage lives on in one that gets the same advice."""
    passage = _span(item)
    heirs = [edit.after for edit in edits if edit.before and edit.after and edit.before.overlaps(passage)]
    return any(_span(other).overlaps(heir) for heir in heirs for other in still)


def _span(item: Feedback) -> Span:
    return Span(item.start or 0, item.end or 0)
