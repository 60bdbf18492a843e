"""An essay's flags and possible misconceptions as the review page lists them, and those that the teacher overruled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from rubricate.essay import MISCONCEPTION, Ruling, Span
from rubricate.grading.scorecard import Column, Scorecard, columns_of
from rubricate.model.stages import NO_ESSAY
from rubricate.workspace import Review
from rubricate.workspace.marking.rulings import RULINGS
from rubricate.workspace.records import Overruling


@dataclass(frozen=True, slots=True)
class QuotedPassages:
    """Some passages: the words of the first, and the positions of all their sentences."""

    words: str
    more: int
    sentences: tuple[int, ...]

    @classmethod
    def of(cls, review: Review, passages: Sequence[Span]) -> Self | None:
        result = review.result
        sentences = tuple(n for n, own in enumerate(result.sentences) if any(map(own.overlaps, passages)))
        return cls(passages[0].of(result.text), len(passages) - 1, sentences) if passages else None


@dataclass(frozen=True, slots=True)
class Notice:
    """`ruling` is what would clear it, or has. A misconception has a `column`."""

    ruling: Ruling
    passage: QuotedPassages | None
    repeats: QuotedPassages | None
    column: Column | None

    @classmethod
    def of(cls, review: Review, ruling: Ruling, repeats: Sequence[Span] = ()) -> Self:
        column = next((own for own in columns_of(review.rubric) if own.id == ruling.topic), None)
        return cls(ruling, QuotedPassages.of(review, ruling.passages), QuotedPassages.of(review, repeats), column)

    @property
    def withholds(self) -> bool:
        """Whether it keeps any text from being scored."""
        return bool(self.passage) or self.ruling.kind == NO_ESSAY.kind


@dataclass(frozen=True, slots=True)
class ClearedNotices:
    """One overruling. `changes` has each column whose suggestion it changed, with the score with it and without."""

    id: str
    notices: list[Notice]
    with_it: Scorecard
    without: Scorecard
    changes: list[tuple[Column, float, float]]

    @classmethod
    def of(cls, review: Review, own: Overruling) -> Self:
        columns, notices = columns_of(review.rubric), [Notice.of(review, ruling) for ruling in own.rulings]
        both = [(c, own.with_it[c.id], own.without[c.id]) for c in columns if c.id in own.with_it]
        cards = (Scorecard.add_up({}, scores, columns) for scores in (own.with_it, own.without))
        return cls(own.id, notices, next(cards), next(cards), [scores for scores in both if scores[1] != scores[2]])


@dataclass(frozen=True, slots=True)
class Notices:
    kinds: Mapping[str, list[Notice]]
    cleared: list[ClearedNotices]

    @classmethod
    def of(cls, review: Review) -> Self:
        kinds: dict[str, list[Notice]] = {}
        for notice in _standing(review):
            kinds.setdefault(notice.ruling.kind, []).append(notice)
        return cls(kinds, [ClearedNotices.of(review, own) for own in review.overrulings])

    @staticmethod
    def to_clear(notices: Sequence[Notice]) -> str:
        """What a button sends. It names the passages, since the model may have other findings by then."""
        return RULINGS.dump_json(tuple(notice.ruling for notice in notices)).decode()


def _standing(review: Review) -> Iterator[Notice]:
    for flag in review.flags:
        yield Notice.of(review, Ruling.against(flag), flag.repeats)
    for id, found in review.suggestion.topics.items() if review.suggestion else ():
        for own in found.misconceptions:
            yield Notice.of(review, Ruling(MISCONCEPTION, own.label, (Span(own.start, own.end),), id))
