"""Feedback on each topic: what was seen, then what to do. A title keeps the rubric's answers out of it."""

from collections.abc import Iterator, Mapping, Sequence

from rubricate.essay import Span
from rubricate.feedback.craft import craft_remarks
from rubricate.feedback.levels import from_descriptors, own_words
from rubricate.feedback.remarks import MISCONCEPTION, MISSING, PARTIAL, STRENGTH, Remark
from rubricate.kinds import MANUAL, MOVE, SKILL
from rubricate.result import UNCHECKED, UNSURE, Feedback, Result, TopicResult
from rubricate.rubric import Topic

VARIANTS = 4  # of each numbered phrase


def topic_remarks(topics: Sequence[Topic], result: Result, phrases: Mapping[str, str]) -> Iterator[Remark]:
    writer = _Writer(result, phrases)
    for topic in topics:
        if (found := result.topics.get(topic.id)) and found.kind in (MOVE, SKILL):
            yield from craft_remarks(topic, result, phrases)
        elif found:
            yield from writer.remarks(topic, found)


class _Writer:
    """Writes for one essay, and takes each phrase's variants in turn."""

    def __init__(self, result: Result, phrases: Mapping[str, str]) -> None:
        self._phrases = phrases
        self._turns: dict[str, int] = {}
        self._strengths = {sentence.start: sentence.strength for sentence in result.sentences}
        self._mistaken = [span for found in result.topics.values() for span in found.misconceptions]

    def remarks(self, topic: Topic, found: TopicResult) -> Iterator[Remark]:
        if (score := found.score) is None:
            return
        scale = topic.scale
        kind = STRENGTH if score >= scale.max else PARTIAL if score > scale.min else MISSING
        gain = topic.weight * (scale.max - score)
        reach = ((score if found.expected is None else found.expected) - scale.min) / scale.width
        for n, claim in enumerate(found.misconceptions, 1):
            which = "known" if claim.label else "reversed"
            message = self._phrases[f"misconception.{which if n == 1 else 'again'}"].format(topic=self._name(topic))
            if n == 1:
                own = own_words(topic, score) if kind == MISSING else None
                message += f" {own or self._phrases['misconception.action']}"
            item = Feedback(MISCONCEPTION, message, topic.id, claim.start, claim.end, topic.example)
            yield Remark(item, max(gain, topic.weight * scale.width / 2) / n, 1)
        if kind == MISSING and found.misconceptions:
            return  # the student did write about it
        if found.caveat == UNSURE and found.source == UNCHECKED:  # it may be wrong, so it is not praised
            message = self._phrases["misconception.unsure"].format(topic=self._name(topic))
            if kind == MISSING:
                message += f" {own_words(topic, score) or self._next('action.missing', drift=1)}"
            item = Feedback(PARTIAL if kind == STRENGTH else kind, message, topic.id, None, None, topic.example)
            yield Remark(item, gain, reach)
            return
        span = None if kind == MISSING else self._best_sentence(topic, found)
        if kind == STRENGTH and span is None and (found.evidence or found.misconceptions):
            return
        message = self._message(kind, topic, score, found, placed=span is not None)
        start, end = (span.start, span.end) if span else (None, None)
        item = Feedback(kind, message, topic.id, start, end, None if kind == STRENGTH else topic.example)
        yield Remark(item, gain / (len(found.misconceptions) + 1), reach)

    def _best_sentence(self, topic: Topic, found: TopicResult) -> Span | None:
        sound = [span for span in found.evidence if not any(map(span.overlaps, self._mistaken))]
        return max(sound, key=lambda span: self._strengths.get(span.start, {}).get(topic.id, 0), default=None)

    def _message(self, kind: str, topic: Topic, score: float, found: TopicResult, placed: bool) -> str:
        own, provisional, manual = own_words(topic, score), found.provisional, MANUAL in (found.kind, topic.nature.kind)
        if own and not provisional:
            return own
        if placed or (kind == MISSING and not manual):
            seen = self._next(f"{'provisional' if provisional else 'seen'}.{kind}")
        else:
            seen = self._phrases["overall.strength" if kind == STRENGTH else "overall.partial"]
        secret = topic.title and not topic.show_descriptors
        action = own or ("" if secret else from_descriptors(topic, score, provisional, self._phrases))
        if not action and kind != STRENGTH and not manual:
            action = self._next(f"action.{kind}", drift=1)
        return f"{seen.format(topic=self._name(topic))} {action}".rstrip()

    def _name(self, topic: Topic) -> str:
        if topic.title:
            return self._phrases["topic.titled"].format(title=topic.title)
        return self._phrases["topic.untitled"].format(description=topic.gist)

    def _next(self, key: str, drift: int = 0) -> str:
        """`drift` shifts each further round, so that two phrases taken together do not pair up as before."""
        turn = self._turns.get(key, 0)
        self._turns[key] = turn + 1
        return self._phrases[f"{key}_{(turn + drift * (turn // VARIANTS)) % VARIANTS + 1}"]
