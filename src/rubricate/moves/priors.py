"""What each move looks like before any essay is scored. Weights are in logits: 1 is a hint, and 3 is plain to see."""

from collections.abc import Mapping
from typing import NamedTuple

from rubricate.rubric import Topic


class MovePrior(NamedTuple):
    signs: Mapping[str, float]
    usual: float  # its substance in an essay that does it well enough
    place: str  # the sign of where it belongs
    recurs: bool = False  # it belongs in each paragraph of the body


EVERY_MOVE = {"thin": -5}
PRIORS = {
    "hook": MovePrior(
        {"always": -6, "in_lead": 4.25, "before_thesis": 3, "is_lead": 0.5, "lead_length": 0.5, "starts_with_claim": -0.3,
         "sets_scene": 1, "starts_with_stance": -0.5, "unbroken": -1, "point": -1, "opinion": -0.5},
        usual=12, place="first_block",
    ),
    "thesis": MovePrior(
        {"always": -4.5, "likeliest_claim": 3, "is_thesis": 2, "in_opening": 1, "first_block": 1, "claim": 0.4},
        usual=7, place="first_block",
    ),
    "reasons": MovePrior(
        {"always": -3.5, "is_main_idea": 4, "in_body": 0.5, "point": 1, "reason": 1, "central": 0.5},
        usual=12, place="in_body", recurs=True,
    ),
    "evidence": MovePrior(
        {"always": -4.5, "in_body": 2.5, "detail": 2.5, "experience": 2.5, "attribution": 2, "citation": 2, "number": 2,
         "quantity": 1.5, "quotation": 1.5, "example": 1.5, "instance": 1.5, "names": 1, "supposing": 1,
         "after_evidence": 0.5, "inference": -2, "stance": -1, "opinion": -1, "is_main_idea": -1, "is_rebuttal": -1},
        usual=25, place="in_body", recurs=True,
    ),
    "reasoning": MovePrior(
        {"always": -3.5, "in_body": 3, "inference": 3, "consequence": 1.5, "reason": 1.5, "after_evidence": 0.5,
         "central": 0.5, "experience": -1.5, "attribution": -1.5, "number": -1, "quotation": -1, "example": -1,
         "question": -1, "is_main_idea": -1.5, "is_rebuttal": -1},
        usual=25, place="in_body", recurs=True,
    ),
    "counterclaim": MovePrior({"always": 1.25, "raises": 1, "claim": 0.15, "in_ending": -0.5}, usual=7, place="in_body"),
    "rebuttal": MovePrior({"always": 1.25, "answers": 1, "but": 0.5, "claim": 0.15, "is_thesis": -1, "in_ending": -0.5}, usual=7, place="in_body"),
    "conclusion": MovePrior(
        {"always": -3.5, "in_ending": 2.5, "in_conclusion": 1, "last_block": 1.5, "to_go": -1, "returns": 0.7,
         "wraps_up": 1.5, "new_point": -0.7, "follows_body": 0.5, "claim": 0.1},
        usual=12, place="last_block",
    ),
    "citations": MovePrior(
        {"always": -5, "citation": 7, "attribution": 5, "quotation": 1, "names": 1, "number": 0.5},
        usual=20, place="in_body", recurs=True,
    ),
}  # fmt: skip
WHOLE_ARGUMENT = ("thesis", "reasons", "evidence", "conclusion")
WITHOUT_CUES = ("hook", "thesis", "conclusion")  # position and similarity are enough to find these


def moves_of(topic: Topic) -> tuple[str, ...]:
    """The main one first. Where the scale has room to say so, a counterclaim is better for being answered."""
    moves = topic.nature.aspects or WHOLE_ARGUMENT
    answered = "counterclaim" in moves and "rebuttal" not in moves and len(topic.scale.levels) != 2
    return (*moves, "rebuttal") if answered else moves
