"""A cell as a score."""

import math
import re
import unicodedata
from collections.abc import Mapping

from rubricate.formats.names import listed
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
    if (number := parse_number(text)) is not None and number in scale:
        return scale.nearest(number) if scale.levels else number
    named = f", with the levels {listed(levels)}" if levels else ""
    raise ValueError(
        f"but its scale is {scale}{named}. Correct the score, or leave the cell empty if the essay was not scored."
    )


def parse_number(text: str) -> float | None:
    """A finite number, with a point or a comma, or None if the text is anything else."""
    if NUMBER.fullmatch(text := _plain(text)) and math.isfinite(number := float(text.replace(",", "."))):
        return number
    return None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split())
