"""Rows from JSON Lines."""

import json
import math
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from rubricate.errors import InputError
from rubricate.files import explained, read_lines, unique_keys
from rubricate.formats.names import Headers
from rubricate.formats.rows import Row

LINES_TRIED = 100


def read_jsonl(path: Path, columns: Headers) -> Iterator[Row]:
    # JSON is always Unicode. Guessing among other encodings would let one stray byte garble every line.
    with explained(path, "read"), path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    yield from vetted(parse_lines(path, read_lines(path, columns.notify, encoding, "surrogateescape"), columns))


def vetted(rows: Iterator[Row]) -> Iterator[Row]:
    """A bad line is a row with a fault, but a file that opens with nothing else is the wrong file."""
    opening = []
    for row in islice(rows, LINES_TRIED):
        opening.append(row)
        if not row.fault:
            break
    else:
        if opening and (fault := opening[0].fault):
            raise InputError(fault)
    yield from opening
    yield from rows


def parse_lines(path: Path, lines: Iterable[str], columns: Headers, first: int = 1) -> Iterator[Row]:
    for number, line in enumerate(lines, first):
        if line := line.lstrip("\ufeff").strip():
            cells: dict[str, Any] = {"unread": line}
            try:
                cells = _parse(line)
                row = Row.of(path, "line", number, dict(zip(columns.names(cells), cells.values(), strict=True)))
            except InputError as error:
                kept = {("unread" if name == "text" else name): cell for name, cell in cells.items()}
                row = Row.of(path, "line", number, kept, error.problems[0])
            yield row


def _parse(line: str) -> dict[str, Any]:
    fix = 'Each line must be one whole object, as in {"id": "e1", "text": "..."}.'
    try:
        line.encode()  # fails on the escapes that stand for undecodable bytes
        cells = _DECODER.decode(line)
    except UnicodeError as error:
        raise InputError("this is not UTF-8 text. Save the file as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON ({str(error).replace(': line 1', ':')}). {fix}") from error
    if not isinstance(cells, dict):
        raise InputError(f"this is not a JSON object. {fix}")
    return cells


def _number(text: str) -> float | str | None:
    """NaN is how table libraries write a blank. Neither it nor infinity could be written back as JSON."""
    number = float(text)
    return number if math.isfinite(number) else None if math.isnan(number) else text


_DECODER = json.JSONDecoder(object_pairs_hook=unique_keys, parse_float=_number, parse_constant=_number, strict=False)
