"""Whether machine scores can be trusted: agreement, fairness, and a verdict. The formulas are RSMTool's."""

from rubricate.evaluation.validity.judging import Validity, as_json, judge
from rubricate.evaluation.validity.resampling import Estimate

__all__ = ["Estimate", "Validity", "as_json", "judge"]
