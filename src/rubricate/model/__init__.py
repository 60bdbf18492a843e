"""Train, assess, save and load: the one place that wires the parts together."""

from rubricate.model.model import Model, load

__all__ = ["Model", "load"]
