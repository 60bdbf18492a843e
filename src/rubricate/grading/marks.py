"""The teacher's own scores in place of the model's."""

from collections.abc import Mapping
from dataclasses import replace

from rubricate.result import Result, TopicResult
from rubricate.rubric import ORGANIZATION, Rubric


def scores_in(result: Result) -> dict[str, float]:
    scores = {id: topic.score for id, topic in result.topics.items()} | {ORGANIZATION: result.organization.score}
    return {column: score for column, score in scores.items() if score is not None}


def overrule(rubric: Rubric, result: Result, scores: Mapping[str, float]) -> Result:
    """The total follows. The feedback does not: `advise` gives it anew."""
    topics = {
        t.id: _topic(result.topics.get(t.id, TopicResult()), scores.get(t.id), t.scale.min) for t in rubric.topics
    }
    organization = result.organization
    if (own := scores.get(ORGANIZATION)) is not None:
        reasons = organization.reasons if own == organization.score else ()  # they explain the model's score
        organization = replace(organization, score=own, expected=own, reasons=reasons)
    result = replace(result, topics=topics, organization=organization)
    return replace(result, total=rubric.total(scores_in(result)))


def _topic(found: TopicResult, score: float | None, lowest: float) -> TopicResult:
    if score is None:
        return found
    raised = found.score is not None and score > found.score
    return TopicResult(
        score, score, False, found.evidence if score > lowest else (), None, () if raised else found.misconceptions
    )
