"""Scores that come in a sheet. What is sure is taken at once, and the rest waits for the teacher."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from sqlalchemy import delete
from sqlalchemy.orm import Session

from rubricate.errors import InputError, Problem
from rubricate.essay import Essay
from rubricate.formats.documents import DOCUMENTS
from rubricate.formats.rows import BAD_SCORE, Columns, cell_text
from rubricate.formats.sheet import ScoreSheet
from rubricate.people import name_in
from rubricate.report.authors import plain_id
from rubricate.rubric import Rubric
from rubricate.workspace.marking.checkpoints import displace
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.roster.members import answers_to
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, SheetRow


class SheetLine(TypedDict):
    """`scores` are filed, as an essay's are. `cells` are those that may be scores under another header."""

    number: int
    who: str
    essay_id: str | None
    scores: dict[str, float]
    cells: dict[str, Any]


def unread_columns(entries: Sequence[Essay], rubric: Rubric) -> list[str]:
    headers = dict.fromkeys(header for entry in entries for header in entry.extra)
    sample = {header: [cell_text(entry.extra.get(header)) for entry in entries] for header in headers}
    return Columns(rubric).unread_scores(sample, {column for entry in entries for column in entry.scores})


class GivenScores:
    def __init__(self, db: Session, assignment: AssignmentRow) -> None:
        self._db, self._assignment, self.score_store = db, assignment, ScoreStore.of(assignment)
        self.problems: list[Problem] = []

    def join(self, name: str, sheet: ScoreSheet, essays: Sequence[EssayRow]) -> list[EssayRow]:
        """By id. A row that fits two essays, or names someone else, waits. Returns those that it scored."""
        owners = defaultdict[int, list[EssayRow]](list)
        for row in essays:
            entry = sheet.find(Essay(row.student.key, "", extra=row.student.extra), *_aliases(row))
            if entry and answers_to(row.student, name_in(entry.extra)):
                owners[id(entry)].append(row)
        pairs = [(entry, own[0] if len(own := owners[id(entry)]) == 1 else None) for entry in sheet.entries]
        self.take(name, pairs)
        return [row for entry, row in pairs if row and entry.scores]

    def take(self, name: str, pairs: Sequence[tuple[Essay, EssayRow | None]]) -> None:
        """The rows of the table of that `name`, each with its essay if that is known."""
        unread = unread_columns([entry for entry, _ in pairs], self.score_store.rubric) if name else []
        lines = []
        for number, (entry, row) in enumerate(pairs):
            self.problems += [
                Problem(flag.kind, flag.message) for flag in entry.flags if flag.kind == BAD_SCORE or not row
            ]
            cells = {header: entry.extra[header] for header in unread if cell_text(entry.extra.get(header))}
            left = self.give(row, entry) if row else entry.scores
            if left or cells:
                who, scores = name_in(entry.extra) or entry.id, self.score_store.filed(left)
                lines.append(
                    SheetLine(number=number, who=who, essay_id=row.id if row else None, scores=scores, cells=cells)
                )
        if name:  # a corrected sheet takes the place of the one that waited
            self._db.execute(delete(SheetRow).filter_by(assignment_id=self._assignment.id, name=name))
            self._db.add_all([SheetRow(assignment_id=self._assignment.id, name=name, lines=lines)] if lines else [])

    def give(self, row: EssayRow, given: Essay, *, overrule: bool = False) -> dict[str, float]:
        """Returns the scores that were not taken, because the teacher has given others."""
        if not given.scores and given.spans is None:
            return {}
        score_store = self.score_store
        if given.scores:  # the first release kept a sheet's fault as the essay's flag
            row.flags = [flag for flag in row.flags if flag["kind"] != BAD_SCORE]
        own = score_store.read(row)
        scores = {**own.scores, **given.scores} if overrule else {**given.scores, **own.scores}
        refused = {column: score for column, score in given.scores.items() if scores[column] != score}
        for column, score in refused.items():
            cause = f"{row.student.name} keeps your {own.scores[column]:g} for {column}, and not {score:g}."
            self.problems.append(Problem("score_kept", cause))
        topics = [topic.id for topic in score_store.rubric.topics] if given.spans is not None else []
        highlights = {topic: tuple(span for span in given.spans or () if span.label == topic) for topic in topics}
        marks = replace(own, scores=scores, highlights={**highlights, **own.highlights})
        if marks != own:
            checked = score_store.is_finished(row, scores)
            displace(self._db, row, score_store)
            try:
                score_store.write(row, marks)
            except InputError as error:
                raise InputError(f"Essay {row.key}: {error}") from error
            if given.scores.keys() - own.scores.keys():  # given out of our sight, so neither blind nor sighted
                seen = score_store.filed(own.scores)
                row.baseline = {slot: score for slot, score in row.baseline.items() if slot in seen}
            row.taught, row.blind = row.taught or now(), False
            row.checked = checked
            row.version += 1
        return refused


def _aliases(row: EssayRow) -> list[str]:
    """What a score sheet may call the essay, besides its student's key."""
    files = row.extra.get("files") if row.extra.get("lms") else None
    paths = [Path(str(name)) for name in files] if isinstance(files, list) else []
    named = [name for path in paths for name in (path.as_posix(), path.name, path.stem)]
    ids, key = (
        [id.partition(":")[2] for id in row.student.ids],
        row.key if row.student.key == row.key else plain_id(row.key),
    )
    return [row.student.key, *ids, key, *named, *(key + suffix for suffix in DOCUMENTS), key.rpartition("/")[2]]
