"""Rows from Parquet, and results to it. Import this late: pyarrow is optional, and slow to load."""

import dataclasses
import json
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, BinaryIO, Literal, Self, get_args, get_origin, get_type_hints

from rubricate.errors import InputError, how_to_install
from rubricate.files import explained
from rubricate.formats.names import Headers, distinct
from rubricate.formats.rows import Row
from rubricate.result import Result

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as error:
    raise InputError(f"Parquet needs pyarrow. {how_to_install('parquet')}") from error

SURROGATE = re.compile(r"[\ud800-\udfff]")
ROWS_AT_ONCE = 256
GROUP_BYTES = 8_000_000  # of JSON Lines, for each row group written


def read_parquet(path: Path, columns: Headers) -> Iterator[Row]:
    with explained(path, "read"), path.open("rb") as file:
        yield from read_rows(file, path, columns)


def row_groups(file: BinaryIO, path: Path) -> list[range]:
    with _opened(file, path) as table:
        return _groups(table)


def read_rows(file: BinaryIO, path: Path, columns: Headers, wanted: range | None = None) -> Iterator[Row]:
    """`wanted` counts rows from 0, and messages from 1."""
    with _opened(file, path) as table:
        try:
            names = distinct(columns.names(table.schema_arrow.names))
        except InputError as error:
            raise error.at(path) from error
        for index, group in enumerate(_groups(table)):
            rows = group if wanted is None else range(max(group.start, wanted.start), min(group.stop, wanted.stop))
            at = group.start
            for batch in table.iter_batches(ROWS_AT_ONCE, [index], use_threads=False) if rows else ():
                first, stop = max(at, rows.start), min(at + len(batch), rows.stop)
                if first < stop:
                    cells = [_cells(column[first - at : stop - at]) for column in batch.columns]
                    for number, own in enumerate(zip(*cells, strict=True), first + 1):
                        yield Row.of(path, "row", number, dict(zip(names, own, strict=True)))
                at += len(batch)
                if at >= rows.stop:
                    break


class ParquetWriter:
    """Takes results as JSON Lines. The schema is the same for every rubric, and `extra` stays JSON."""

    def __init__(self, file: BinaryIO) -> None:
        self._schema = pa.schema(_arrow_type(Result))
        self._writer = pq.ParquetWriter(file, self._schema, compression="zstd")
        self._held: list[Any] = []
        self._bytes = 0

    def write(self, lines: bytes) -> None:
        self._held.append(pa.Table.from_pylist([_record(line) for line in lines.splitlines()], self._schema))
        self._bytes += len(lines)
        if self._bytes >= GROUP_BYTES:
            self._flush()

    def append(self, file: BinaryIO) -> None:
        """Copy the results of a file that another ParquetWriter made."""
        table = pq.ParquetFile(file)
        for index in range(table.num_row_groups):
            self._writer.write_table(table.read_row_group(index).cast(self._schema))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flush()
        self._writer.close()

    def _flush(self) -> None:
        if self._held:
            self._writer.write_table(pa.concat_tables(self._held))
        self._held, self._bytes = [], 0


@contextmanager
def _opened(file: BinaryIO, path: Path) -> Iterator[Any]:
    try:
        yield pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)  # or a whole row group is held at once
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path} is damaged, or is not Parquet ({error}). Export it again.") from error


def _groups(table: Any) -> list[range]:
    sizes = (table.metadata.row_group(index).num_rows for index in range(table.num_row_groups))
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


def _cells(column: Any) -> list[Any]:
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):  # Python's own have no nanoseconds
        column = column.cast(pa.string())
    return [_plain(cell) for cell in column.to_pylist()]


def _plain(cell: object) -> object:
    """What the cell would be in JSON Lines."""
    match cell:
        case None | str() | int():
            return cell
        case float():
            return cell if math.isfinite(cell) else None if math.isnan(cell) else str(cell)
        case Decimal():
            return int(cell) if cell == int(cell) else float(cell)
        case bytes():
            return cell.decode(errors="backslashreplace")
        case list() | tuple():
            return [_plain(item) for item in cell]
        case dict():
            return {name: _plain(item) for name, item in cell.items()}
    return str(cell)


def _record(line: bytes) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(line)
    extra = json.dumps(record["extra"])
    if b"\\ud" in line:  # half a surrogate pair is not UTF-8; one character in its place keeps the offsets true
        record = json.loads(SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
    return record | {"extra": extra}


def _arrow_type(hint: Any) -> Any:
    if dataclasses.is_dataclass(hint):
        return pa.struct({name: _arrow_type(own) for name, own in get_type_hints(hint).items()})
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Mapping:
        return pa.string() if inner[1] is Any else pa.map_(pa.string(), _arrow_type(inner[1]))
    if origin is tuple:
        return pa.list_(_arrow_type(inner[0]))
    if origin is Literal:
        return pa.string()
    if inner:  # X | None
        return _arrow_type(inner[0])
    return {str: pa.string(), int: pa.int32(), float: pa.float64(), bool: pa.bool_()}[hint]
