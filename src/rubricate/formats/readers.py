"""Which reader takes which file. A table holds an essay in each row; a submission is one essay."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from rubricate.errors import InputError
from rubricate.formats.delimited import read_delimited
from rubricate.formats.jsonl import read_jsonl
from rubricate.formats.names import Headers
from rubricate.formats.rows import Row
from rubricate.formats.sources import Source
from rubricate.formats.submissions import find_submissions
from rubricate.formats.submissions.entries import Entry, opened
from rubricate.formats.submissions.submission import Submission
from rubricate.formats.workbook import read_workbook


def _read_parquet(path: Path, columns: Headers) -> Iterator[Row]:
    from rubricate.formats.parquet import read_parquet

    return read_parquet(path, columns)


TABLES: dict[str, Callable[[Path, Headers], Iterator[Row]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".parquet": _read_parquet,
    ".xlsx": read_workbook,
    ".xlsm": read_workbook,
    ".xls": read_workbook,
    ".ods": read_workbook,
}


def is_table(source: Source) -> bool:
    """A table that lies in a folder of essays is more likely their scores, or earlier results, than more essays."""
    return source.folder is None and (source.path.suffix.lower() in TABLES or _is_zipped_table(source.path))


def read_table(path: Path, columns: Headers) -> Iterator[Row]:
    if reader := TABLES.get(path.suffix.lower()):
        return reader(path, columns)
    if _is_zipped_table(path):
        return _read_zipped_table(path, columns)
    raise InputError(f"{path} is not a kind of table that can be read. Save it as one of {', '.join(TABLES)}.")


def rows_and_submissions(files: list[Source], columns: Headers) -> Iterator[Row | Submission]:
    """The documents of one folder, or those named one after another, are looked at together."""
    for (apart, _), group in groupby(files, key=lambda file: (_stands_apart(file), file.folder)):
        if not apart:
            yield from find_submissions([Entry.of(file) for file in group])
            continue
        for file in group:
            yield from read_table(file.path, columns) if is_table(file) else find_submissions([Entry.of(file)])


def _stands_apart(file: Source) -> bool:
    return file.folder is None and file.path.suffix.lower() in (*TABLES, ".zip")


def _is_zipped_table(path: Path) -> bool:
    """As Google Forms gives its responses."""
    if path.suffix.lower() == ".zip":
        with suppress(InputError), opened(Entry.of(Source(path))) as inside:
            return len(inside) == 1 and inside[0].suffix in TABLES
    return False


def _read_zipped_table(path: Path, columns: Headers) -> Iterator[Row]:
    with opened(Entry.of(Source(path))) as (table,), TemporaryDirectory() as folder:
        copy = Path(folder, Path(path.stem).stem + table.suffix)
        copy.write_bytes(table.read())
        yield from read_copy(copy, table.place, columns)


def read_copy(copy: Path, place: str, columns: Headers) -> Iterator[Row]:
    """Read a table's temporary copy, with messages that name the `place` it came from."""

    def rename(text: str) -> str:
        return text.replace(str(copy), place)

    try:
        for row in read_table(copy, columns):
            yield replace(row, place=rename(row.place), fault=row.fault and row.fault.relocated(rename))
    except InputError as error:
        raise error.relocated(rename) from error
