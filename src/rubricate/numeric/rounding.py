"""Rounding that never contradicts a verdict."""

from collections.abc import Collection

EXACT = 9  # decimals; a difference beyond them is the arithmetic's own


def decimals(value: float, places: int, bars: Collection[float]) -> int:
    """`places`, or as many more as it takes not to round onto or across a bar: 0.698 is not shown as 0.70."""

    def sides(places: int) -> list[tuple[bool, bool]]:
        shown = round(value, places)
        return [(shown < round(bar, EXACT), shown > round(bar, EXACT)) for bar in bars]

    return next((more for more in range(places, EXACT) if sides(more) == sides(EXACT)), EXACT)
