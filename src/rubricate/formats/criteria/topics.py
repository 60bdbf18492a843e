"""The whole table as topics, with their weights."""

import math
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from rubricate.errors import InputError, Notify, Problem
from rubricate.formats.criteria.header import REPEATED, read_columns, with_names
from rubricate.formats.criteria.row import cells_under, read_topic
from rubricate.formats.names import listed
from rubricate.formats.table import Record


def read_topics(place: str, records: Sequence[Record], at: int, notify: Notify) -> list[dict[str, Any]]:
    """Each topic's keys, from the records under the header, which is `records[at]`."""
    header, rows = records[at], [record for record in records[at + 1 :] if record.filled != records[at].filled]
    columns = read_columns(header.cells)
    # Where the points are in the cells, the first criterion looks like a header, and would be lost.
    if "title" not in columns and "id" not in columns and header.cells[0].strip():
        raise InputError(
            f"{place}, row {header.number}: this looks like the header, but no column names the criteria. "
            "Head the first column 'Criterion', and put each level's points in its header, as in 'Good (3)'."
        )
    if at and (merged := with_names(columns, records[at - 1])):
        columns = merged
    elif rows and (merged := with_names(columns, rows[0])) and not rows[0].cells[0].strip():
        columns, rows = merged, rows[1:]
    if "title" not in columns and "id" not in columns:
        columns[next(n for n, column in enumerate(columns[1:]) if column)] = "title"
    for column in columns:
        if isinstance(column, str) and column not in REPEATED and columns.count(column) > 1:
            both = [cell for cell, other in zip(header.cells, columns, strict=False) if other == column]
            raise InputError(f"{place}: the columns {listed(both)} mean the same. Rename or remove one.")
    if unknown := [cell for cell, column in zip(header.cells, columns, strict=False) if not column and cell.strip()]:
        fix = "A level needs its points, as in 'Good (3)'."
        notify(Problem("unread_columns", f"these columns are not read: {listed(unknown)}.", fix).at(place))
    if len(rubrics := {cell for row in rows for cell in cells_under(row, columns, "rubric") if cell}) > 1:
        raise InputError(f"{place} holds several rubrics: {listed(sorted(rubrics))}. Keep the rows of one.")

    topics = []
    for row in rows:
        try:
            if topic := read_topic(row, header, columns, f"{place}, row {row.number}", notify):
                topics.append(topic)
        except ValueError as error:
            cause = (
                error.errors()[0]["msg"].removeprefix("Value error, ") if isinstance(error, ValidationError) else error
            )
            raise InputError(f"{place}, row {row.number}: {str(cause).removesuffix('.')}.") from error
    if not topics:
        raise InputError(f"{place} has no criteria under its header. Give each a row.")
    return _weighted(topics, place)


def _weighted(topics: list[dict[str, Any]], place: str) -> list[dict[str, Any]]:
    """Weights that add up to 1 or 100 are shares of the total, whatever each topic's points."""
    weights = [topic["weight"] for topic in topics if topic["weight"] is not None]
    if not any(math.isclose(sum(weights), whole, rel_tol=0.011) for whole in (1, 100)) or weights == [1]:
        return topics
    if len(weights) < len(topics):
        raise InputError(
            f"{place}: the weights are shares of the total, but some are missing. Give each criterion one."
        )
    tops = [topic["scale"].max if "scale" in topic else 2 for topic in topics]
    if len(set(tops)) == 1 or min(tops) <= 0:
        return topics
    return [topic | {"weight": topic["weight"] / top} for topic, top in zip(topics, tops, strict=True)]
