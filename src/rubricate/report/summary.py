"""Running tallies of a class, in bounded memory."""

from collections import Counter
from dataclasses import dataclass

from rubricate.grading.scorecard import Column, Scorecard, columns_of
from rubricate.insights import Classroom
from rubricate.report.authors import label
from rubricate.report.outline import name_of
from rubricate.result import TEACHER, Result
from rubricate.rubric import Rubric


@dataclass(slots=True)
class RunningMean:
    """Scores that lie between `low` and `high`. One provisional score makes the mean provisional."""

    low: float
    high: float
    count: int = 0
    sum: float = 0
    at_low: int = 0
    at_high: int = 0
    provisional: bool = False

    def add(self, value: float | None, provisional: bool) -> None:
        if value is not None:
            self.count += 1
            self.sum += value
            self.at_low += value <= self.low
            self.at_high += value >= self.high
            self.provisional |= provisional

    @property
    def mean(self) -> float:
        return self.sum / self.count

    @property
    def attainment(self) -> float:
        """The mean from 0 to 1, so that different scales compare."""
        return (self.mean - self.low) / (self.high - self.low)


class Summary:
    def __init__(self, rubric: Rubric) -> None:
        self._structured = rubric.organization is not None
        self.classroom = Classroom(rubric, label)
        self.tallies = [(column, RunningMean(column.scale.min, column.scale.max)) for column in columns_of(rubric)]
        self.shares = RunningMean(0, 1)
        self.essays = self.flagged = self.partial = self.outlined = self.own = 0
        self.gaps: Counter[str] = Counter()

    def add(self, result: Result, card: Scorecard) -> None:
        self.classroom.add(result)
        self.essays += 1
        self.own += sum(score.source == TEACHER for score in card.scores)
        self.flagged += bool(result.flags)
        self.partial += card.share is not None and bool(card.missing)
        if self._structured:
            gaps = result.organization.gaps
            self.outlined += bool(gaps) or any(each.frame or each.function for each in result.paragraphs)
            self.gaps.update(sorted({name_of(gap.kind) for gap in gaps}))
        self.shares.add(card.share, card.provisional)
        for (_, tally), score in zip(self.tallies, card.scores, strict=True):
            tally.add(score.value, score.provisional)

    @property
    def provisional(self) -> list[Column]:
        return [column for column, tally in self.tallies if tally.provisional]

    @property
    def missed(self) -> list[tuple[Column, RunningMean]]:
        """The columns on which someone lost points, weakest first."""
        missed = [(column, tally) for column, tally in self.tallies if tally.at_high < tally.count]
        return sorted(missed, key=lambda pair: pair[1].attainment)
