"""An essay's scores as the page shows them: one for each column of the rubric, and their sum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from rubricate.result import Result, TopicResult
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.scale import TOLERANCE, Scale


@dataclass(frozen=True, slots=True)
class Column:
    """A topic, or organization. Its `number` names it wherever its colour does."""

    number: int
    id: str
    name: str
    scale: Scale
    weight: float
    description: str = ""
    levels: Mapping[str, float] = field(default_factory=dict)
    manual: bool = False

    @property
    def gloss(self) -> str:
        """The description of a topic that has no title, whose id alone may tell a reader nothing."""
        return self.description if self.name == self.id else ""

    @property
    def is_content(self) -> bool:
        """Whether its score is earned by sentences."""
        return not self.manual and self.id != ORGANIZATION


def columns_of(rubric: Rubric) -> tuple[Column, ...]:
    columns = [
        Column(n, topic.id, topic.name, topic.scale, topic.weight, topic.description, topic.levels, topic.manual)
        for n, topic in enumerate(rubric.topics, 1)
    ]
    if (organization := rubric.organization) and organization.scale:
        columns.append(Column(len(columns) + 1, ORGANIZATION, "Organization", organization.scale, organization.weight))
    return tuple(columns)


@dataclass(frozen=True, slots=True)
class Score:
    column: Column
    value: float | None
    provisional: bool
    has_evidence: bool

    @property
    def level(self) -> str:
        """The rubric's name for this score. Several names can share one."""
        if self.value is None:
            return ""
        return " / ".join(name for name, value in self.column.levels.items() if abs(value - self.value) < TOLERANCE)

    @property
    def shade(self) -> int | None:
        """From 0 to 4, with the two ends kept for the ends of the scale."""
        if self.value is None:
            return None
        share = (self.value - self.column.scale.min) / self.column.scale.width
        return 0 if share <= 0 else 4 if share >= 1 else 1 + int(share * 3)


@dataclass(frozen=True, slots=True)
class Scorecard:
    """`earned` and `possible` are weighted, and cover only the columns that were scored."""

    scores: tuple[Score, ...]
    earned: float
    possible: float
    provisional: bool
    missing: tuple[Column, ...]

    @classmethod
    def of(cls, result: Result, columns: Sequence[Column]) -> Self:
        found = {**result.topics, ORGANIZATION: TopicResult(result.organization.score)}
        scores = tuple(_score(column, found.get(column.id, TopicResult())) for column in columns)
        counting = [score for score in scores if score.column.weight]
        return cls(
            scores,
            earned=sum(score.column.weight * score.value for score in counting if score.value is not None),
            possible=sum(score.column.weight * score.column.scale.max for score in counting if score.value is not None),
            provisional=any(score.provisional for score in counting),
            missing=tuple(score.column for score in counting if score.value is None),
        )

    @property
    def topics(self) -> list[Score]:
        return [score for score in self.scores if score.column.id != ORGANIZATION]

    @property
    def organization(self) -> Score | None:
        return next((score for score in self.scores if score.column.id == ORGANIZATION), None)

    @property
    def share(self) -> float | None:
        """The result's total when nothing is missing."""
        return self.earned / self.possible if self.possible > 0 else None


def _score(column: Column, topic: TopicResult) -> Score:
    return Score(column, topic.score, topic.provisional and topic.score is not None, bool(topic.evidence))
