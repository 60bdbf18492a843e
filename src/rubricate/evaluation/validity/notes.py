"""Why a figure is missing, or should be read with care."""

from collections.abc import Iterator

from rubricate.evaluation.validity.agreement import Comparison
from rubricate.evaluation.validity.length import Length
from rubricate.evaluation.validity.raters import TrueScore
from rubricate.evaluation.validity.resampling import FEWEST_FOR_INTERVAL
from rubricate.scale import Scale

MOST_NAMED = 10


def on_essays(left_out: list[str], far_off: int, scale: Scale) -> Iterator[str]:
    if left_out:
        more = f" and {len(left_out) - MOST_NAMED:,} more" if left_out[MOST_NAMED:] else ""
        yield f"Left out, for want of a human or a machine score: {', '.join(left_out[:MOST_NAMED])}{more}."
    if far_off:
        yield f"{far_off:,} of the machine scores lay beyond the scale ({scale}), and had to be trimmed."
    if not scale.levels:
        yield "The scale is continuous, so there is no kappa, exact agreement or confusion table."


def on_figures(trimmed: Comparison, truth: TrueScore | None, length: Length | None) -> Iterator[str]:
    if trimmed.n < FEWEST_FOR_INTERVAL:
        yield "There are too few essays for intervals" + ("." if trimmed.n > 1 else ", or for r, R² and SMD.")
    if trimmed.human_sd.value == 0:
        yield "There is no variation in the human scores, so r, R², SMD and DSM are undefined, and QWK says nothing."
    if trimmed.sd.value == 0:
        yield "There is no variation in the machine scores, so r and DSM are undefined."
    if truth is None:
        yield "0 essays are double-scored, so there is no PRMSE and no comparison with a second rater."
    elif truth.prmse.value is None:
        yield "PRMSE is undefined: the essays differ no more than the raters do. Double-score more essays."
    elif truth.prmse.value > 1:
        yield "PRMSE is above 1, which means that too few essays are double-scored to estimate it well."
    if length and length.partial.value is None:
        yield "A correlation with length is undefined: lengths or scores do not vary, or match each other exactly."
