"""Which reader takes which file. A table holds an essay in each row; a document is one essay."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rubricate.errors import InputError
from rubricate.essay import Flag
from rubricate.files import read_text
from rubricate.formats.delimited import read_delimited
from rubricate.formats.headers import Headers
from rubricate.formats.jsonl import read_jsonl
from rubricate.formats.rows import UNREADABLE, UNSUPPORTED, Columns, Row
from rubricate.formats.sources import Source

TABLES: dict[str, Callable[[Path, Headers], Iterator[Row]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
}
DOCUMENTS: dict[str, Callable[[Path], str]] = {".txt": read_text, ".md": read_text}


def is_table(source: Source) -> bool:
    """A table that lies in a folder of essays is more likely their scores, or earlier results, than more essays."""
    return source.folder is None and source.path.suffix.lower() in TABLES


def read_table(path: Path, columns: Headers) -> Iterator[Row]:
    if reader := TABLES.get(path.suffix.lower()):
        return reader(path, columns)
    raise InputError(f"{path} is not a kind of table that can be read. Save it as one of {', '.join(TABLES)}.")


def read_rows(source: Source, columns: Columns, *, alone: bool = False) -> Iterator[Row]:
    """A document that cannot be read is a row with a fault, unless it is all that the user gave."""
    if is_table(source):
        yield from read_table(source.path, columns)
        return
    text = _read_document(source.path)
    if isinstance(text, str):
        yield Row(str(source.path), source.name, {"text": text})
    elif alone:
        raise InputError(text.message)
    else:
        yield Row(str(source.path), source.name, {}, text)


def _read_document(path: Path) -> str | Flag:
    suffix = path.suffix.lower()
    if suffix in TABLES:
        return Flag(UNSUPPORTED, f"{path} is a table in a folder of essays. To read its rows, give its own path.")
    if suffix not in DOCUMENTS:
        fix = f"Save an essay as {' or '.join(DOCUMENTS)}, and a table of essays as one of {', '.join(TABLES)}."
        return Flag(UNSUPPORTED, f"{path} is not a kind of file that can be read. {fix}")
    try:
        return DOCUMENTS[suffix](path)
    except InputError as error:
        return Flag(UNREADABLE, str(error))
