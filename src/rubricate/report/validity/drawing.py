"""Where things go in a plot, and how a figure is written. Places are percentages, so text keeps its size on a phone."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from rubricate.evaluation.validity.checks import BARS, written
from rubricate.report.validity.sections import HeatMap, IntervalPlot, LinePlot

TICKS = 5
SHADES = 4
LEAST_GAP = 11  # percent between labels along the x axis


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    ticks: tuple[float, ...]
    log: bool = False

    @classmethod
    def around(cls, values: Iterable[float | None]) -> Self:
        """From one round number to another."""
        known = _known(values) or [0, 1]
        rough = (round(max(known) - min(known), 6) or 1) / TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        first = math.floor(min(known) / step)
        ticks = tuple(n * step for n in range(first, max(math.ceil(max(known) / step), first + 1) + 1))
        return cls(ticks[0], ticks[-1], ticks)

    @classmethod
    def through(cls, values: Sequence[float], log: bool) -> Self:
        """With a tick at each value that has room for a label."""
        low, high = min(values, default=0), max(values, default=0)
        bare = cls(low, high, (), log and low > 0)
        ticks: list[float] = []
        for value in sorted(values):
            if not ticks or bare.place(value) - bare.place(ticks[-1]) >= LEAST_GAP:
                ticks.append(value)
        return cls(low, high, tuple(ticks), bare.log)

    def place(self, value: float) -> float:
        low, high, at = (math.log(x) if self.log else x for x in (self.low, self.high, value))
        return round(100 * (at - low) / (high - low), 2) if high > low else 50


Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    points: list[Point]
    segments: list[tuple[Point, Point]]


def lay_out_lines(plot: LinePlot) -> tuple[Axis, Axis, list[Series]]:
    """An undefined value leaves a gap in its line."""
    across = Axis.through(plot.x, plot.log_x)
    up = Axis.around(value for values in plot.lines.values() for value in values)
    lines = []
    for name, values in plot.lines.items():
        points = [
            None if y is None or not math.isfinite(y) else (across.place(x), round(100 - up.place(y), 2))
            for x, y in zip(plot.x, values, strict=True)
        ]
        lines.append(Series(name, [at for at in points if at], [(a, b) for a, b in pairwise(points) if a and b]))
    return across, up, lines


def interval_axis(plot: IntervalPlot) -> Axis:
    return Axis.around([*plot.band, *(x for e in plot.estimates.values() for x in (e.value, e.low, e.high))])


def shades(heat: HeatMap) -> list[list[str]]:
    """A class for each cell: deeper for larger, and a colour of its own for negative."""
    top = max(_known(value for row in heat.values for value in row), default=0)

    def shade(value: float | None) -> str:
        if not value or not math.isfinite(value):
            return "blank"
        return f"shade-{math.ceil(value / top * SHADES) if value > 0 else 0}"

    return [[shade(value) for value in row] for row in heat.values]


def figure(value: float | None, places: int = 3, bars: Sequence[float] = BARS) -> str:
    if value is None or not math.isfinite(value):
        return "undefined"
    return written(value, 0 if isinstance(value, int) else places, bars).replace("-", "−")


def _known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None and math.isfinite(value)]
