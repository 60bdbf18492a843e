"""A cell as marked stretches of an essay."""

import json
from collections.abc import Collection

from rubricate.essay import LabelledSpan
from rubricate.formats.names import listed, quoted


def parse_spans(cell: object, text: str, noun: str, labels: Collection[str]) -> tuple[LabelledSpan, ...] | None:
    """A list of [label, start, end], or its JSON text; None if blank. Raises ValueError with the fix.

    `noun` says what a label is.
    """
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        return None
    shape = f"Write a JSON list of [{noun}, start, end], with double quotation marks around each {noun}."
    try:
        entries = json.loads(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is {quoted(cell)}, which is not valid JSON. {shape}") from error
    if not isinstance(entries, list):
        raise ValueError(f"is {quoted(cell)}. {shape}")
    spans = []
    for entry in entries:
        match entry:
            case [str(label), start, end] if _is_whole(start) and _is_whole(end):
                if label not in labels:
                    raise ValueError(f"has {quoted(label)}, which is not a {noun}. Use one of {listed(labels)}.")
                if not 0 <= start < end <= len(text):
                    raise ValueError(
                        f"has {quoted(label)} from {start} to {end}, but the text runs from 0 to {len(text)}. "
                        "Count characters from 0, and put the start before the end."
                    )
                spans.append(LabelledSpan(int(start), int(end), label))
            case _:
                raise ValueError(f"has the entry {quoted(entry)}. {shape}")
    return tuple(spans)


def _is_whole(offset: object) -> bool:
    return type(offset) is int or (isinstance(offset, float) and offset.is_integer())
