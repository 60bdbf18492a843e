"""What each move looks like before any essay is scored. Weights are in logits: 1 is a hint, and 3 is plain to see."""

from rubricate.moves.measures import Move
from rubricate.rubric import Topic

EVERY_MOVE = {"thin": -5}
PRIORS = {
    "hook": Move(
        {"always": -6, "in_lead": 4.25, "before_thesis": 3, "is_lead": 0.5, "lead_length": 0.5,
         "starts_with_claim": -0.3, "sets_scene": 1, "starts_with_stance": -0.5, "unbroken": -1, "point": -1,
         "opinion": -0.5},
        usual=16, place="first_block", most_shown=12,
    ),
    "thesis": Move(
        {"always": -4, "likeliest_claim": 4, "is_thesis": 0.5, "in_opening": 0.5, "first_block": 0.5, "claim": 0.4},
        usual=8, place="in_opening",
    ),
    "reasons": Move(
        {"always": -3.5, "is_main_idea": 4, "in_body": 0.5, "point": 1, "reason": 1, "central": 0.5},
        usual=18, place="in_body", recurs=True,
    ),
    "evidence": Move(
        {"always": -5, "in_body": 3, "in_conclusion": 2.5, "detail": 3, "experience": 2.5, "attribution": 2,
         "citation": 2, "number": 2, "quantity": 1.5, "quotation": 1.5, "example": 1.5, "instance": 1.5, "names": 1,
         "supposing": 1, "after_evidence": 0.5, "inference": -2, "consequence": -0.5, "reason": -0.5, "stance": -1,
         "opinion": -1, "is_main_idea": -1, "is_rebuttal": -1},
        usual=60, place="in_body", recurs=True,
    ),
    "reasoning": Move(
        {"always": -3.5, "in_body": 3, "inference": 3, "consequence": 1.5, "reason": 1.5, "after_evidence": 0.5,
         "central": 0.5, "experience": -1.5, "attribution": -1.5, "number": -1, "quotation": -1, "example": -1,
         "question": -1, "point": -1, "is_main_idea": -1.5, "is_rebuttal": -1},
        usual=35, place="in_body", recurs=True,
    ),
    "counterclaim": Move(
        {"always": 1.25, "raises": 1, "claim": 0.15, "in_ending": -0.5},
        usual=6, place="in_body", weakest=0.5,
    ),
    "rebuttal": Move(
        {"always": 1.25, "answers": 1, "but": 0.5, "is_thesis": -1, "in_ending": -0.5},
        usual=6, place="in_body", weakest=0.5,
    ),
    "conclusion": Move(
        {"always": -4, "in_ending": 2.5, "in_conclusion": 1, "last_block": 1.5, "to_go": -0.5, "returns": 0.7,
         "wraps_up": 1.5, "new_point": -0.7, "follows_body": 0.7, "claim": 0.1},
        usual=16, place="last_block", most_shown=12,
    ),
    "citations": Move(
        {"always": -5, "citation": 5.5, "attribution": 5, "quotation": 1, "names": 1, "number": 0.5, "listed": 3},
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
