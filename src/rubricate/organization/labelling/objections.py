"""An opposing view is raised, runs on for a sentence or two, and may be answered. Weights are in logits."""

from math import tanh
from typing import NamedTuple

from rubricate.organization.labelling.argument import Argument
from rubricate.organization.labelling.cues import weigh

RAISES = {
    "opposing": 1.5, "opponents": 3, "reported": 1.5, "drawback": 3, "granting": 1.5, "although": 1, "conceding": 0.5,
    "others": 1, "hedge": 0.5, "but": 1, "contrast": 1, "not_only": -1.5, "opinion": -0.5, "example": -0.5,
    "background": -1, "supposing": -0.5, "continuing": -0.5, "experience": -1, "fragment": -1,
}  # fmt: skip
ANSWERS = {
    "turning": 2.5, "but": 2, "refuting": 1, "denial": 1, "opinion": 1, "not_only": -2, "point": -1, "reported": -1,
    "example": -1, "adding": -0.5,
}  # fmt: skip
ANSWERS_ITSELF = {"but": 3, "conceding": 3, "although": 2, "refuting": 1, "denial": 1, "turning": -3}
SELDOM_RAISED, SELDOM_ANSWERED, SELDOM_AT_ONCE = -4.5, -1, -2.5
VIEW_RUNS_ON, ANSWER_RUNS_ON, NEXT_BLOCK = 0.6, 0.6, 0.4  # the shares of a strength that carry over


class Objection(NamedTuple):
    """A sentence's strengths, from 0 to 1."""

    counterclaim: float
    rebuttal: float


def find_objections(argument: Argument, opening: range, conclusion: range) -> list[Objection]:
    """Only an open view can be answered, so "however" by itself answers nothing."""
    found = []
    view = answer = 0.0  # the strengths of a view that awaits its answer, and of an answer under way
    for block in argument.blocks:
        view, answer = view * NEXT_BLOCK, 0.0
        late = block.stop == (conclusion.start or len(argument)) and block.start > opening.stop
        for n in block:
            cues = argument.cues[n]
            turns = _chance(SELDOM_ANSWERED + weigh(ANSWERS, cues))
            place = (n == block.start) + 0.5 * late - 2 * (n in opening) - 1.5 * (n in conclusion)
            place += 0.25 * argument.centrality[n]
            awaited = n + 1 in block and bool(argument.cues[n + 1] & {"turning"})
            raised = _chance(SELDOM_RAISED + weigh(RAISES, cues) + place + 1.5 * awaited) * (1 - view * turns)
            at_once = _chance(SELDOM_AT_ONCE + weigh(ANSWERS_ITSELF, cues))
            goes_on = 0.0 if "point" in cues else 1 - raised
            answer = max(view * turns + answer * ANSWER_RUNS_ON * goes_on, raised * at_once)
            held = view * (1 - turns) * goes_on
            found.append(Objection(raised + held * VIEW_RUNS_ON, min(answer, 1)))
            view = raised * (1 - at_once) + held
    return found


def _chance(logit: float) -> float:
    return 0.5 + 0.5 * tanh(logit / 2)
