"""A piece of feedback, with what acting on it is worth."""

from typing import NamedTuple

from rubricate.result import Feedback

STRENGTH, PARTIAL, MISSING, MISCONCEPTION = "strength", "partial", "missing", "misconception"
COMMENT = "comment"  # the teacher's own, on the whole essay


class Remark(NamedTuple):
    """`gain` is in weighted points. `reach` is the share of the scale that the essay has earned, and settles ties."""

    item: Feedback
    gain: float = 0
    reach: float = 0
