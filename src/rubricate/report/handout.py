"""All that a student is shown, in any format. The teacher's flags and extra columns are not in it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from rubricate.essay import Span
from rubricate.feedback.phrases import phrases_for
from rubricate.report.authors import label
from rubricate.report.highlights import Piece, highlight
from rubricate.report.outline import Entry
from rubricate.report.rendering import STUDENT_STYLE, number, percent, render
from rubricate.report.scores import Score, Scorecard, columns_of
from rubricate.result import Feedback, Result
from rubricate.rubric import ORGANIZATION, Rubric


@dataclass(frozen=True, slots=True)
class Note:
    """One piece of feedback. `about` is its topic's name, and `quote` the text at `span`."""

    message: str
    topic: str | None
    about: str
    span: Span | None
    quote: str
    link: str | None

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.about and f"{self.about}:", self.message, self.link)))


@dataclass(frozen=True, slots=True)
class Handout:
    """`placed` holds the notes that have a place in `paragraphs`, by their entry's key. `general` holds the rest."""

    name: str
    language: str
    words: Mapping[str, str]
    card: Scorecard
    paragraphs: list[list[Piece]]
    placed: Mapping[str, Note]
    general: tuple[Note, ...]

    @classmethod
    def of(cls, result: Result, rubric: Rubric) -> Self:
        words = {key.removeprefix("export."): phrase for key, phrase in phrases_for(rubric.language).items()}
        names = {topic.id: topic.name for topic in rubric.topics} | {ORGANIZATION: words["organization"]}
        untitled = {topic.id: topic.description for topic in rubric.topics if not topic.title}
        columns = [
            replace(column, name=names[column.id], description=untitled.get(column.id, ""))
            for column in columns_of(rubric)
        ]
        feedback = result.feedback or tuple(
            Feedback(gap.kind, gap.message, start=gap.start, end=gap.end) for gap in result.organization.gaps
        )
        notes = {str(n): _note(item, result.text, names) for n, item in enumerate(feedback)}
        entries = [Entry(key, note.about, note.span) for key, note in notes.items()]
        paragraphs = highlight(replace(result, flags=()), columns, entries)
        placed = {entry.key: notes.pop(entry.key) for row in paragraphs for piece in row for entry in piece.entries}
        card = Scorecard.of(result, columns)
        return cls(label(result), rubric.language, words, card, paragraphs, placed, tuple(notes.values()))

    @property
    def notes(self) -> list[Note]:
        return [*self.general, *self.placed.values()]

    @property
    def provisional(self) -> bool:
        return any(score.provisional for score in self.card.scores)

    @property
    def total(self) -> str:
        """Empty while a score that counts is missing."""
        card = self.card
        if card.missing or card.share is None:
            return ""
        mark = f", {self.words['provisional']}" if card.provisional else ""
        points = f"{number(card.earned, 2)} / {number(card.possible, 2)}"
        return f"{self.words['total']}: {points} ({percent(card.share)}{mark})"

    def points(self, score: Score) -> str:
        if score.value is None:
            return self.words["not_scored"]
        # Names that share a score, such as Omitted and Incorrect, would each say more than is known.
        level = score.level if score.level in score.column.levels else ""
        asides = ", ".join(filter(None, (level, self.words["provisional"] if score.provisional else "")))
        return f"{number(score.value)} / {number(score.column.scale.max)}" + (f" ({asides})" if asides else "")

    def noted(self, piece: Piece) -> bool:
        return any(note.span and note.span.start <= piece.start < note.span.end for note in self.placed.values())

    def html(self) -> str:
        """A page that has no script and loads nothing."""
        return "".join(render("student.html", handout=self, words=self.words, style=STUDENT_STYLE))


def _note(item: Feedback, text: str, names: Mapping[str, str]) -> Note:
    span = None if item.start is None or item.end is None else Span(item.start, item.end)
    link = item.link if item.link and item.link.lower().startswith(("https://", "http://")) else None
    return Note(item.message, item.topic, names.get(item.topic or "", ""), span, span.of(text) if span else "", link)
