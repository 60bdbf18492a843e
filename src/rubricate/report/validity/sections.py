"""The parts that a validity report is made of. None or NaN is a figure that is undefined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rubricate.evaluation.validity import Estimate
from rubricate.evaluation.validity.checks import BARS

Cell = str | int | float | Estimate | None


@dataclass(frozen=True, slots=True)
class Table:
    """A row's first cell names it. Floats get `places` decimals, or more where they are near one of the `bars`."""

    template: ClassVar[str] = "validity/table.html"

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    places: int = 3
    bars: Sequence[float] = BARS


@dataclass(frozen=True, slots=True)
class LinePlot:
    """Each line has a name, and a value for each of `x`."""

    template: ClassVar[str] = "validity/lines.html"

    caption: str
    x_label: str
    y_label: str
    x: Sequence[float]
    lines: Mapping[str, Sequence[float | None]]
    log_x: bool = False


@dataclass(frozen=True, slots=True)
class HeatMap:
    """`values[i][j]` belongs to `rows[i]` and `columns[j]`."""

    template: ClassVar[str] = "validity/heat.html"

    caption: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | None]]
    row_label: str = ""
    column_label: str = ""
    places: int = 2


@dataclass(frozen=True, slots=True)
class IntervalPlot:
    """Named estimates on one axis, over a shaded `band` of acceptable values."""

    template: ClassVar[str] = "validity/intervals.html"

    caption: str
    estimates: Mapping[str, Estimate]
    band: tuple[float, float]


Exhibit = Table | LinePlot | HeatMap | IntervalPlot


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    explanation: str
    parts: Sequence[Exhibit] = ()
