"""Every part, in one pass."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from operator import attrgetter

from rubricate.insights.entanglement import Entangled, Entanglement
from rubricate.insights.likeness import Alike, Likeness
from rubricate.insights.priority import Queue, ReviewItem
from rubricate.insights.quotations import Mention, Misconception, Misconceptions, Quotation, StrongExamples
from rubricate.insights.synopsis import Synopsis
from rubricate.result import Result
from rubricate.rubric import Rubric

_ID = attrgetter("id")


@dataclass(frozen=True, slots=True)
class Insights:
    """For the teacher alone. Topics are given by id. `uncompared` essays came too late to be checked for likeness."""

    review: tuple[ReviewItem, ...]
    misconceptions: tuple[Misconception, ...]
    examples: Mapping[str, Quotation]
    alike: tuple[Alike, ...]
    uncompared: int
    entangled: tuple[Entangled, ...]


class Classroom:
    """`name` says what to call an essay."""

    def __init__(self, rubric: Rubric, name: Callable[[Result], str] = _ID) -> None:
        self._name, self._essays = name, 0
        self._queue = Queue(rubric)
        self._misconceptions = Misconceptions(rubric)
        self._examples = StrongExamples(rubric)
        self._likeness = Likeness(rubric)
        self._entanglement = Entanglement(rubric)

    def add(self, result: Result, synopsis: Synopsis | None = None) -> None:
        scores = {id: found.score for id, found in result.topics.items()}
        essay = self.count(self._name(result), result.text, bool(result.flags), scores, synopsis or Synopsis.of(result))
        self._queue.add(essay, result)

    def count(
        self, name: str, text: str, flagged: bool, scores: Mapping[str, float | None], synopsis: Synopsis
    ) -> Mention:
        """For all but the review queue. A flagged essay is no example, and its zeros would tie all topics together."""
        self._essays += 1
        essay = Mention(self._essays, name)
        self._misconceptions.add(essay, text, synopsis)
        self._likeness.add(essay, text, synopsis.signature)
        if not flagged:
            self._examples.add(essay, text, scores, synopsis)
            self._entanglement.add(scores)
        return essay

    def insights(self) -> Insights:
        return Insights(
            tuple(self._queue.first),
            self._misconceptions.commonest(),
            self._examples.by_topic(),
            self._likeness.groups(),
            self._likeness.skipped,
            self._entanglement.pairs(),
        )


def survey(results: Iterable[Result], rubric: Rubric, name: Callable[[Result], str] = _ID) -> Insights:
    classroom = Classroom(rubric, name)
    for result in results:
        classroom.add(result)
    return classroom.insights()
