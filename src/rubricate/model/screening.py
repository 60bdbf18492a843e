"""Which essays can be read at all."""

from rubricate.essay import LONGEST_ESSAY, Essay, Flag
from rubricate.text.document import tidy


def obstacle(essay: Essay) -> Flag | None:
    """Why the essay cannot be scored, if it cannot."""
    if len(essay.text) > LONGEST_ESSAY:
        size = f"The essay has {len(essay.text):,} characters, and the limit is {LONGEST_ESSAY:,}."
        return Flag("too_long", f"{size} Check that it is one essay, or split it.")
    if not tidy(essay.text):
        return essay.flags[0] if essay.flags else Flag("empty", "The essay has no text. Check what was handed in.")
    return None
