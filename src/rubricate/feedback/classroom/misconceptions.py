"""The misconceptions that a class holds."""

from collections import Counter
from dataclasses import dataclass

from rubricate.feedback.classroom.mentions import Mention, Quotation
from rubricate.result import Result
from rubricate.rubric import Rubric

MOST_QUOTED = 3
LONGEST_QUOTATION = 300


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
