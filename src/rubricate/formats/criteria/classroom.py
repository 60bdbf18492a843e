"""The sheet that Google Classroom exports, where each criterion takes several rows."""

from dataclasses import replace
from itertools import zip_longest

from rubricate.formats.criteria.tables import NESTED, SourceTable, cell_at
from rubricate.formats.table import Record

VERSION = "v1.0-s"


def unstacked(table: SourceTable) -> SourceTable:
    """A name and a description stand in the first column. The points, names and descriptors of the levels follow."""
    starts = [n for n, record in enumerate(table.records[:3], 1) if record.filled == [VERSION]]
    if not starts:
        return table
    blocks: list[list[Record]] = []
    for record in table.records[starts[0] :]:
        if not blocks or (cell_at(record, 0) and not cell_at(blocks[-1][-1], 0)):
            blocks.append([])
        blocks[-1].append(record)
    return replace(table, records=[Record(0, ["Criterion", "Description", "Levels"]), *map(_row, blocks)])


def _row(block: list[Record]) -> Record:
    title, *about = [cell_at(record, 0) for record in block if cell_at(record, 0)] or [""]
    columns = zip_longest(*(record.cells[1:] for record in block), fillvalue="")
    levels = ("\n".join(filter(None, map(str.strip, column))) for column in columns)
    return Record(block[0].number, [title, "\n".join(about), NESTED.join(filter(None, levels))])
