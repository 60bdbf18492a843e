"""One Result from the model's suggestion and the teacher's marks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from rubricate.feedback.advice import advise
from rubricate.feedback.remarks import COMMENT, PARTIAL
from rubricate.result import Feedback, Result, TopicResult
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.workspace.records import Marks

RESULT = TypeAdapter(Result)


def scores_in(result: Result) -> dict[str, float]:
    scores = {id: topic.score for id, topic in result.topics.items()} | {ORGANIZATION: result.organization.score}
    return {column: score for column, score in scores.items() if score is not None}


def merge(rubric: Rubric, suggestion: Result, marks: Marks) -> Result:
    topics = {t.id: _topic(suggestion.topics.get(t.id, TopicResult()), t.id, t.scale.min, marks) for t in rubric.topics}
    organization = suggestion.organization
    if (own := marks.scores.get(ORGANIZATION)) is not None:
        reasons = organization.reasons if own == organization.score else ()  # they explain the model's score
        organization = replace(organization, score=own, expected=own, reasons=reasons)
    result = replace(suggestion, topics=topics, organization=organization)
    feedback = tuple(_edited(advise(rubric, result), marks.feedback))
    comment = (Feedback(COMMENT, marks.comment),) if marks.comment.strip() else ()
    return replace(result, total=rubric.total(scores_in(result)), feedback=comment + feedback)


def _topic(found: TopicResult, id: str, lowest: float, marks: Marks) -> TopicResult:
    if (score := marks.scores.get(id)) is not None:
        overruled = found.score is not None and score > found.score
        evidence = found.evidence if score > lowest else ()
        found = TopicResult(score, score, False, evidence, None, () if overruled else found.misconceptions)
    if (spans := marks.highlights.get(id)) is not None:
        slips = tuple(slip for slip in found.misconceptions if not any(map(slip.overlaps, spans)))
        found = replace(found, evidence=spans, misconceptions=slips)
    return found


def _edited(advice: tuple[Feedback, ...], edits: Mapping[str, str]) -> Iterator[Feedback]:
    """The teacher's words for a column take the place of its first item, and its others go."""
    waiting = {column: words for column, words in edits.items() if words.strip()}
    for item in advice:
        if (column := item.topic or ORGANIZATION) not in edits:
            yield item
        elif column in waiting:
            yield replace(item, message=waiting.pop(column))
    for column, words in waiting.items():
        yield Feedback(PARTIAL, words, None if column == ORGANIZATION else column)
