"""What a sentence's place in the argument shows, as signs: numbers with names. A sign that is left out is 0."""

from collections.abc import Iterator
from math import exp, log

from rubricate.organization.labelling.argument import LONGEST_INTRODUCTION, Argument
from rubricate.organization.labelling.rules import Landmarks, apply_rules, echoes, find_landmarks, thesis_evidence

Signs = dict[str, float]

CONCRETE = {"example", "experience", "attribution", "quotation", "number"}


def find_signs(argument: Argument) -> Iterator[Signs]:
    """For each sentence: its cues, its function and its place."""
    opening, thesis, conclusion, objections = landmarks = find_landmarks(argument)
    labels, claims = apply_rules(argument, landmarks), [thesis_evidence(argument, n) for n in range(len(argument))]
    lead, (ending, of_ending) = _lead(argument, landmarks, claims), _ending(argument, landmarks)
    likeliest = max(opening or range(1), key=claims.__getitem__) if thesis is None else thesis
    to_go = _words(argument, range(len(argument)))
    for block in argument.blocks:
        for n in block:
            to_go -= len(argument.words[n])
            own: Signs = {
                "first_block": block is argument.blocks[0],
                "last_block": block is argument.blocks[-1],
                "to_go": log(1 + to_go / 50),
                "opens_block": n == block.start,
                "in_opening": n in opening,
                "in_conclusion": n in conclusion,
                "in_body": n not in opening and n not in conclusion,
                "central": _within(argument.centrality[n], 2),
                "claim": _within(claims[n], 4),
                "likeliest_claim": n == likeliest,
                "raises": _logit(objections[n].counterclaim),
                "answers": _logit(objections[n].rebuttal),
                "after_evidence": n > block.start and bool(argument.cues[n - 1] & CONCRETE),
            }
            own |= dict.fromkeys(["always", f"is_{labels[n]}", *argument.cues[n]], 1)
            yield own | (lead[n] if n < len(lead) else {}) | (of_ending if n in ending else {})


def _lead(argument: Argument, landmarks: Landmarks, claims: list[float]) -> list[Signs]:
    """For each sentence of the introduction: how much it, and the start of the essay, are like a hook."""
    rivals = claims[: max(min(len(argument.blocks[0]), LONGEST_INTRODUCTION), len(landmarks.opening))]
    odds = [exp(claim - n / 10) for n, claim in enumerate(rivals)]
    start = {
        "in_lead": 1,
        "lead_length": _within(log((_words(argument, landmarks.opening[: landmarks.thesis]) + 5) / 25), 1.5),
        "starts_with_claim": _within(claims[0], 4),
        "sets_scene": "background" in argument.cues[0],
        "starts_with_stance": bool(argument.cues[0] & {"opinion", "stance", "reason", "although", "point"}),
        "unbroken": argument.flat,
    }
    return [start | {"before_thesis": sum(odds[n + 1 :]) / sum(odds)} for n in range(len(rivals))]


def _ending(argument: Argument, landmarks: Landmarks) -> tuple[range, Signs]:
    """The conclusion, or else the last sentences after the opening; and how much it is like a conclusion."""
    last = argument.blocks[-1]
    short = len(last) <= 4 and not argument.flat
    tail = range(max(last.start if short else last.stop - 2, landmarks.opening.stop, 1), last.stop)
    if not (ending := landmarks.conclusion or tail):
        return ending, {}
    echo = echoes(argument, landmarks.thesis)
    return ending, {
        "in_ending": 1,
        "returns": _within(max(echo[n] for n in ending), 2),
        "wraps_up": any(argument.cues[n] & {"wrapping", "concluding"} for n in ending),
        "new_point": bool(argument.cues[ending.start] & {"point", "adding", "example", "supposing"}),
        "follows_body": min(len(argument.blocks), 5) - 4,
    }


def _words(argument: Argument, rows: range) -> int:
    return sum(len(argument.words[n]) for n in rows)


def _within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)


def _logit(strength: float) -> float:
    return log((strength + 0.002) / (1.002 - strength))
