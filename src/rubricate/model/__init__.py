"""Train, assess, save and load: the one place that wires the parts together."""

from rubricate.model.model import Model, load
from rubricate.model.references import suggest_references
from rubricate.model.suggesting import suggest
from rubricate.model.training import train

__all__ = ["Model", "load", "suggest", "suggest_references", "train"]
