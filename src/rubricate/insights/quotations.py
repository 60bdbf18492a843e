"""Sentences to show the teacher: a strong one for each topic, and those that state the class's misconceptions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from rubricate.insights.synopsis import Synopsis
from rubricate.kinds import CONTENT, MOVE
from rubricate.rubric import Rubric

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
    """The strongest evidence of the best-scoring essays, if they score in the upper half of the scale.

    A move must have full marks, since any attempt at it is evidence. A skill has none: no one sentence earns it.
    """

    def __init__(self, rubric: Rubric) -> None:
        self._topics = [topic for topic in rubric.topics if topic.nature.kind in (CONTENT, MOVE)]
        self._least = {topic.id: topic.scale.max for topic in self._topics if topic.nature.kind == MOVE}
        self._best: dict[str, tuple[tuple[float, float], Quotation]] = {}

    def add(self, essay: Mention, text: str, scores: Mapping[str, float | None], synopsis: Synopsis) -> None:
        for topic in self._topics:
            if (id := topic.id) not in synopsis.best or (score := scores.get(id)) is None:
                continue
            if score <= topic.scale.min + topic.scale.width / 2 or score < self._least.get(id, score):
                continue
            strength, start, end = synopsis.best[id]
            if id not in self._best or (score, strength) > self._best[id][0]:
                self._best[id] = (score, strength), Quotation(essay, text[start:end])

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

    def add(self, essay: Mention, text: str, synopsis: Synopsis) -> None:
        held = {(id, belief): text[start:end] for id, belief, start, end in synopsis.wrong if id in self._topics}
        for key, said in held.items():
            self._essays[key] += 1
            if self._essays[key] <= MOST_QUOTED:
                excerpt = said if len(said) <= LONGEST_QUOTATION else f"{said[:LONGEST_QUOTATION]}…"
                self._quoted.setdefault(key, []).append(Quotation(essay, excerpt))

    def commonest(self) -> tuple[Misconception, ...]:
        return tuple(Misconception(*key, count, tuple(self._quoted[key])) for key, count in self._essays.most_common())
