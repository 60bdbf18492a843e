"""Running tallies of a class, in bounded memory, and what they show as rows of a sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rubricate.grading.scorecard import Column, Scorecard, columns_of
from rubricate.insights import Classroom, Insights
from rubricate.insights.synopsis import Synopsis
from rubricate.report.authors import label
from rubricate.report.outline import name_of
from rubricate.report.rendering import percent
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
        self._structured = rubric.shows_structure
        self.classroom = Classroom(rubric, label)
        self.tallies = [(column, RunningMean(column.scale.min, column.scale.max)) for column in columns_of(rubric)]
        self.shares = RunningMean(0, 1)
        self.essays = self.flagged = self.partial = self.outlined = self.own = 0
        self.gaps: Counter[str] = Counter()

    def add(self, result: Result, card: Scorecard) -> None:
        self.classroom.add(result, synopsis := Synopsis.of(result))
        self._tally(bool(result.flags), card, synopsis)

    def count(self, name: str, text: str, flagged: bool, card: Scorecard, synopsis: Synopsis) -> None:
        """Like `add`, without the whole result. The essay is not considered for review."""
        self.classroom.count(name, text, flagged, {score.column.id: score.value for score in card.scores}, synopsis)
        self._tally(flagged, card, synopsis)

    def _tally(self, flagged: bool, card: Scorecard, synopsis: Synopsis) -> None:
        self.essays += 1
        self.own += sum(score.source == TEACHER for score in card.scores)
        self.flagged += flagged
        self.partial += card.share is not None and bool(card.missing)
        if self._structured:
            self.outlined += synopsis.outlined
            self.gaps.update(sorted(set(map(name_of, synopsis.gaps))))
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


HEADER = (("finding", 26), ("about", 30), ("detail", 100), ("essays", 40))


def insight_rows(summary: Summary) -> Iterator[tuple[str, str, str, str]]:
    insights = summary.classroom.insights()
    names = {column.id: column.name for column, _ in summary.tallies}
    for review in insights.review:
        yield "Read first", f"Priority {review.priority:.2f}", " ".join(review.reasons), review.essay.name
    for column, tally in summary.missed:
        detail = f"{tally.count - tally.at_high} of {tally.count} lost points; {tally.at_low} got the lowest score."
        yield "Weakest", column.name, detail + (" Provisional." if tally.provisional else ""), ""
    for name, count in summary.gaps.most_common():
        yield "Structure", name, f"{count} of {summary.outlined} essays.", ""
    for held in insights.misconceptions:
        belief = held.belief or f"Says the opposite, as in: {held.quotations[0].text}"
        essays = ", ".join(quotation.essay.name for quotation in held.quotations)
        yield "Misconception", names[held.topic], f"{held.essays} of {summary.essays}: {belief}", essays
    for id, example in insights.examples.items():
        yield "Strong example", names[id], example.text, example.essay.name
    for pair in insights.entangled:
        detail = f"r = {pair.r:.2f} on {pair.essays} essays, so their evidence cannot be told apart."
        yield "Scores move together", f"{names[pair.first]} and {names[pair.second]}", detail, ""
    yield from _alike(insights)


def _alike(insights: Insights) -> Iterator[tuple[str, str, str, str]]:
    for group in insights.alike:
        detail = f"About {percent(round(group.overlap, 1))} of their wording is the same. That does not say why."
        yield "Near-identical essays", "", detail, ", ".join(essay.name for essay in group.essays)
    if insights.uncompared:
        yield "Near-identical essays", "", f"The last {insights.uncompared:,} essays were not compared.", ""
