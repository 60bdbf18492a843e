"""What uploaded files hold: essays, scores or a class list. A file that cannot be read never costs the others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from rubricate.errors import InputError, Problem, ignore
from rubricate.essay import Essay
from rubricate.formats.essays import essay_from
from rubricate.formats.guess import PROSE
from rubricate.formats.readers import is_table, read_table, rows_and_submissions, stands_apart
from rubricate.formats.rows import BAD_SCORE, Columns, Row
from rubricate.formats.sheet import ScoreSheet
from rubricate.formats.sources import Source, find
from rubricate.formats.submissions.ahead import read_ahead
from rubricate.formats.submissions.moodle import participant_number
from rubricate.people import name_in
from rubricate.rubric import Rubric
from rubricate.workspace.records import File
from rubricate.workspace.roster.lists import Listing, in_grade_sheet
from rubricate.workspace.uploads.given_scores import unread_columns
from rubricate.workspace.uploads.originals import StagedFile, set_aside
from rubricate.workspace.uploads.staging import UploadFolder

MOST_ESSAYS = 2000  # in one assignment


@dataclass(frozen=True, slots=True)
class HandedIn:
    """`table` is the name of the one that it is a row of. A `numbered` row has no id but its place there.

    A `spare` is a grade sheet's copy of typed work, which is used only if the work itself has not come.
    """

    essay: Essay
    originals: Sequence[StagedFile] = ()
    table: str = ""
    numbered: bool = False
    spare: bool = False


@dataclass(slots=True)
class UploadContents:
    work: list[HandedIn] = field(default_factory=list)
    sheets: list[tuple[str, ScoreSheet]] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_files(stage: UploadFolder, files: Sequence[File], rubric: Rubric, text_column: str | None) -> UploadContents:
    contents, paths = UploadContents(), [stage.put(file) for file in files]
    apart = [path for path in paths if stands_apart(path)]
    documents = [path for path in paths if path not in apart]
    for group in filter(None, [documents, *([path] for path in apart)]):
        table = group[0] if is_table(Source(group[0])) else None
        try:
            if table and (listings := in_grade_sheet(table)):
                contents.listings += listings
                _without_essays(stage, table, rubric, contents, listed=True)
                found = _typed(stage, table, Columns(None, text_column=text_column, notify=ignore), listings)
            else:
                found = _work(stage, group, Columns(rubric, text_column=text_column, notify=stage.note))
            for work in islice(found, MOST_ESSAYS + 1 - len(contents.work)):
                contents.work.append(work)
        except InputError as error:
            if not (table and _without_essays(stage, table, rubric, contents, listed=False)):
                contents.problems += error.problems
    return contents


def _work(stage: UploadFolder, paths: Sequence[Path], columns: Columns) -> Iterator[HandedIn]:
    for item in read_ahead(rows_and_submissions(find(paths), columns)):
        essay = essay_from(item, columns, alone=len(paths) == 1)
        essay = replace(essay, flags=tuple(replace(flag, message=stage.plain(flag.message)) for flag in essay.flags))
        if isinstance(item, Row):
            yield HandedIn(essay, table=paths[0].name, numbered=essay.id == item.name)
        else:
            yield HandedIn(essay, set_aside(stage, item))


def _typed(stage: UploadFolder, path: Path, columns: Columns, listings: Sequence[Listing]) -> Iterator[HandedIn]:
    students = {listing.key: listing for listing in listings}
    with suppress(InputError):  # most grade sheets have no essays
        for essay in (work.essay for work in _work(stage, [path], columns)):
            if essay.text.strip() and (student := students.get(participant_number(essay.id) or essay.id)):
                extra = {"lms": student.extra["lms"], "student": student.name}
                yield HandedIn(replace(essay, id=student.key, extra=extra), spare=True)


def _without_essays(stage: UploadFolder, path: Path, rubric: Rubric, contents: UploadContents, listed: bool) -> bool:
    """Takes a table as scores or, unless its students are `listed` already, as a class list. False if it is neither."""
    notes: list[Problem] = []
    columns = Columns(rubric, needed="id", notify=notes.append)
    try:
        sheet = ScoreSheet(path, read_table(path, columns), columns)
    except InputError:
        return False
    entries = sheet.entries
    scored = any(entry.scores or any(flag.kind == BAD_SCORE for flag in entry.flags) for entry in entries)
    plain = not listed and all(len(str(cell)) <= 2 * PROSE for entry in entries for cell in entry.extra.values())
    if scored or (plain and unread_columns(entries, rubric)):
        contents.sheets.append((path.name, sheet))
        for note in notes:
            stage.note(note)
    elif plain and entries and all(name_in(entry.extra) for entry in entries):
        contents.listings += [Listing.own(name_in(entry.extra), entry.id) for entry in entries]
    else:
        return False
    return True
