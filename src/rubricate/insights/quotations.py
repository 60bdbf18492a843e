"""Sentences to show the teacher: a strong one for each topic, and those that state the class's misconceptions."""

from collections import Counter
from dataclasses import dataclass

from rubricate.kinds import CONTENT, MOVE
from rubricate.result import Result
from rubricate.rubric import Rubric

SHORTEST, LONGEST = 20, 300  # characters: less does not stand alone, and more is seldom one sentence
MOST_QUOTED = 3
LONGEST_QUOTATION = 300


@dataclass(frozen=True, slots=True)
class Mention:
    """`number` is the essay's place in the class, from 1: ids can repeat."""

    number: int
    name: str


@dataclass(frozen=True, slots=True)
class Quotation:
    essay: Mention
    text: str


class StrongExamples:
    """The strongest evidence of the best-scoring unflagged essays, if they score in the upper half of the scale.

    A move must have full marks, since any attempt at it is evidence. A skill has none: no one sentence earns it.
    """

    def __init__(self, rubric: Rubric) -> None:
        self._topics = [topic for topic in rubric.topics if topic.nature.kind in (CONTENT, MOVE)]
        self._least = {topic.id: topic.scale.max for topic in self._topics if topic.nature.kind == MOVE}
        self._best: dict[str, tuple[tuple[float, float], Quotation]] = {}

    def add(self, essay: Mention, result: Result) -> None:
        if result.flags:
            return
        mistaken = {span.start for found in result.topics.values() for span in found.misconceptions}
        usable = {
            sentence.start: sentence
            for sentence in result.sentences
            if SHORTEST <= sentence.end - sentence.start <= LONGEST and sentence.start not in mistaken
        }
        for topic in self._topics:
            found = result.topics.get(topic.id)
            if found is None or found.score is None or found.score <= topic.scale.min + topic.scale.width / 2:
                continue
            if found.score < self._least.get(topic.id, found.score):
                continue
            for sentence in (usable[span.start] for span in found.evidence if span.start in usable):
                merit = found.score, sentence.strength.get(topic.id, 0)
                if topic.id not in self._best or merit > self._best[topic.id][0]:
                    self._best[topic.id] = merit, Quotation(essay, sentence.of(result.text))

    def by_topic(self) -> dict[str, Quotation]:
        return {topic.id: self._best[topic.id][1] for topic in self._topics if topic.id in self._best}


@dataclass(frozen=True, slots=True)
class Misconception:
    """`belief` is the rubric's wording, or empty where the topic's own claim is contradicted."""

    topic: str
    belief: str
    essays: int
    quotations: tuple[Quotation, ...]


class Misconceptions:
    def __init__(self, rubric: Rubric) -> None:
        self._topics = {topic.id for topic in rubric.content_topics}
        self._essays: Counter[tuple[str, str]] = Counter()
        self._quoted: dict[tuple[str, str], list[Quotation]] = {}

    def add(self, essay: Mention, result: Result) -> None:
        held = {
            (id, span.label): span.of(result.text)
            for id, found in result.topics.items()
            if id in self._topics
            for span in found.misconceptions
        }
        for key, text in held.items():
            self._essays[key] += 1
            if self._essays[key] <= MOST_QUOTED:
                excerpt = text if len(text) <= LONGEST_QUOTATION else f"{text[:LONGEST_QUOTATION]}…"
                self._quoted.setdefault(key, []).append(Quotation(essay, excerpt))

    def commonest(self) -> tuple[Misconception, ...]:
        return tuple(Misconception(*key, count, tuple(self._quoted[key])) for key, count in self._essays.most_common())
