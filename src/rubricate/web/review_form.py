"""What the teacher entered for one essay, kept as typed so that a refused form can be shown again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from pydantic import ValidationError

from rubricate.essay import Span
from rubricate.result import Result
from rubricate.scale import Scale
from rubricate.workspace import Marks, Review
from rubricate.workspace.marking.score_store import RESULT


@dataclass(frozen=True, slots=True)
class ReviewForm:
    """By column. `shown` are the suggestions that were on screen, which the model may since have revised.

    `sentences` are the teacher's own highlights, by position. `feedback` holds only what the teacher reworded.
    `seen` is the whole suggestion behind the page, as JSON.
    """

    version: int
    scores: Mapping[str, str]
    shown: Mapping[str, str]
    sentences: Mapping[str, frozenset[int]]
    feedback: Mapping[str, str]
    comment: str
    seen: str = ""

    @classmethod
    def saved(cls, review: Review) -> Self:
        marks = review.marks
        scores = {column: figure(score) for column, score in marks.scores.items()}
        sentences = {column: sentences_at(review.result, spans) for column, spans in marks.highlights.items()}
        return cls(review.version, scores, {}, sentences, marks.feedback, marks.comment)

    @classmethod
    def sent(cls, form: Mapping[str, object]) -> Self:
        """A column's fields are named `kind:column`."""
        fields = {name: str(value).replace("\r\n", "\n").strip() for name, value in form.items()}

        def of(kind: str) -> dict[str, str]:
            return {name.partition(":")[2]: value for name, value in fields.items() if name.startswith(f"{kind}:")}

        offered = of("offered")
        return cls(
            min(_whole_numbers(fields.get("version", "")), default=-1),
            {column: score for column, score in of("score").items() if score},
            {column: score for column, score in of("shown").items() if score},
            {column: _whole_numbers(listed) for column, listed in of("sentences").items()},
            {column: words for column, words in of("feedback").items() if words != offered.get(column)},
            fields.get("comment", ""),
            fields.get("seen", ""),
        )

    def accepting(self) -> Self:
        return replace(self, scores={**self.shown, **self.scores})

    def over(self, saved: "ReviewForm") -> Self:
        """What was saved elsewhere fills whatever this form left alone."""
        return replace(
            self,
            version=saved.version,
            scores={**saved.scores, **self.scores},
            sentences={**saved.sentences, **self.sentences},
            feedback={**saved.feedback, **self.feedback},
            comment=self.comment or saved.comment,
            seen="",
        )

    def suggestion(self, review: Review) -> Result | None:
        """The one that the page opened with. The model often has another by the time that the essay is read."""
        if (latest := review.suggestion) and self.version == review.version:
            with suppress(ValidationError):
                seen = RESULT.validate_json(self.seen)
                return replace(latest, topics=seen.topics, organization=seen.organization, sentences=seen.sentences)
        return latest

    def wrong(self, scales: Mapping[str, Scale]) -> set[str]:
        return {c for c, typed in self.scores.items() if c in scales and _score(typed, scales[c]) is None}

    def marks(self, review: Review) -> Marks:
        """Without the scores that are `wrong`."""
        result, scales, highlights = review.result, review.rubric.scales, dict(review.marks.highlights)
        for topic in review.rubric.topics:
            chosen, saved = self.sentences.get(topic.id), highlights.get(topic.id)
            # Saved highlights need not be whole sentences, so they stand unless they were changed.
            if chosen is not None and (saved is None or chosen != sentences_at(result, saved)):
                highlights[topic.id] = tuple(
                    Span(s.start, s.end) for n, s in enumerate(result.sentences) if n in chosen
                )
        scores = {column: _score(self.scores.get(column, ""), scale) for column, scale in scales.items()}
        return Marks({c: s for c, s in scores.items() if s is not None}, highlights, self.feedback, self.comment)


def as_seen(suggestion: Result | None) -> str:
    """For the form to send back."""
    bare = suggestion and replace(suggestion, id="", text="", paragraphs=(), flags=(), feedback=(), extra={})
    return RESULT.dump_json(bare).decode() if bare else ""


def figure(score: float | None) -> str:
    """Exact enough to be read back as the same score."""
    return "" if score is None else f"{score:z.12g}"


def sentences_at(result: Result, spans: tuple[Span, ...]) -> frozenset[int]:
    return frozenset(n for n, sentence in enumerate(result.sentences) if any(map(sentence.overlaps, spans)))


def _score(typed: str, scale: Scale) -> float | None:
    try:
        score = float(typed.replace(",", "."))
    except ValueError:
        return None
    return score if score in scale else None


def _whole_numbers(listed: str) -> frozenset[int]:
    return frozenset(int(word) for word in listed.split() if word.isdecimal() and len(word) < 10)
