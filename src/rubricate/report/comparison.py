"""Two drafts side by side, for the student: as a page, as JSON and as a few lines."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Self

from rubricate.grading.scorecard import Column, columns_of
from rubricate.languages import words_for
from rubricate.languages.direction import closed_off
from rubricate.report.handout import Handout
from rubricate.report.highlights import Piece, highlight
from rubricate.report.outline import OutlineItem
from rubricate.report.rendering import Asset, number, render
from rubricate.result import Result
from rubricate.revision.drafts import Revision, Shift, compare
from rubricate.revision.edits import Edit
from rubricate.rubric import Rubric

STYLE = Asset.join("base.css", "comparison.css")


@dataclass(frozen=True, slots=True)
class Comparison:
    before: Result
    after: Result
    rubric: Rubric
    revision: Revision
    words: Mapping[str, str]

    @classmethod
    def of(cls, before: Result, after: Result, rubric: Rubric, number: int = 2) -> Self:
        """`number` is the later draft's."""
        words = words_for(rubric.language, "export", "revision")
        if number > 2:
            words["before"], words["after"] = (words["numbered"].format(number=n) for n in (number - 1, number))
        return cls(before, after, rubric, compare(before, after, rubric), words)

    @property
    def provisional(self) -> bool:
        return any(shift.provisional for shift in self.revision.scores)

    @property
    def columns(self) -> dict[str, Column]:
        return {column.id: column for column in columns_of(self.rubric)}

    @property
    def changes(self) -> str:
        counts = Counter(kind for edit in self.revision.edits for kind in _kinds(edit))
        kinds = ("added", "removed", "reworded", "moved")
        return " · ".join(f"{self.words[kind]}: {counts[kind]}" for kind in kinds if counts[kind]) or self.words["none"]

    def points(self, shift: Shift, score: float | None) -> str:
        if score is None:
            return self.words["not_scored"]
        return f"{number(score)}{'*' if shift.provisional else ''} / {number(shift.max)}"

    @property
    def drafts(self) -> list[tuple[str, str, list[list[Piece]]]]:
        """The name, total and paragraphs of each."""
        return [
            (self.words[side], Handout.of(result, self.rubric).total, self._paragraphs(result, side))
            for side, result in (("before", self.before), ("after", self.after))
        ]

    def html(self) -> str:
        """A page that has no script and loads nothing."""
        language = self.rubric.language
        return render("comparison.html", comparison=self, words=self.words, language=language, style=STYLE)

    def json(self) -> str:
        drafts = {
            side: {"id": result.id, "text": result.text, "total": result.total}
            for side, result in (("before", self.before), ("after", self.after))
        }
        return json.dumps(drafts | asdict(self.revision), indent=1) + "\n"

    def lines(self) -> Iterator[str]:
        words = self.words
        for shift in self.revision.scores:
            trend = f" ({words[shift.trend]})" if shift.trend in ("gained", "lost") else ""
            points = f"{self.points(shift, shift.before)} -> {self.points(shift, shift.after)}"
            yield f"{closed_off(shift.name)}: {points}{trend}"
        yield words["unchecked_note"]
        if self.provisional:
            yield f"* {words['provisional_note']}"
        yield f"\n{words['sentences']}\n  {self.changes}"
        if statuses := Counter(outcome.status for outcome in self.revision.advice):
            yield f"{words['earlier']}\n  " + " · ".join(f"{words[key]}: {n}" for key, n in sorted(statuses.items()))
        if self.revision.standing:
            yield words["standing"]
            standing = {(item.topic, item.start, item.message) for item in self.revision.standing}
            for note in Handout.of(self.after, self.rubric).notes:
                if (note.topic, note.span and note.span.start, note.message) in standing:
                    yield f"  - {note.quoted}"

    def _paragraphs(self, result: Result, side: str) -> list[list[Piece]]:
        entries = [
            OutlineItem(kinds[0], ", ".join(self.words[kind] for kind in kinds), getattr(edit, side))
            for edit in self.revision.edits
            if (kinds := _kinds(edit))
        ]
        return highlight(replace(result, flags=()), (), entries)


def _kinds(edit: Edit) -> list[str]:
    return [*([] if edit.kind == "kept" else [edit.kind]), *(["moved"] if edit.moved else [])]
