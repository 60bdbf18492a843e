"""One essay as the review page shows it: the teacher's form laid over the suggestion."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

from rubricate.essay import Span
from rubricate.grading.marks import merge, scores_in
from rubricate.grading.scorecard import Column, Score, Scorecard, by_column, columns_of
from rubricate.report.highlights import Piece, highlight
from rubricate.report.outline import OutlineItem
from rubricate.result import Result, TopicResult
from rubricate.rubric import ORGANIZATION
from rubricate.web.review_form import ReviewForm, as_seen, figure, sentences_at
from rubricate.workspace import Review

MOST_BUTTONS = 11

Passage = tuple[int | None, list[Piece]]  # a sentence's position and pieces; None for what lies between sentences


@dataclass(frozen=True, slots=True)
class ScoreField:
    """One column of the rubric. `sentences` is None where there is nothing to highlight."""

    column: Column
    own: str
    suggested: str
    found: TopicResult
    wrong: bool
    sentences: frozenset[int] | None
    descriptors: dict[float, str]

    @property
    def levels(self) -> dict[str, str]:
        """Each score with its name. Empty where the score is better typed."""
        levels = self.column.scale.levels
        if self.wrong or len(levels) > MOST_BUTTONS:
            return {}
        return {figure(level): Score(self.column, level).level for level in levels}


@dataclass(frozen=True, slots=True)
class FeedbackBox:
    id: str
    name: str
    column: Column | None
    offered: str
    words: str


@dataclass(frozen=True, slots=True)
class ReviewView:
    result: Result
    card: Scorecard
    rows: list[ScoreField]
    notes: list[FeedbackBox]
    paragraphs: list[list[Passage]]
    seen: str

    @classmethod
    def of(cls, review: Review, form: ReviewForm) -> Self:
        review = replace(review, suggestion=form.suggestion(review))
        columns = columns_of(review.rubric)
        marks = replace(form.marks(review), feedback={}, comment="")
        result = merge(review.rubric, review.suggestion or review.result, marks)
        rows = [_row(review, form, result, column) for column in columns]
        # Saving accepts the suggested scores, which firms up provisional wording. The teacher reads it as it will be.
        accepted = merge(review.rubric, result, replace(marks, scores=scores_in(result)))
        notes = list(_notes(review, form, accepted, columns))
        card, paragraphs = Scorecard.of(result, columns), _paragraphs(result, columns)
        return cls(result, card, rows, notes, paragraphs, as_seen(review.suggestion))


def _row(review: Review, form: ReviewForm, result: Result, column: Column) -> ScoreField:
    id, suggestion = column.id, review.suggestion
    found = by_column(suggestion).get(id, TopicResult()) if suggestion else TopicResult()
    markable = id != ORGANIZATION and result.sentences and not review.blind
    return ScoreField(
        column,
        own=form.scores.get(id, ""),
        suggested=figure(scores_in(suggestion).get(id) if suggestion else None),
        found=found,
        wrong=id in form.wrong(review.rubric.scales),
        sentences=sentences_at(result, result.topics[id].evidence) if markable else None,
        descriptors=next((topic.descriptors for topic in review.rubric.topics if topic.id == id), {}),
    )


def _notes(review: Review, form: ReviewForm, result: Result, columns: tuple[Column, ...]) -> Iterator[FeedbackBox]:
    names = {topic.id: topic.name for topic in review.rubric.topics}
    names |= {ORGANIZATION: "Organization"} if review.rubric.organization else {}
    advice = () if review.blind else result.feedback
    for id, name in names.items():
        if id in form.feedback or not review.blind:
            offered = "\n".join(item.message for item in advice if (item.topic or ORGANIZATION) == id)
            column = next((column for column in columns if column.id == id), None)
            yield FeedbackBox(id, name, column, offered, form.feedback.get(id, offered))


def _paragraphs(result: Result, columns: tuple[Column, ...]) -> list[list[Passage]]:
    entries = [
        OutlineItem(str(n), "", Span(sentence.start, sentence.end)) for n, sentence in enumerate(result.sentences)
    ]
    current: OutlineItem | None = None

    def sentence_of(piece: Piece) -> int | None:
        nonlocal current
        current = piece.entries[0] if piece.entries else current
        return int(current.key) if current and current.span and piece.start < current.span.end else None

    return [[(n, list(run)) for n, run in groupby(row, sentence_of)] for row in highlight(result, columns, entries)]
