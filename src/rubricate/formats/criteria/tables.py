"""A table as any source gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Self

from rubricate.formats.names import quoted
from rubricate.formats.table import Record

NESTED = "\u2029"  # between the cells of a table that lies within a cell


@dataclass(frozen=True, slots=True)
class SourceTable:
    """`heading` is the line above it. `banners` numbers the rows that are one cell, merged across the rest."""

    place: str
    records: Sequence[Record]
    heading: str = ""
    banners: frozenset[int] = frozenset()
    line: str = "row"

    def at(self, record: Record, name: str = "") -> str:
        return f"{self.place}, {f'{quoted(name)} in ' if name else ''}{self.line} {record.number}"

    def turned(self) -> Self:
        """Its columns as rows. Titles and footnotes stay lines of their own, above."""
        grid = [record.cells for record in self.records if len(record.filled) > 1]
        columns = (Record(n, cells) for n, cells in enumerate(zip_longest(*grid, fillvalue=""), 1))
        lines = (record for record in self.records if len(record.filled) == 1)
        records = [*lines, *(column for column in columns if column.filled)]
        return replace(self, records=records, banners=frozenset(), line="column")


@dataclass(frozen=True, slots=True)
class RubricSource:
    """What a file holds: its tables, and the paragraphs outside them."""

    tables: list[SourceTable] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)


def cell_at(record: Record, n: int) -> str:
    return "".join(record.cells[n : n + 1]).strip()
