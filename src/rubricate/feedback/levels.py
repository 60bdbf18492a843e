"""The teacher's own words for a score: their feedback for it, or the level reached and what the next one asks."""

from collections.abc import Mapping

from rubricate.rubric import Topic
from rubricate.scale import TOLERANCE


def own_words(topic: Topic, score: float) -> str | None:
    """On a continuous scale, the wording for the nearest level stands for the scores around it."""
    score = score if score in topic.feedback else topic.level_of(score)
    if topic.feedback and not topic.scale.levels:
        score = min((*topic.feedback, topic.scale.min, topic.scale.max), key=lambda level: abs(level - score))
    return topic.feedback.get(score)


def from_descriptors(topic: Topic, score: float, provisional: bool, phrases: Mapping[str, str]) -> str:
    """The lowest level's descriptor is left out: it says only what is lacking, and the next says it as an aim."""
    score = topic.level_of(score)
    reached = max((level for level in topic.descriptors if level <= score + TOLERANCE), default=None)
    following = min((level for level in topic.descriptors if level > score + TOLERANCE), default=None)
    said = {"likely" if provisional else "reached": None if reached == topic.scale.min else reached, "next": following}
    return " ".join(
        phrases[f"descriptor.{key}"].format(
            level=_name(topic, level, phrases), descriptor=_sentence(topic.descriptors[level])
        )
        for key, level in said.items()
        if level is not None
    )


def _name(topic: Topic, level: float, phrases: Mapping[str, str]) -> str:
    names = [name for name, score in topic.levels.items() if abs(score - level) < TOLERANCE]
    return (
        phrases["topic.titled"].format(title=names[0])
        if len(names) == 1
        else phrases["descriptor.unnamed"].format(score=level)
    )


def _sentence(descriptor: str) -> str:
    words = " ".join(descriptor.split())
    return words if words.endswith((".", "!", "?", "”", "。")) else f"{words}."
