"""Essays from any mix of files, folders and zips."""

from collections.abc import Iterator
from pathlib import Path

from rubricate.errors import InputError, Notify, Problem, ignore, warn
from rubricate.essay import Essay, Flag
from rubricate.files import AnyPath
from rubricate.formats.documents.extraction import DAMAGED_TEXT, HIDDEN_TEXT, PARTLY_READ
from rubricate.formats.names import listed
from rubricate.formats.readers import is_table, read_table, rows_and_submissions
from rubricate.formats.rows import UNREADABLE, UNSUPPORTED, Columns, Row
from rubricate.formats.sheet import ScoreSheet
from rubricate.formats.sources import Source, Sources, find
from rubricate.formats.submissions.ahead import read_ahead
from rubricate.formats.submissions.joining import read_submission
from rubricate.formats.submissions.submission import SEVERAL_ATTEMPTS, SEVERAL_FILES, Submission
from rubricate.rubric import Rubric
from rubricate.systems import path_key

MOST_IDS_COMPARED = 1_000_000  # keeps memory bounded however many essays there are
MOST_BYTES_COUNTED = 50_000_000
CAUTIONS = (DAMAGED_TEXT, HIDDEN_TEXT, PARTLY_READ, SEVERAL_ATTEMPTS, SEVERAL_FILES)  # the essay can still be used


def read_essays(
    sources: Sources,
    rubric: Rubric | None = None,
    *,
    scores: AnyPath | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    notify: Notify = warn,
) -> list[Essay]:
    """Read tables, documents, and folders and zips of documents, with the score columns that `rubric` names.

    `scores` is a score sheet to join by id or file name. One InputError lists every bad row and score.
    `notify` takes each problem that does not stop the reading; left out, they become warnings.
    """
    return list(
        iter_essays(
            sources, rubric, scores=scores, id_column=id_column, text_column=text_column, strict=True, notify=notify
        )
    )


def iter_essays(
    sources: Sources,
    rubric: Rubric | None = None,
    *,
    scores: AnyPath | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    strict: bool = False,
    notify: Notify = warn,
) -> Iterator[Essay]:
    """Like `read_essays`, one essay at a time. Unless `strict`, a bad row or file becomes an essay with a flag."""
    files, sheet = find(sources), None
    if scores is not None:
        if rubric is None:
            raise InputError(f"{scores} cannot be read without a rubric to name its score columns. Give one.")
        path, columns = Path(scores), Columns(rubric, needed="id", id_column=id_column, notify=notify)
        sheet = ScoreSheet(path, read_table(path, columns), columns).checked()
        files = [file for file in files if file.folder is None or path_key(file.path) != path_key(path)]
    columns = Columns(rubric, id_column=id_column, text_column=text_column, notify=notify)
    return _checked(_essays(files, columns, sheet), sheet, strict, notify)


def count_essays(sources: Sources, *, id_column: str | None = None, text_column: str | None = None) -> int | None:
    """How many essays there are, for a progress bar. None if finding out would be slow, or fails."""
    try:
        files = find(sources)
        tables = [file.path for file in files if is_table(file)]
        if sum(path.stat().st_size for path in tables) > MOST_BYTES_COUNTED:
            return None
        columns = Columns(None, id_column=id_column, text_column=text_column, notify=ignore)
        return sum(1 for _ in rows_and_submissions(files, columns))
    except InputError:
        return None


def _essays(files: list[Source], columns: Columns, sheet: ScoreSheet | None) -> Iterator[Essay]:
    for item in read_ahead(rows_and_submissions(files, columns)):
        essay = essay_from(item, columns, alone=len(files) == 1)
        yield sheet.join(essay, *([] if isinstance(item, Row) else item.aliases)) if sheet else essay


def essay_from(item: Row | Submission, columns: Columns, *, alone: bool) -> Essay:
    return columns.essay(item) if isinstance(item, Row) else _submitted(item, columns.notify, alone)


def _submitted(submission: Submission, notify: Notify, alone: bool) -> Essay:
    """A file that cannot be read is an essay with a flag, unless it is all that the user gave."""
    reading = read_submission(submission, notify)
    entries = [part.entry for part in submission.parts]
    faults = [flag.message for flag in reading.flags if flag.kind in (UNREADABLE, UNSUPPORTED)]
    if faults and alone and all(entry.path for entry in entries):
        raise InputError(faults[0])
    extra = {**submission.extra, "files": [entry.name for entry in entries]} if submission.extra else {}
    return Essay(submission.id, reading.text, extra=extra, flags=reading.flags)


def _checked(essays: Iterator[Essay], sheet: ScoreSheet | None, strict: bool, notify: Notify) -> Iterator[Essay]:
    faults: list[Flag] = []
    seen: set[int] = set()
    repeated: dict[str, None] = {}
    for essay in essays:
        if hash(essay.id) in seen:
            repeated[essay.id] = None
        elif len(seen) < MOST_IDS_COMPARED:
            seen.add(hash(essay.id))
        if not strict:
            yield essay
            continue
        for flag in essay.flags:
            if flag.kind in CAUTIONS:
                notify(Problem(flag.kind, flag.message))
            else:
                faults.append(flag)
        if all(flag.kind in CAUTIONS for flag in essay.flags):
            yield essay
    if repeated:
        cause = f"More than one essay has each of these ids: {listed(repeated)}. All are kept, in their order."
        notify(Problem("repeated_ids", cause))
    faults += sheet.finish() if sheet else []
    # A stray file among the essays, such as the rubric, is no reason to refuse them.
    if fatal := [Problem(fault.kind, fault.message) for fault in faults if strict and fault.kind != UNSUPPORTED]:
        raise InputError(*fatal)
    for fault in faults:
        notify(Problem(fault.kind, f"Left out: {fault.message}"))
