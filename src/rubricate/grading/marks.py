"""The teacher's own scores, highlights and words, laid over the model's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from rubricate.essay import Span
from rubricate.feedback.advice import advise
from rubricate.feedback.remarks import COMMENT, STRENGTH
from rubricate.grading.scorecard import Scorecard, by_column, columns_of, overruled
from rubricate.result import CHECKED, TEACHER, UNCHECKED, Authorship, Feedback, Result, TopicResult
from rubricate.rubric import ORGANIZATION, Rubric


@dataclass(frozen=True, slots=True)
class PassageComment(Span):
    """The teacher's words on a stretch of the essay, and the column that they concern, if any."""

    words: str
    column: str | None = None


@dataclass(frozen=True, slots=True)
class Marks:
    """All that is the teacher's own in one essay, by column. Where a column is absent, the suggestion stands.

    A column's `highlights` replace the suggested evidence, and its `feedback` the suggested advice; either may be
    empty. `comment` is on the essay as a whole. Each of the `passages` has an id that lasts through its edits.
    """

    scores: Mapping[str, float] = field(default_factory=dict)
    highlights: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    feedback: Mapping[str, str] = field(default_factory=dict)
    comment: str = ""
    passages: Mapping[str, PassageComment] = field(default_factory=dict)


def scores_in(result: Result) -> dict[str, float]:
    return {column: found.score for column, found in by_column(result).items() if found.score is not None}


def as_it_counts(result: Result, rubric: Rubric) -> Result:
    """With the teacher's scores in place, and no highlight or advice that contradicts them. Every output shows this."""
    found = by_column(result)
    if all(found.get(column, TopicResult()).source == TEACHER for column in result.teacher_scores):
        return result
    return merge(rubric, result, replace(_words_in(result), scores=result.teacher_scores))


def _words_in(result: Result) -> Marks:
    own = [item for item in result.feedback if item.kind == COMMENT]
    passages = {
        str(n): PassageComment(item.start, item.end, item.message, item.topic)
        for n, item in enumerate(own)
        if item.start is not None and item.end is not None
    }
    notes = {item.topic or "": item.message for item in own if item.start is None}
    return Marks(comment=notes.pop("", ""), feedback=notes, passages=passages)


def merge(rubric: Rubric, suggestion: Result, marks: Marks, *, checked: bool = False) -> Result:
    """`checked` says that the teacher has read the suggestion, and lets the rest of it stand."""
    rest: Authorship = CHECKED if checked else UNCHECKED
    found = {column: _checked(own) if checked else own for column, own in by_column(suggestion).items()}
    for column, scale in rubric.scales.items():
        found[column] = overruled(found.get(column, TopicResult(source=rest)), marks.scores.get(column), scale)
    topics = {topic.id: _highlighted(found[topic.id], marks.highlights.get(topic.id)) for topic in rubric.topics}
    # Marks on the page are part of a topic's feedback, so the teacher who wants none of it said is rid of them too.
    topics |= {id: replace(topics[id], corrections=()) for id in topics if not marks.feedback.get(id, id).strip()}
    own = found[ORGANIZATION]
    organization = replace(suggestion.organization, source=own.source, suggested=own.suggested)
    if own.source == TEACHER:
        organization = replace(
            organization, score=own.score, expected=own.score, reasons=own.reasons, provisional=False
        )
    result = replace(suggestion, topics=topics, organization=organization, teacher_scores=dict(marks.scores))
    suggested = [replace(item, source=rest) for item in advise(rubric, result) if not _answered(item, marks)]
    advice = _edited(suggested, marks.feedback)
    comment = [Feedback(COMMENT, marks.comment, source=TEACHER)] if marks.comment.strip() else []
    placed = sorted(marks.passages.values(), key=lambda own: (own.start, own.end))
    comment += [Feedback(COMMENT, own.words, own.column, own.start, own.end, source=TEACHER) for own in placed]
    return replace(result, total=Scorecard.of(result, columns_of(rubric)).total, feedback=(*comment, *advice))


def awaiting_check(result: Result) -> Result:
    """For an essay that went back to the queue. Its scores are unchanged, but nobody vouches for them."""
    topics = {id: replace(found, source=UNCHECKED) for id, found in result.topics.items()}
    organization = replace(result.organization, source=UNCHECKED)
    return replace(result, topics=topics, organization=organization, teacher_scores={})


def _checked(found: TopicResult) -> TopicResult:
    return replace(found, source=CHECKED, evidence_source=CHECKED)


def _highlighted(found: TopicResult, spans: tuple[Span, ...] | None) -> TopicResult:
    if spans is None:
        return found
    standing = tuple(claim for claim in found.misconceptions if not any(map(claim.overlaps, spans)))
    return replace(found, evidence=spans, misconceptions=standing, evidence_source=TEACHER)


def _answered(item: Feedback, marks: Marks) -> bool:
    """The model does not praise a sentence on which the teacher has had their own say."""
    if item.kind != STRENGTH or item.start is None or item.end is None:
        return False
    praised = Span(item.start, item.end)
    return any(own.column in (None, item.topic) and own.overlaps(praised) for own in marks.passages.values())


def _edited(advice: list[Feedback], edits: Mapping[str, str]) -> Iterator[Feedback]:
    """The teacher's words for a column take the place of all its advice, and inherit neither its kind nor its place."""
    waiting = {column: words for column, words in edits.items() if words.strip()}
    for item in advice:
        if (column := item.topic or ORGANIZATION) not in edits:
            yield item
        elif column in waiting:
            yield Feedback(COMMENT, waiting.pop(column), column, source=TEACHER)
    for column, words in waiting.items():
        yield Feedback(COMMENT, words, column, source=TEACHER)
