"""Which reader takes which file. A table holds an essay in each row; a submission is one essay."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from rubricate.errors import InputError
from rubricate.formats.delimited import read_delimited
from rubricate.formats.detection import FileKind, kind_at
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


_READERS: dict[FileKind, Callable[[Path, Headers], Iterator[Row]]] = {
    FileKind.DELIMITED: read_delimited,
    FileKind.JSONL: read_jsonl,
    FileKind.PARQUET: _read_parquet,
    FileKind.WORKBOOK: read_workbook,
}
TABLES = {suffix: reader for kind, reader in _READERS.items() for suffix in kind.suffixes}


def is_table(source: Source) -> bool:
    """A table that lies in a folder of essays is more likely their scores, or earlier results, than more essays."""
    return source.folder is None and (kind_at(source.path) in _READERS or _is_zipped_table(source.path))


def read_table(path: Path, columns: Headers) -> Iterator[Row]:
    if reader := _READERS.get(kind := kind_at(path)):
        return reader(path, columns)
    if _is_zipped_table(path):
        return _read_zipped_table(path, columns)
    if kind is FileKind.TEXT:  # as a spreadsheet saves "Unicode text"
        return read_delimited(path, columns)
    raise InputError(f"{path} is {kind.noun}, which cannot be read as a table. Save it as XLSX or CSV.")


def stands_apart(path: Path) -> bool:
    """Whether a file holds a class by itself, as a table or a zip does."""
    return kind_at(path) in (*_READERS, FileKind.ZIP)


def rows_and_submissions(files: list[Source], columns: Headers) -> Iterator[Row | Submission]:
    """The documents of one folder, or those named one after another, are looked at together."""
    for (apart, _), group in groupby(
        files, key=lambda file: (not file.folder and stands_apart(file.path), file.folder)
    ):
        if not apart:
            yield from find_submissions([Entry.of(file) for file in group])
            continue
        for file in group:
            yield from read_table(file.path, columns) if is_table(file) else find_submissions([Entry.of(file)])


def _is_zipped_table(path: Path) -> bool:
    """As Google Forms gives its responses."""
    if kind_at(path) is FileKind.ZIP:
        with suppress(InputError), opened(Entry.of(Source(path))) as inside:
            return len(inside) == 1 and inside[0].kind in _READERS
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
