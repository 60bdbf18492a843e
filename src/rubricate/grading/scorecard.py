"""Which score counts in each column of the rubric, and their total."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from rubricate.kinds import CONTENT, MANUAL, MOVE, Nature
from rubricate.result import TEACHER, UNCHECKED, Authorship, Result, TopicResult
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.scale import TOLERANCE, Scale, level_of

_NOTHING, _CONTENT = TopicResult(), Nature(CONTENT)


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
    nature: Nature = _CONTENT
    ranges: Mapping[float, float] = field(default_factory=dict)

    @property
    def gloss(self) -> str:
        """The description of a topic that has no title, whose id alone may tell a reader nothing."""
        return self.description if self.name == self.id else ""

    @property
    def manual(self) -> bool:
        return self.nature.kind == MANUAL

    @property
    def needs_evidence(self) -> bool:
        """Whether its score is earned by sentences."""
        return self.nature.kind in (CONTENT, MOVE)


def columns_of(rubric: Rubric) -> tuple[Column, ...]:
    return tuple(
        Column(n, own.id, own.name, own.scale, own.weight, own.description, own.levels, own.nature, own.ranges)
        for n, own in enumerate(rubric.criteria, 1)
    )


def by_column(result: Result) -> dict[str, TopicResult]:
    own = result.organization
    organization = TopicResult(
        own.score, None, own.provisional, source=own.source, verdict=own.verdict, suggested=own.suggested
    )
    return {**result.topics, ORGANIZATION: replace(organization, reasons=own.reasons)}


def overruled(found: TopicResult, score: float | None, scale: Scale) -> TopicResult:
    """The teacher's score, if there is one, takes the model's place, and what contradicts it goes."""
    if score is None or (found.source, found.score) == (TEACHER, score):
        return found
    return replace(
        found,
        score=score,
        expected=score,
        provisional=False,
        evidence=found.evidence if score > scale.min else (),
        confidence=None,
        misconceptions=() if found.score is not None and score > found.score else found.misconceptions,
        reasons=found.reasons if score == found.score else (),  # they explain the model's score
        source=TEACHER,
        suggested=found.suggested if found.source == TEACHER else found.score,
    )


@dataclass(frozen=True, slots=True)
class Score:
    column: Column
    value: float | None
    provisional: bool = False
    has_evidence: bool = False
    source: Authorship = UNCHECKED
    verdict: str | None = None
    suggested: float | None = None

    @classmethod
    def of(cls, column: Column, found: TopicResult, own: float | None) -> Self:
        """`own` is the teacher's score."""
        topic = overruled(found, own, column.scale)
        provisional = topic.provisional and topic.score is not None
        return cls(column, topic.score, provisional, bool(topic.evidence), topic.source, topic.verdict, topic.suggested)

    @property
    def unchecked(self) -> bool:
        return self.value is not None and self.source == UNCHECKED

    @property
    def level(self) -> str:
        """The rubric's name for this score. Several names can share one."""
        if self.value is None:
            return ""
        level = level_of(self.value, self.column.ranges, self.column.levels.values())
        return " / ".join(name for name, value in self.column.levels.items() if abs(value - level) < TOLERANCE)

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
        return cls.add_up(by_column(result), result.teacher_scores, columns)

    @classmethod
    def add_up(cls, found: Mapping[str, TopicResult], own: Mapping[str, float], columns: Sequence[Column]) -> Self:
        """`own` are the teacher's scores."""
        return cls.summing([Score.of(column, found.get(column.id, _NOTHING), own.get(column.id)) for column in columns])

    @classmethod
    def summing(cls, scores: Sequence[Score]) -> Self:
        counting = [score for score in scores if score.column.weight]
        return cls(
            tuple(scores),
            earned=sum(score.column.weight * score.value for score in counting if score.value is not None),
            possible=sum(score.column.weight * score.column.scale.max for score in counting if score.value is not None),
            provisional=any(score.provisional for score in counting),
            missing=tuple(score.column for score in counting if score.value is None),
        )

    @property
    def topics(self) -> list[Score]:
        return [score for score in self.scores if score.column.id != ORGANIZATION]

    @property
    def counting(self) -> list[Score]:
        """All of them, where the rubric gives none any weight."""
        return [score for score in self.scores if score.column.weight] or list(self.scores)

    @property
    def organization(self) -> Score | None:
        return next((score for score in self.scores if score.column.id == ORGANIZATION), None)

    @property
    def share(self) -> float | None:
        """So far."""
        return self.earned / self.possible if self.possible > 0 else None

    @property
    def total(self) -> float | None:
        return None if self.missing else self.share

    @property
    def unchecked(self) -> bool:
        """Whether the total rests on a score that nobody has checked."""
        return any(score.unchecked and score.column.weight for score in self.scores)
