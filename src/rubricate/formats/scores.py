"""A cell as a score, or as marked spans."""

import json
import math
import re
import unicodedata
from collections.abc import Collection, Mapping

from rubricate.essay import LabelledSpan
from rubricate.formats.names import listed, quoted
from rubricate.scale import Scale

NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?")
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def parse_score(cell: object, scale: Scale, levels: Mapping[str, float]) -> float | None:
    """A number or a level's name as a score, or None if the cell is blank. Raises ValueError with the fix."""
    if cell is None or not (text := _plain(str(cell))):
        return None
    if isinstance(cell, str | bool):
        for name, score in levels.items():
            if _plain(name) == text:
                return score
        if THOUSANDS.fullmatch(text) and (whole := int(re.sub("[.,]", "", text))) in scale:
            raise ValueError(f"which may mean {whole}. Write it with no thousands separator, or with fewer decimals.")
    if (number := parse_points(text, scale)) is not None and number in scale:
        return scale.nearest(number) if scale.levels else number
    named = f", with the levels {listed(levels)}" if levels else ""
    raise ValueError(
        f"but its scale is {scale}{named}. Correct the score, or leave the cell empty if the essay was not scored."
    )


def parse_points(text: str, scale: Scale) -> float | None:
    """A number, or a percentage of the scale's highest score."""
    number = parse_number(text.removesuffix("%"))
    return round(number * scale.max / 100, 12) if number is not None and text.endswith("%") else number


def parse_number(text: str) -> float | None:
    """A finite number, with a point or a comma, or None if the text is anything else."""
    if NUMBER.fullmatch(text := _plain(text)) and math.isfinite(number := float(text.replace(",", "."))):
        return number
    return None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split())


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
