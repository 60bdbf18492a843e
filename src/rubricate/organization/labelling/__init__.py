"""The default labeller of sentences and paragraphs. It needs no training, and learns from marked spans if given any."""

from rubricate.organization.labelling.cues import has_cues
from rubricate.organization.labelling.labeller import RuleLabeller, fit_labeller
from rubricate.organization.labelling.learning import Corrections

RECORDS = (Corrections, RuleLabeller)

__all__ = ["RECORDS", "fit_labeller", "has_cues"]
