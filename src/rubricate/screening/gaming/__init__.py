"""Text that is there to raise a score and not to answer: it is flagged for the teacher, and earns nothing."""

from rubricate.screening.gaming.screen import Finding, Screen

__all__ = ["Finding", "Screen"]
