"""One essay as the review page shows it: the teacher's form laid over the suggestion."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

from rubricate.essay import Span
from rubricate.feedback.remarks import COMMENT
from rubricate.grading.clashes import Clash
from rubricate.grading.marks import Marks, PassageComment, merge, scores_in
from rubricate.grading.scorecard import Column, Score, Scorecard, by_column, columns_of
from rubricate.report.highlights import Piece, highlight
from rubricate.report.outline import OutlineItem
from rubricate.result import ReaderOpinion, Result, TopicResult
from rubricate.rubric import ORGANIZATION
from rubricate.web.review_form import CLASHES, OPENING, ReviewForm, as_seen
from rubricate.workspace import Review
from rubricate.workspace.marking.editing import new_clashes
from rubricate.workspace.marking.fields import figure, marks_of, off_scale, spans_in, spans_to_text, under, words_in

MOST_BUTTONS, MOST_LISTED = 11, 401  # levels

Passage = tuple[int | None, list[Piece]]  # a sentence's position and pieces; None for what lies between sentences


@dataclass(frozen=True, slots=True)
class ScoreField:
    """One column of the rubric. `highlights` is None where there is nothing to highlight."""

    column: Column
    own: str
    suggested: str
    found: TopicResult
    wrong: bool
    highlights: str | None
    descriptors: dict[float, str]
    opinion: ReaderOpinion | None

    @property
    def steps(self) -> list[str]:
        """Every score that can be given, unless there are very many."""
        levels = self.column.scale.levels
        return list(map(figure, levels)) if len(levels) <= MOST_LISTED else []

    @property
    def levels(self) -> dict[str, str]:
        """Each score with its name. Empty where the score is better typed."""
        levels = self.column.scale.levels
        if len(levels) > MOST_BUTTONS or self.own not in ("", *self.steps):
            return {}
        return {figure(level): Score(self.column, level).level for level in levels}


@dataclass(frozen=True, slots=True)
class FeedbackBox:
    id: str
    name: str
    column: Column | None
    offered: str
    words: str
    draft: str  # the second reader's


@dataclass(frozen=True, slots=True)
class Dispute:
    """A field with two versions, in words. One whose column has left the rubric has no `field`."""

    field: str
    name: str
    saved: str
    typed: str


@dataclass(frozen=True, slots=True)
class TextBlock:
    """A paragraph, with the comments that begin in it."""

    start: int
    passages: list[Passage]
    comments: dict[str, PassageComment]


@dataclass(frozen=True, slots=True)
class ReviewView:
    """`seen`, `opening` and `warned` are for the form to send back."""

    result: Result
    card: Scorecard
    rows: list[ScoreField]
    notes: list[FeedbackBox]
    paragraphs: list[TextBlock]
    clashes: list[Clash]
    disputes: list[Dispute]
    seen: str
    opening: str

    @classmethod
    def of(cls, review: Review, form: ReviewForm) -> Self:
        review = replace(review, suggestion=form.suggestion(review))
        rubric, columns = review.rubric, columns_of(review.rubric)
        marks = marks_of(form.fields, rubric, len(review.result.text))
        bare = Marks(marks.scores, marks.highlights)
        result = merge(rubric, review.suggestion or review.result, bare)
        # Saving accepts the suggested scores, which firms up provisional wording. The teacher reads it as it will be.
        accepted = merge(rubric, result, replace(bare, scores=scores_in(result), passages=marks.passages))
        return cls(
            result,
            Scorecard.of(result, columns),
            [_row(review, form, result, column) for column in columns],
            list(_notes(review, marks, accepted, columns)),
            _paragraphs(result, columns, marks),
            new_clashes(rubric, review.marks, replace(marks, scores=scores_in(result)), form.fields),
            list(_disputes(review, form, marks, columns)),
            as_seen(review.suggestion),
            OPENING.dump_json(form.opening).decode(),
        )

    @property
    def warned(self) -> str:
        return CLASHES.dump_json(self.clashes).decode()


def _row(review: Review, form: ReviewForm, result: Result, column: Column) -> ScoreField:
    id, suggestion = column.id, review.suggestion
    found = by_column(suggestion).get(id, TopicResult()) if suggestion else TopicResult()
    markable = id != ORGANIZATION and result.sentences and not review.blind
    return ScoreField(
        column,
        own=form.fields.get(f"score:{id}", ""),
        suggested=figure(scores_in(suggestion).get(id) if suggestion else None),
        found=found,
        wrong=id in off_scale(form.fields, review.rubric),
        highlights=spans_to_text(result.topics[id].evidence) if markable else form.fields.get(f"highlights:{id}"),
        descriptors=next((topic.descriptors for topic in review.rubric.topics if topic.id == id), {}),
        opinion=_opinion(review, id),
    )


def _opinion(review: Review, column: str) -> ReaderOpinion | None:
    reading = review.suggestion.second_reading if review.suggestion and not review.blind else None
    return reading.opinions.get(column) if reading else None


def _notes(review: Review, marks: Marks, result: Result, columns: tuple[Column, ...]) -> Iterator[FeedbackBox]:
    names = {topic.id: topic.name for topic in review.rubric.topics}
    names |= {ORGANIZATION: "Organization"} if review.rubric.organization or ORGANIZATION in marks.feedback else {}
    advice = [item for item in result.feedback if item.kind != COMMENT and not review.blind]
    for id, name in names.items():
        if id in marks.feedback or not review.blind:
            offered = "\n".join(item.message for item in advice if (item.topic or ORGANIZATION) == id)
            column = next((column for column in columns if column.id == id), None)
            draft = opinion.draft_comment if (opinion := _opinion(review, id)) else ""
            yield FeedbackBox(id, name, column, offered, marks.feedback.get(id, offered), draft)


def _disputes(review: Review, form: ReviewForm, marks: Marks, columns: tuple[Column, ...]) -> Iterator[Dispute]:
    text, names = review.result.text, {column.id: column.name for column in columns}

    def worded(name: str, value: str | None) -> str:
        if name.startswith("highlights:"):
            return "\n".join(f"“{span.of(text)}”" for span in spans_in(value or "", len(text)))
        return words_in(name, value or "")

    for name in form.opening.disputed:
        kind, _, column = name.partition(":")
        about = {"comment": "Your comment", "passage": "A comment on a passage"}.get(kind)
        saved, typed = (worded(name, own.get(name)) for own in (form.opening.base, form.fields))
        yield Dispute(name, about or f"{names.get(column, column)}: {kind}", saved, typed)
    for column, typed in form.opening.rescaled.items():
        yield Dispute("", f"{names.get(column, column)}, which has a new scale. Score it again.", "", typed)
    for column, words in under("feedback", form.fields).items():
        if words and column not in marks.feedback:
            yield Dispute("", f"{column}, which is no longer in the rubric", "", words)


def _paragraphs(result: Result, columns: tuple[Column, ...], marks: Marks) -> list[TextBlock]:
    entries = [
        OutlineItem(str(n), "", Span(sentence.start, sentence.end)) for n, sentence in enumerate(result.sentences)
    ]
    current: OutlineItem | None = None

    def sentence_of(piece: Piece) -> int | None:
        nonlocal current
        current = piece.entries[0] if piece.entries else current
        return int(current.key) if current and current.span and piece.start < current.span.end else None

    blocks = [
        TextBlock(row[0].start, [(n, list(run)) for n, run in groupby(row, sentence_of)], {})
        for row in highlight(result, columns, entries)
    ]
    for id, comment in sorted(marks.passages.items(), key=lambda pair: pair[1].start) if blocks else ():
        next((block for block in reversed(blocks) if block.start <= comment.start), blocks[0]).comments[id] = comment
    return blocks
