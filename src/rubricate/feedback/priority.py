"""Which essays most need a human."""

from rubricate.result import DECIMALS, Result
from rubricate.rubric import Rubric


def review_priority(rubric: Rubric, result: Result) -> float:
    """Half is for having a flag. Half is the share of the points on which the teacher would probably differ."""
    doubted = [
        (topic.weight * topic.scale.width, 1 - confidence)
        for topic in rubric.topics
        if (confidence := result.topics[topic.id].confidence) is not None
    ]
    doubt = sum(points * chance for points, chance in doubted) / (sum(points for points, _ in doubted) or 1)
    return round((bool(result.flags) + doubt) / 2, DECIMALS)
