"""A table of scores from raters and from any scoring system."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rubricate.errors import InputError
from rubricate.formats.names import MOST_NAMED, Headers, listed, quoted
from rubricate.formats.readers import read_table
from rubricate.formats.rows import cell_text
from rubricate.formats.scores import parse_points
from rubricate.scale import Scale

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", ".", "-")  # as R, pandas, SPSS and spreadsheets write a blank


@dataclass(frozen=True, slots=True)
class Ratings:
    """A list per column. A missing score is NaN. `lengths` is in characters, and None with no `text` column."""

    ids: list[str]
    scores: Mapping[str, list[float]]
    groups: Mapping[str, list[str | None]]
    lengths: list[float] | None


def read_ratings(path: Path, scale: Scale, raters: Sequence[str], machine: str, groups: Sequence[str] = ()) -> Ratings:
    """A rater's scores must be on the scale; the machine's may be any number. One InputError lists the bad cells."""
    scales: dict[str, Scale | None] = {machine: None, **dict.fromkeys(raters, scale)}
    scores: dict[str, list[float]] = {column: [] for column in scales}
    labels: dict[str, list[str | None]] = {column: [] for column in groups}
    ids, lengths, faults = [], [], []
    found: dict[str, object] = {}
    headers = Headers(("id", "text", *groups, *scales))
    id_column, text_column = headers.meaning("id") or "", headers.meaning("text") or ""
    for row in read_table(path, headers):
        found |= row.cells
        if row.fault:
            faults.append(str(row.fault))
            continue
        ids.append(cell_text(row.cells.get(id_column)) or row.place)
        lengths.append(len(cell_text(row.cells.get(text_column))) or math.nan)
        for column, values in labels.items():
            values.append(cell_text(row.cells.get(column)) or None)
        for column, allowed in scales.items():
            try:
                scores[column].append(_score(cell_text(row.cells.get(column)), scale, allowed is not None))
            except ValueError as error:
                faults.append(f"{row.place}: {column} is {quoted(row.cells[column])}, {error}")
    if not found:
        raise InputError(f"{path} has no rows of scores. Give it a header, and a row for each essay.")
    if absent := [column for column in (*scales, *groups) if column not in found]:
        raise InputError(
            f"{path} has no column named {listed(absent)}. The columns found are: {listed(found)}. Name one of those."
        )
    if faults:
        more = [f"And {len(faults) - MOST_NAMED:,} more."] if faults[MOST_NAMED:] else []
        raise InputError(*faults[:MOST_NAMED], *more)
    return Ratings(ids, scores, labels, lengths if text_column in found else None)


def _score(text: str, scale: Scale, bounded: bool) -> float:
    if text.casefold() in MISSING:
        return math.nan
    if (number := parse_points(text, scale)) is None:
        raise ValueError("which is not a number. Correct it, or leave the cell empty if the essay was not scored.")
    if bounded and number not in scale:
        raise ValueError(f"but the scale is {scale}. Correct the score, or the scale's min, max or step.")
    return number
