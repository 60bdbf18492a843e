"""Whether scores can be trusted, as one self-contained HTML page."""

from rubricate.report.validity.evidence import write_validity_report
from rubricate.report.validity.sections import HeatMap, IntervalPlot, LinePlot, Section, Table

__all__ = ["HeatMap", "IntervalPlot", "LinePlot", "Section", "Table", "write_validity_report"]
