"""What a teacher must read of one essay to score one criterion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.essay import Span
from rubricate.kinds import SKILL
from rubricate.numeric import Floats, unit
from rubricate.result import Result
from rubricate.rubric import ORGANIZATION
from rubricate.text.document import consecutive, tidy
from rubricate.text.sentences import without_mark

LONGEST_ANSWER = 400  # characters; a text of no more is shown whole

# Evidence; only a wrong statement; neither; measures of the whole text; no suggestion; or the teacher's own score.
Basis = Literal["evidence", "wrong", "nothing", "measures", "none", "scored"]


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`spans` are sentences, the strongest first. Unless they were `found`, they are the nearest or the opening.

    `read` are the sentences that are compared: those, or all of a short answer's.
    """

    basis: Basis
    spans: tuple[Span, ...] = ()
    read: tuple[Span, ...] = ()
    wrong: tuple[Span, ...] = ()
    suggested: float | None = None
    expected: float | None = None
    provisional: bool = False
    reasons: tuple[str, ...] = ()
    outline: tuple[str, ...] = ()
    found: bool = False


def is_answer(text: str) -> bool:
    return len(text) <= LONGEST_ANSWER


def excerpt_of(result: Result, column: str, highlights: Sequence[Span] | None = None) -> Excerpt:
    """The teacher's own `highlights` take the place of the model's evidence."""
    found = result.organization if column == ORGANIZATION else result.topics.get(column)
    if found is None or found.score is None:
        return Excerpt("none", read=_plain(result.sentences) if is_answer(result.text) else ())
    reasons = tuple(reason.message for reason in found.reasons)
    excerpt = Excerpt("measures", (), (), (), found.score, found.expected, found.provisional, reasons)
    if column == ORGANIZATION:
        excerpt = replace(excerpt, outline=tuple(filter(None, (own.function for own in result.paragraphs))))
    else:
        topic = result.topics[column]
        ranked = sorted(result.sentences, key=lambda sentence: -sentence.strength.get(column, 0))
        evidence = _touching(ranked, topic.evidence if highlights is None else highlights)
        wrong = _touching(ranked, topic.misconceptions)
        excerpt = replace(excerpt, found=bool(evidence or wrong))
        if topic.kind == SKILL:
            excerpt = replace(excerpt, spans=evidence or _plain(result.sentences[:1]))
        else:
            basis: Basis = "evidence" if evidence else "wrong" if wrong else "nothing"
            spans = tuple(dict.fromkeys((*evidence[:1], *wrong, *evidence))) or _plain(ranked[:1])
            excerpt = replace(excerpt, basis=basis, spans=spans, wrong=wrong, reasons=())
    compared = () if excerpt.basis == "measures" else excerpt.spans
    return replace(excerpt, read=_plain(result.sentences) if is_answer(result.text) else compared)


def sentences_of(text: str, excerpt: Excerpt) -> list[str]:
    """As scoring read them, so that their vectors are in the cache and are erased with the essay."""
    return [tidy(without_mark(span.of(text))) for span in sorted(excerpt.read, key=lambda span: span.start)]


def mean_vectors(passages: Sequence[Sequence[str]], encoder: Encoder) -> Floats:
    """A row for each passage: of unit length, or zero if it has no sentence."""
    vectors = encoder.encode([sentence for own in passages for sentence in own])
    return unit(np.array([vectors[rows.start : rows.stop].sum(axis=0) for rows in consecutive(passages)]))


def _touching(sentences: Sequence[Span], spans: Sequence[Span]) -> tuple[Span, ...]:
    return _plain([sentence for sentence in sentences if any(map(sentence.overlaps, spans))]) if spans else ()


def _plain(spans: Sequence[Span]) -> tuple[Span, ...]:
    return tuple(Span(span.start, span.end) for span in spans)
