"""What a class's results say together. Each part takes one result at a time, and keeps a bounded amount."""

from rubricate.feedback.classroom.entanglement import ENTANGLED
from rubricate.feedback.classroom.insights import Classroom, Insights, survey
from rubricate.feedback.classroom.mentions import Mention, Quotation

__all__ = ["ENTANGLED", "Classroom", "Insights", "Mention", "Quotation", "survey"]
