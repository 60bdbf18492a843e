"""All that a student is shown, in any format. The teacher's flags and extra columns are not in it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self

from rubricate.essay import Span
from rubricate.feedback.advice import first_steps
from rubricate.feedback.remarks import COMMENT, STRENGTH
from rubricate.grading.marks import as_it_counts
from rubricate.grading.scorecard import Column, Score, Scorecard, columns_of
from rubricate.languages import words_for
from rubricate.languages.direction import runs_right_to_left
from rubricate.report.authors import label
from rubricate.report.highlights import Piece, highlight
from rubricate.report.outline import OutlineItem
from rubricate.report.rendering import STUDENT_STYLE, number, percent, render
from rubricate.result import TEACHER, UNCHECKED, Authorship, Feedback, Result, TopicResult
from rubricate.rubric import ORGANIZATION, WEB_ADDRESS, Rubric

LONGEST_QUOTE = 160
MOST_PASSAGES, MOST_BADGES = 3, 2  # for a topic, and on a sentence
NAMING_LENGTH = 30  # characters of a description by which a message is known to quote it


@dataclass(frozen=True, slots=True)
class Note:
    """One piece of feedback. `about` is its topic's name, and `quote` the text at `span`.

    `heading` is that name too, unless the message already says what it is about.
    """

    message: str
    topic: str | None
    about: str
    heading: str
    span: Span | None
    quote: str
    link: str | None
    kind: str
    first: bool
    source: Authorship

    @property
    def praise(self) -> bool:
        return self.kind == STRENGTH

    @property
    def own(self) -> bool:
        """Whether it is in the teacher's own words."""
        return self.kind == COMMENT

    @property
    def comment(self) -> bool:
        """Whether it is the teacher's, and on no one topic."""
        return self.own and not self.topic

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.heading and f"{self.heading}:", self.message, self.link)))

    @property
    def excerpt(self) -> str:
        quote = " ".join(self.quote.split())
        return quote if len(quote) <= LONGEST_QUOTE else quote[:LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"

    @property
    def quoted(self) -> str:
        """For use away from the essay."""
        mark = "\u200f" * runs_right_to_left(self.quote)  # or its full stop would stand at its start
        return f"“{self.excerpt}{mark}” {self.text}" if self.quote else self.text


@dataclass(frozen=True)
class Handout:
    """`placed` holds those of the `notes` that have a place in `paragraphs`, by their entry's key.

    `notices` say what the teacher has not checked, and go wherever any of it does.
    """

    name: str
    language: str
    words: Mapping[str, str]
    card: Scorecard
    paragraphs: list[list[Piece]]
    placed: Mapping[str, Note]
    notes: tuple[Note, ...]
    notices: tuple[str, ...]

    @classmethod
    def of(cls, result: Result, rubric: Rubric) -> Self:
        result = as_it_counts(result, rubric)
        words = words_for(rubric.language, "export")
        names = {topic.id: topic.name for topic in rubric.topics} | {ORGANIZATION: words["organization"]}
        untitled = {topic.id: topic.description for topic in rubric.topics if not topic.title}
        columns = [
            replace(column, name=names[column.id], description=untitled.get(column.id, ""))
            for column in columns_of(rubric)
        ]
        first = first_steps(result.feedback)
        notes = {
            str(n): _note(item, result.text, names.get(item.topic or "", ""), untitled, n in first)
            for n, item in enumerate(result.feedback)
        }
        entries = [OutlineItem(key, note.about, note.span) for key, note in notes.items()]
        paragraphs = highlight(replace(result, flags=(), topics=_best_passages(result)), columns, entries)
        placed = {entry.key: notes[entry.key] for row in paragraphs for piece in row for entry in piece.entries}
        card = Scorecard.of(result, columns)
        notices = tuple(words[key] for key in _notices(result, card))
        return cls(label(result), rubric.language, words, card, paragraphs, placed, tuple(notes.values()), notices)

    @property
    def steps(self) -> list[Note]:
        """The changes to start with."""
        return [note for note in self.notes if note.first]

    @property
    def opening(self) -> list[Note]:
        """The teacher's words that have no place in the essay, and the steps."""
        return [note for note in self.notes if (note.own and note not in self.placed.values()) or note.first]

    @property
    def general(self) -> dict[str, list[Note]]:
        """The notes that are neither in the opening nor shown in the essay."""
        return self.grouped(note for note in self.notes if note not in (*self.opening, *self.placed.values()))

    def grouped(self, notes: Iterable[Note]) -> dict[str, list[Note]]:
        """The notes under their headings."""
        groups: dict[str, list[Note]] = {"comment": [], "steps": [], "advice": [], "strengths": []}
        for note in notes:
            key = "comment" if note.own else "strengths" if note.praise else "steps" if note.first else "advice"
            groups[key].append(note)
        return {self.words[key]: group for key, group in groups.items() if group}

    @property
    def total(self) -> str:
        """Empty while a score that counts is missing."""
        card = self.card
        if card.total is None:
            return ""
        marks = (key for key, true in (("provisional", card.provisional), ("unchecked", card.unchecked)) if true)
        mark = "".join(f", {self.words[key]}" for key in marks)
        points = f"{number(card.earned, 2)} / {number(card.possible, 2)}"
        return f"{self.words['total']}: {points} ({percent(card.total)}{mark})"

    def points(self, score: Score) -> str:
        if score.value is None:
            return self.words["not_scored"]
        # Names that share a score, such as Omitted and Incorrect, would each say more than is known.
        level = score.level if score.level in score.column.levels else ""
        asides = ", ".join(filter(None, (level, self.words["provisional"] if score.provisional else "")))
        return f"{number(score.value)} / {number(score.column.scale.max)}" + (f" ({asides})" if asides else "")

    def noted(self, piece: Piece) -> bool:
        """Whether the piece is one to change."""
        spans = (note.span for note in self.placed.values() if not (note.praise or note.own))
        return any(span and span.start <= piece.start < span.end for span in spans)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Of the `placed` notes. Those that begin at one place share a number, and a badge."""
        starts = list(dict.fromkeys(note.span.start for note in self.placed.values() if note.span))
        return {key: starts.index(note.span.start) + 1 for key, note in self.placed.items() if note.span}

    def badges(self, piece: Piece) -> list[Column]:
        """The topics to name on the piece. Those that the essay shows least elsewhere come first."""
        return sorted(piece.topics, key=lambda column: self._shown[column.id])[: MOST_BADGES - bool(piece.entries)]

    @cached_property
    def _shown(self) -> Counter[str]:
        return Counter(column.id for row in self.paragraphs for piece in row for column in piece.topics)

    @property
    def corrected(self) -> bool:
        return any(piece.corrections for row in self.paragraphs for piece in row)

    def html(self) -> str:
        """A page that has no script and loads nothing."""
        return render("student.html", handout=self, words=self.words, language=self.language, style=STUDENT_STYLE)


def _best_passages(result: Result) -> dict[str, TopicResult]:
    """A passage is a run of sentences in one paragraph. What the teacher has marked is all kept."""
    rows, openings = {own.start: n for n, own in enumerate(result.sentences)}, {own.start for own in result.paragraphs}
    topics = dict(result.topics)
    for id, found in result.topics.items():
        if found.evidence_source != TEACHER and all(span.start in rows for span in found.evidence):
            passages: list[list[int]] = []
            for span in found.evidence:
                if not passages or span.start in openings or passages[-1][-1] != rows[span.start] - 1:
                    passages.append([])
                passages[-1].append(rows[span.start])
            passages.sort(key=lambda own: -max(result.sentences[n].strength.get(id, 0) for n in own))
            kept = set(chain(*passages[:MOST_PASSAGES]))
            topics[id] = replace(found, evidence=tuple(span for span in found.evidence if rows[span.start] in kept))
    return topics


def _notices(result: Result, card: Scorecard) -> Iterator[str]:
    sources = [found.evidence_source for found in result.topics.values() if found.evidence or found.corrections]
    if any(score.unchecked for score in card.scores):
        yield "unchecked_note"
    elif UNCHECKED in (*sources, *(item.source for item in result.feedback)):
        yield "unseen_note"
    if any(score.provisional for score in card.scores):
        yield "provisional_note"


def _note(item: Feedback, text: str, about: str, untitled: Mapping[str, str], first: bool) -> Note:
    span = None if item.start is None or item.end is None else Span(item.start, item.end)
    link = item.link if item.link and WEB_ADDRESS.fullmatch(item.link) else None
    subject = " ".join(untitled.get(item.topic or "", about).split()).removesuffix(".")[:NAMING_LENGTH]
    heading = "" if subject in item.message else about
    quote = span.of(text) if span else ""
    return Note(item.message, item.topic, about, heading, span, quote, link, item.kind, first, item.source)
