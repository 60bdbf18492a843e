"""The essays that most need a human, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

from rubricate.insights.quotations import Mention
from rubricate.result import DECIMALS, Result
from rubricate.rubric import Rubric

MOST_ESSAYS = 5
MOST_NAMED = 2  # flags or topics in one essay's reasons


def review_priority(rubric: Rubric, result: Result) -> float:
    """Half is for having a flag. Half is the share of the points on which the teacher would probably differ.

    Where a second reader differs much from the model, most of what is left of that half is added.
    """
    doubted = [
        (topic.weight * topic.scale.width, 1 - confidence)
        for topic in rubric.topics
        if (confidence := result.topics[topic.id].confidence) is not None
    ]
    doubt = sum(points * chance for points, chance in doubted) / (sum(points for points, _ in doubted) or 1)
    if disputed := _disputed(rubric, result):
        doubt += (1 - doubt) * (1 + len(disputed) / len(rubric.criteria)) / 2
    return round((bool(result.flags) + doubt) / 2, DECIMALS)


def _disputed(rubric: Rubric, result: Result) -> list[str]:
    opinions = result.second_reading.opinions if result.second_reading else {}
    return [own.name for own in rubric.criteria if own.id in opinions and opinions[own.id].differs] if opinions else []


@dataclass(frozen=True, slots=True)
class ReviewItem:
    essay: Mention
    priority: float
    reasons: tuple[str, ...]


class Queue:
    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric
        self.first: list[ReviewItem] = []

    def add(self, essay: Mention, result: Result) -> None:
        if result.priority > 0 or result.flags:
            self.first.append(ReviewItem(essay, result.priority, tuple(review_reasons(result, self._rubric))))
            self.first.sort(key=lambda review: -review.priority)
            del self.first[MOST_ESSAYS:]


def review_reasons(result: Result, rubric: Rubric) -> Iterator[str]:
    yield from list(dict.fromkeys(flag.message for flag in result.flags))[:MOST_NAMED]
    topics = [(topic.name, result.topics[topic.id]) for topic in rubric.scored_topics if topic.id in result.topics]
    if mistaken := [name for name, found in topics if found.misconceptions]:
        yield f"Possible misconception: {', '.join(mistaken[:MOST_NAMED])}."
    if disputed := _disputed(rubric, result):
        yield f"The second reader differs on {', '.join(disputed[:MOST_NAMED])}."
    doubts = sorted((found.confidence, name) for name, found in topics if found.confidence is not None)
    if doubts and not result.flags:
        named = ", ".join(f"{name} ({confidence:.0%})" for confidence, name in doubts[:MOST_NAMED])
        yield f"Least sure of {named}."
    elif not result.flags and not mistaken and any(found.provisional for _, found in topics):
        yield "Its provisional scores are among the least certain."
