"""The essays and score sheets in an upload. A file that cannot be read never costs the others."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.formats import iter_essays
from rubricate.formats.documents import DOCUMENTS
from rubricate.formats.readers import TABLES, read_table
from rubricate.formats.rows import Columns
from rubricate.formats.sheet import ScoreSheet
from rubricate.rubric import Rubric
from rubricate.workspace.records import File
from rubricate.workspace.staging import Stage

MOST_ESSAYS = 2000  # in one assignment


@dataclass(slots=True)
class Haul:
    essays: list[Essay] = field(default_factory=list)
    sheets: list[ScoreSheet] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_files(stage: Stage, files: Sequence[File], rubric: Rubric, text_column: str | None) -> Haul:
    """A table with scores and no essays is a score sheet."""
    haul, paths = Haul(), [stage.put(file) for file in files]
    apart = [path for path in paths if path.suffix.lower() in (*TABLES, ".zip")]
    documents = [path for path in paths if path not in apart]
    for group in filter(None, [documents, *([path] for path in apart)]):
        try:
            for essay in islice(
                iter_essays(group, rubric, text_column=text_column), MOST_ESSAYS + 1 - len(haul.essays)
            ):
                flags = tuple(replace(flag, message=stage.plain(flag.message)) for flag in essay.flags)
                haul.essays.append(replace(essay, flags=flags))
        except InputError as error:
            if sheet := _score_sheet(group[0], rubric):
                haul.sheets.append(sheet)
            else:
                haul.problems.append(stage.plain(str(error)))
    return haul


def aliases(essay: Essay) -> list[str]:
    """What a score sheet may call it, besides its id."""
    files = essay.extra.get("files") if essay.extra.get("lms") else None
    paths = [Path(str(name)) for name in files] if isinstance(files, list) else []
    own = [name for path in paths for name in (path.as_posix(), path.name, path.stem)]
    return [essay.id, *own, *(essay.id + suffix for suffix in DOCUMENTS), essay.id.rpartition("/")[2]]


def _score_sheet(path: Path, rubric: Rubric) -> ScoreSheet | None:
    columns = Columns(rubric, needed="id")
    try:
        return ScoreSheet(path, read_table(path, columns), columns)
    except InputError:
        return None
