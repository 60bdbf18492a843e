"""One Result from the model's suggestion and the teacher's marks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pydantic import TypeAdapter

from rubricate.feedback.advice import advise
from rubricate.feedback.remarks import COMMENT, PARTIAL
from rubricate.grading.marks import overrule
from rubricate.result import Feedback, Result, TopicResult
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.workspace.records import Marks

RESULT = TypeAdapter(Result)


def merge(rubric: Rubric, suggestion: Result, marks: Marks) -> Result:
    result = overrule(rubric, suggestion, marks.scores)
    result = replace(result, topics={id: _highlighted(found, id, marks) for id, found in result.topics.items()})
    feedback = tuple(_edited(advise(rubric, result), marks.feedback))
    comment = (Feedback(COMMENT, marks.comment),) if marks.comment.strip() else ()
    return replace(result, feedback=comment + feedback)


def _highlighted(found: TopicResult, id: str, marks: Marks) -> TopicResult:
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
