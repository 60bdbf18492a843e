"""What a class's results say together. Each part takes one result at a time, and keeps a bounded amount."""

from rubricate.insights.classroom import Classroom, Insights, survey
from rubricate.insights.entanglement import ENTANGLED
from rubricate.insights.quotations import Mention, Quotation

__all__ = ["ENTANGLED", "Classroom", "Insights", "Mention", "Quotation", "survey"]
