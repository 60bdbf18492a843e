"""The default labeller of sentences and paragraphs. It needs no training, and learns from marked spans if given any."""

from rubricate.organization.labelling.cues import has_cues
from rubricate.organization.labelling.labeller import RuleLabeller, prompt_meaning

__all__ = ["RuleLabeller", "has_cues", "prompt_meaning"]
