"""Cutting a table of essays into partitions, and reading one. All of this runs on workers."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from fsspec.utils import read_block

from rubricate.cluster.storage import Location
from rubricate.errors import InputError
from rubricate.files import explained
from rubricate.formats.jsonl import parse_lines, read_jsonl, vetted
from rubricate.formats.readers import TABLES, read_copy
from rubricate.formats.rows import Columns, Row

MOST_CUTS_IN_A_GROUP = 64  # to reach a row, Parquet must decode all before it in its row group


@dataclass(frozen=True)
class Partition:
    """`name` is the file as the user gave it, for ids and messages. `version` changes when the file does."""

    name: Path
    source: Location
    version: str

    def lines(self) -> int:
        """How far it moves the line numbers of the partitions after it."""
        return 0

    def after(self, lines: int) -> "Partition":
        return self

    def rows(self, columns: Columns) -> Iterator[Row]:
        with TemporaryDirectory() as folder, explained(self.name, "read"):
            copy = Path(folder, self.name.name)
            self.source.fs.get_file(self.source.path, str(copy))
            yield from read_copy(copy, str(self.name), columns)


@dataclass(frozen=True)
class Lines(Partition):
    """The lines of a JSON Lines file that begin in a range of bytes."""

    span: range
    before: int = 0

    def lines(self) -> int:
        return len(self._read())

    def after(self, lines: int) -> "Lines":
        return replace(self, before=lines)

    def rows(self, columns: Columns) -> Iterator[Row]:
        lines = (line.decode(errors="surrogateescape") for line in self._read())
        rows = parse_lines(self.name, lines, columns, self.before + 1)
        return rows if self.span.start else vetted(rows)

    def _read(self) -> list[bytes]:
        with self.source.reading() as file:
            block: bytes = read_block(file, self.span.start, len(self.span), delimiter=b"\n")
        return block.splitlines()


@dataclass(frozen=True)
class Rows(Partition):
    """Some rows of a Parquet file."""

    span: range

    def rows(self, columns: Columns) -> Iterator[Row]:
        from rubricate.formats.parquet import read_rows

        with self.source.reading() as file:
            yield from read_rows(file, self.name, columns, self.span)


def partition(name: Path, source: Location, most_bytes: int) -> list[Partition]:
    """Only JSON Lines in UTF-8 and Parquet can be entered in the middle. Any other table is one partition."""
    if source.suffix not in TABLES:
        raise InputError(f"A cluster reads tables of essays, and {name} is not one. Use JSON Lines or Parquet.")
    with source.reading() as file:
        size, version = source.fs.size(source.path), source.fs.ukey(source.path)
        if source.suffix == ".parquet":
            from rubricate.formats.parquet import row_groups

            groups = row_groups(file, name)
            rows = sum(map(len, groups)) * most_bytes // size
            steps = [max(1, rows, math.ceil(len(group) / MOST_CUTS_IN_A_GROUP)) for group in groups]
            spans = [span for group, step in zip(groups, steps, strict=True) for span in _cut(group, step)]
            return [Rows(name, source, version, span) for span in spans]
        if TABLES[source.suffix] is read_jsonl and json.detect_encoding(file.read(4)).startswith("utf-8"):
            return [Lines(name, source, version, span) for span in _cut(range(size), most_bytes)]
    return [Partition(name, source, version)]


def _cut(whole: range, step: int) -> list[range]:
    return [whole[start : start + step] for start in range(0, len(whole), step)]
