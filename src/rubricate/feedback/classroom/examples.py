"""A strong sentence for each topic, to show the class."""

from rubricate.feedback.classroom.mentions import Mention, Quotation
from rubricate.result import Result
from rubricate.rubric import Rubric

SHORTEST, LONGEST = 20, 300  # characters: less does not stand alone, and more is seldom one sentence


class Examples:
    """The strongest evidence of the best-scoring unflagged essays, if they score in the upper half of the scale."""

    def __init__(self, rubric: Rubric) -> None:
        self._topics = rubric.content_topics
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
            for sentence in (usable[span.start] for span in found.evidence if span.start in usable):
                merit = found.score, sentence.strength.get(topic.id, 0)
                if topic.id not in self._best or merit > self._best[topic.id][0]:
                    self._best[topic.id] = merit, Quotation(essay, sentence.of(result.text))

    def by_topic(self) -> dict[str, Quotation]:
        return {topic.id: self._best[topic.id][1] for topic in self._topics if topic.id in self._best}
