"""Taking essays in. None is lost or doubled, and neither an essay's text nor a teacher's score is ever replaced."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import count
from typing import Any, NamedTuple, Self

from sqlalchemy import select
from sqlalchemy.orm import Session

from rubricate.errors import Problem
from rubricate.essay import Essay
from rubricate.formats.names import listed
from rubricate.formats.rows import BAD_SCORE
from rubricate.languages import counted
from rubricate.people import may_be, name_in, name_key
from rubricate.report.authors import plain_id
from rubricate.text.document import tidy
from rubricate.text.words import count_words
from rubricate.workspace.marking.score_store import ScoreStore
from rubricate.workspace.records import Arrival, LimitError, Outcome
from rubricate.workspace.roster.attempts import join
from rubricate.workspace.roster.lists import enrol
from rubricate.workspace.roster.members import MOODLE, OWN_IDS, Members, as_group
from rubricate.workspace.storage.columns import LONGEST_NAME, NO_TEXT, digest, storable
from rubricate.workspace.storage.scope import ask_to_learn, discard_model, essays_of
from rubricate.workspace.storage.tables import AssignmentRow, EssayRow, OriginalRow, SuggestionRow, UploadRow, new_id
from rubricate.workspace.uploads.files import MOST_ESSAYS, HandedIn, UploadContents
from rubricate.workspace.uploads.given_scores import GivenScores
from rubricate.workspace.uploads.originals import StagedFile

NO_COINCIDENCE = 200  # characters: two students may well give the same shorter answer


class Newcomer(NamedTuple):
    """An essay with all that can be worked out before the write lock is taken."""

    work: HandedIn
    stem: str
    lms: str
    name: str
    text: str
    digest: str

    @classmethod
    def of(cls, work: HandedIn) -> Self:
        essay, text = work.essay, storable(work.essay.text)
        stem, lms = storable(essay.id).strip()[:LONGEST_NAME] or "essay", str(essay.extra.get("lms") or "")
        name = name_in(essay.extra) or (str(essay.extra.get("group") or "") if lms else "")
        return cls(work, stem, lms, name, text, digest(tidy(text)))

    def fill(self, row: EssayRow, assignment: AssignmentRow) -> None:
        essay = self.work.essay
        row.assignment_id, row.text, row.digest, row.extra = assignment.id, self.text, self.digest, dict(essay.extra)
        row.flags = [asdict(flag) for flag in essay.flags if flag.kind != BAD_SCORE]  # those are the sheet's faults
        row.overruled = []
        row.functions = [asdict(span) for span in essay.functions]


def blank_essay(key: str, position: int, present: int) -> EssayRow:
    if present >= MOST_ESSAYS:
        raise LimitError(f"An assignment may hold {MOST_ESSAYS:,} essays, so none were added. Split the class.")
    blank: dict[str, Any] = {name: {} for name in ("scores", "highlights", "feedback", "baseline")}
    blank |= dict.fromkeys(("checked", "counts", "blind", "withdrawn"), False)
    return EssayRow(id=new_id(), key=key, position=position, version=0, comment="", **blank)


class Admission:
    """`originals` are the files to keep, once the essays are committed."""

    def __init__(self, db: Session, assignment: AssignmentRow) -> None:
        self._db, self._assignment, self._members = db, assignment, Members(db, assignment)
        self._rows = {row.key: row for row in essays_of(db, assignment.id, texts=True)}
        self._positions = count(max((row.position for row in self._rows.values()), default=0) + 1)
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
        self._by_text: dict[str, list[EssayRow]] = defaultdict(list)
        for row in self._rows.values():
            self._by_text[row.digest].append(row)
        self._files: dict[str, set[str]] = defaultdict(set)
        kept = select(OriginalRow.essay_id, OriginalRow.digest).join(EssayRow).filter_by(assignment_id=assignment.id)
        for essay_id, file in db.execute(kept):
            self._files[essay_id].add(file)
        self._taken: set[str] = set()
        self._added: list[str] = []
        self.originals: list[tuple[str, StagedFile]] = []

    def take(self, everyone: Sequence[Newcomer], contents: UploadContents) -> UploadRow:
        enrolled = enrol(self._members, contents.listings)
        newcomers, spares = ([new for new in everyone if new.work.spare == spare] for spare in (False, True))
        admitted = list(map(self._admit, newcomers))
        newcomers += (needed := list(filter(self._is_needed, spares)))
        admitted += map(self._admit, needed)
        given = GivenScores(self._db, self._assignment)
        tables: dict[str, list[tuple[Essay, EssayRow]]] = defaultdict(list)
        for new, (row, _) in zip(newcomers, admitted, strict=True):
            tables[new.work.table].append((new.work.essay, row))
        for name, pairs in tables.items():
            given.take(name, pairs)
        for name, sheet in contents.sheets:
            scored = given.join(name, sheet, [row for row in self._rows.values() if row.counts])
            admitted += [(row, "unchanged") for row in scored if row.id not in self._taken]
        self._members.raise_doubts()
        if admitted:
            ask_to_learn(self._db, self._assignment)
        note = Problem(
            "enrolled", f"The sheet lists {counted(len(contents.listings), 'student')}, {enrolled} of them new."
        )
        upload = UploadRow(assignment_id=self._assignment.id, notes=[note] if contents.listings else [])
        upload.arrivals = [_arrival(row, outcome, given.score_store) for row, outcome in admitted]
        upload.problems = contents.problems + given.problems
        if (contents.listings or any(new.lms for new in newcomers)) and (strangers := self._members.strangers()):
            names = listed([row.name for row in strangers])
            cause = f"These students' numbers in Moodle do not agree with the class list: {names}."
            upload.problems.append(Problem("other_class", cause, "Check that each file is this assignment's."))
        upload.added = self._added
        self._db.add(upload)
        return upload

    def _is_needed(self, spare: Newcomer) -> bool:
        student = self._members.known_as(f"{spare.lms}:{spare.stem}", spare.name)
        return not (student and self._members.has_work(student))

    def _admit(self, new: Newcomer) -> tuple[EssayRow, Outcome]:
        outcome: Outcome
        if row := self._already_here(new):
            outcome = "unchanged"
        elif new.digest != NO_TEXT and (row := self._unread(new)):
            outcome = "repaired"
            self._repair(row, new)
        else:
            row, outcome = self._add(new)
        self._taken.add(row.id)
        self._files[row.id] |= {file.digest for file in new.work.originals}
        self.originals += [(row.id, file) for file in new.work.originals]
        return row, "unreadable" if new.digest == NO_TEXT else outcome

    def _already_here(self, new: Newcomer) -> EssayRow | None:
        """Whoever it now belongs to. A row that has moved in its table is known by its name or, with none, its text."""
        files = {file.digest for file in new.work.originals}
        for row in self._by_text[new.digest] if new.digest != NO_TEXT else self._rows.values():
            if self._came_as(row, new) and (row.text == new.text if new.digest != NO_TEXT else self._had(row, files)):
                return row
        free = (row for row in self._by_text[new.digest] if row.id not in self._taken and row.text == new.text)
        return next((row for row in free if _has_moved(row, new)), None) if new.work.table else None

    def _had(self, row: EssayRow, files: set[str]) -> bool:
        known = self._files[row.id]
        return files <= known if files and known else row.digest == NO_TEXT

    def _came_as(self, row: EssayRow, new: Newcomer) -> bool:
        if new.work.numbered and row.id in self._taken:
            return False
        same_id = row.key.startswith(new.stem) and new.stem in (row.key, plain_id(row.key))
        return (
            same_id
            and str(row.extra.get("lms") or "") == new.lms
            and may_be(name_in(row.extra), name_in(new.work.essay.extra))
        )

    def _unread(self, new: Newcomer) -> EssayRow | None:
        """The student's essay that had no text. A file's name does not say whose it is."""
        owner = self._members.known_as(f"{new.lms}:{new.stem}", new.name)
        unread = (row for row in self._by_text[NO_TEXT] if row.counts and self._came_as(row, new))
        return next((row for row in unread if (row.student is owner if new.lms else not new.work.originals)), None)

    def _repair(self, row: EssayRow, new: Newcomer) -> None:
        self._by_text[NO_TEXT].remove(row)
        row.checked, row.highlights = False, {}
        row.version += 1
        self._fill(row, new)
        if stale := self._db.get(SuggestionRow, row.id):
            self._db.delete(stale)
        discard_model(self._db, self._assignment)  # a round under way still has the empty text

    def _add(self, new: Newcomer) -> tuple[EssayRow, Outcome]:
        key = self._free_key(new)
        self._fill(row := blank_essay(key, next(self._positions), len(self._rows)), new)
        self._db.add(row)
        self._rows[key] = row
        self._added.append(row.id)
        stem, name = new.stem, new.name
        extra = {role: cell for role, cell in row.extra.items() if new.lms and role in ("lms", "group")}
        if new.lms == MOODLE and (group := self._members.group_named(name)):
            stem, name, extra = as_group(stem), group, extra | {"group": group}
        id = f"{new.lms}:{stem}" if new.lms else f"{OWN_IDS}:{stem.casefold()}"
        if not (student := self._members.known_as(id, name)):
            student = self._members.add(stem if new.lms else key, name, [id] if new.lms else [], extra)
        student.extra = extra | student.extra
        join(student, row)
        if len(student.attempts) > 1:
            return row, "newer" if row.counts else "aside"
        return row, "second" if student.key == key != new.stem and not new.work.numbered else "added"

    def _free_key(self, new: Newcomer) -> str:
        key, stem = new.stem, new.stem.rpartition("-")[0] if new.work.numbered else new.stem
        while key in self._rows:
            number = next(self._numbers[stem])
            key = f"{stem}-{number}" if new.work.numbered else f"{stem} ({number})"
        return key

    def _fill(self, row: EssayRow, new: Newcomer) -> None:
        new.fill(row, self._assignment)
        self._by_text[new.digest].append(row)


def _has_moved(row: EssayRow, new: Newcomer) -> bool:
    if new.name:
        return name_key(new.name) == name_key(name_in(row.extra)) and not row.extra.get("lms")
    same_table = plain_id(row.key.rpartition("-")[0]) == plain_id(new.stem.rpartition("-")[0])
    return new.work.numbered and (same_table or len(new.text) > NO_COINCIDENCE)


def _arrival(row: EssayRow, outcome: Outcome, score_store: ScoreStore) -> Arrival:
    messages, scores = tuple(flag["message"] for flag in row.flags), len(score_store.scores(row.scores))
    return Arrival(row.id, row.student.key, row.student.name, outcome, count_words(row.text), scores, messages)
