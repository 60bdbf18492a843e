"""What a criterion asks for: something said, a part of an argument, a quality of the text, or what no text shows."""

from rubricate.kinds.inference import infer_nature
from rubricate.kinds.nature import ASPECTS, CONTENT, KIND_OF, KINDS, MANUAL, MOVE, SKILL, Kind, Nature

__all__ = ["ASPECTS", "CONTENT", "KINDS", "KIND_OF", "MANUAL", "MOVE", "SKILL", "Kind", "Nature", "infer_nature"]
