"""What to tell the student, and in which order."""

from collections.abc import Iterator, Mapping, Sequence

from rubricate.feedback.remarks import COMMENT, STRENGTH, Remark
from rubricate.feedback.structure import structure_remarks
from rubricate.feedback.topics import topic_remarks
from rubricate.languages import phrases_for
from rubricate.result import Feedback, Result
from rubricate.rubric import Rubric

MOST_STEPS = 3


def advise(rubric: Rubric, result: Result) -> tuple[Feedback, ...]:
    """The changes to make, those that would gain most first, and then what was done well."""
    remarks = _remarks(rubric, result, phrases_for(rubric.language))
    ranked = sorted(remarks, key=lambda remark: (remark.item.kind == STRENGTH, -remark.gain, -remark.reach))
    return tuple(remark.item for remark in ranked)


def first_steps(feedback: Sequence[Feedback]) -> list[int]:
    """The positions of the changes to start with."""
    return [n for n, item in enumerate(feedback) if item.kind not in (STRENGTH, COMMENT)][:MOST_STEPS]


def _remarks(rubric: Rubric, result: Result, phrases: Mapping[str, str]) -> Iterator[Remark]:
    yield from topic_remarks(rubric.topics, result, phrases)
    if rubric.organization:
        yield from structure_remarks(rubric.organization, result.organization, phrases)
