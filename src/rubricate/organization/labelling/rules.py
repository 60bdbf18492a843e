"""The labels that position, cues and similarity give with no training.

The conclusion and the thesis are found first, since an essay has at most one of each and may have neither. What is
left is lead or body. Weights are points of evidence: about 1 for a hint, and 3 for a plain statement.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rubricate.organization.labelling.argument import LONGEST_INTRODUCTION, Argument
from rubricate.organization.labelling.cues import weigh
from rubricate.organization.labelling.objections import Objection, find_objections

THESIS = {
    "opinion": 2.5, "stance": 1.5, "preview": 2, "reason": 0.5, "list": 0.5, "contrast": 0.5, "question": -3,
    "fragment": -2, "example": -1, "point": -1.5, "opposing": -1.5, "background": -1, "supposing": -0.5,
    "quotation": -0.5, "number": -0.5,
}  # fmt: skip
CLOSING = {
    "wrapping": 2, "opinion": 1, "stance": 0.5, "suggestion": 1, "point": -2.5, "adding": -1, "example": -1,
    "opposing": -1, "quotation": -0.5, "number": -0.5, "supposing": -0.5,
}  # fmt: skip
MAIN_IDEA = {
    "point": 3, "adding": 1, "opinion": 1, "stance": 0.5, "reason": 0.5, "example": -2, "quotation": -1.5,
    "number": -1, "question": -2, "fragment": -1.5, "continuing": -0.5, "supposing": -0.5,
}  # fmt: skip
RESTATES_PROMPT = 0.75  # the least cosine
OBJECTING = 0.25  # the least strength, as a counterclaim or its answer, of a rebuttal


class Landmarks(NamedTuple):
    """The sentences that open the argument, state its thesis and close it, and each one's part in an objection."""

    opening: range
    thesis: int | None
    conclusion: range
    objections: list[Objection]


def find_landmarks(argument: Argument) -> Landmarks:
    conclusion = _announced_conclusion(argument)
    introduction = _introduction(argument)
    thesis = _thesis(argument, introduction, conclusion)
    conclusion = conclusion or _implied_conclusion(argument, introduction, thesis)
    opening = _opening(argument, introduction, thesis)
    return Landmarks(opening, thesis, conclusion, find_objections(argument, opening, conclusion))


def apply_rules(argument: Argument, landmarks: Landmarks, objecting: float = OBJECTING) -> list[str]:
    """A label for each sentence of the argument."""
    opening, thesis, conclusion, objections = landmarks
    rebuts = [max(own) >= objecting for own in objections]
    labels = _opening_labels(argument, opening, thesis)
    for block in argument.blocks:
        labels += _body_labels(argument, range(max(block.start, opening.stop), block.stop), rebuts)
    for n in conclusion:
        labels[n] = next((kind for kind in ("solution", "suggestion") if kind in argument.cues[n]), "conclusion")
    if conclusion:
        labels[conclusion.start] = "conclusion"
    if thesis is not None:
        labels[thesis] = "thesis"
    return labels


def thesis_evidence(argument: Argument, n: int) -> float:
    answers_prompt = 2 * max(argument.of_prompt[n] - 0.5, 0)
    return weigh(THESIS, argument.cues[n]) + 0.75 * argument.centrality[n] + answers_prompt


def echoes(argument: Argument, thesis: int | None) -> list[float]:
    """Each sentence's likeness to the thesis, or else to the first block, in standard deviations."""
    likeness = argument.likeness(argument.blocks[0] if thesis is None else range(thesis, thesis + 1))
    return list(((likeness - likeness.mean()) / (likeness.std() + 0.01)).tolist())


def _introduction(argument: Argument) -> range:
    """The first block, unless it plunges into a point or concludes. A hook on its own line brings in the second."""
    first, *rest = argument.blocks
    if argument.cues[0] & {"point", "concluding"} and not argument.cues[0] & {"preview", "background"}:
        return range(0)
    hook = len(rest) > 2 and len(first) <= 2 and all(thesis_evidence(argument, n) < 0.5 for n in first)
    if hook and not argument.cues[rest[0].start] & {"point", "concluding"}:
        return range(min(rest[0].stop, LONGEST_INTRODUCTION))
    return range(min(first.stop, LONGEST_INTRODUCTION))


def _thesis(argument: Argument, introduction: range, conclusion: range) -> int | None:
    """In the introduction, being central to the essay is enough. Elsewhere a sentence has to declare itself."""
    evidence = {}
    for block in argument.blocks:
        for n in block:
            if n in introduction:
                last = n == introduction[-1] and not argument.flat and len(introduction) > 1
                evidence[n] = thesis_evidence(argument, n) + 1 + 0.5 * last - 0.1 * n
            elif n not in conclusion and argument.cues[n] & {"opinion", "preview"}:
                doubt = 2 if not introduction else 4 if block is argument.blocks[-1] else 3
                evidence[n] = thesis_evidence(argument, n) - doubt
    best = max(evidence, key=evidence.__getitem__, default=None)
    # Without paragraphs, or in a few sentences, position is weaker evidence.
    needed = 1.75 if len(argument) < 5 or argument.flat else 0.75
    return best if best is not None and evidence[best] >= needed else None


def _announced_conclusion(argument: Argument) -> range:
    """From the last "in conclusion" to the end of its block, wherever that is, with any parting words after it."""
    start = max((n for n, cues in enumerate(argument.cues) if "concluding" in cues), default=None)
    if start is None:
        return range(0)
    own, *later = (block for block in argument.blocks if block.stop > start)
    for block in later:
        cues = argument.cues[block.start]
        under_heading = "heading" in argument.cues[start] and "heading" not in cues
        parting = block is later[-1] and len(block) <= 2 and "point" not in cues and own.start > 0
        if not (under_heading or parting):
            break
        own = block
    return range(start, own.stop)


def _implied_conclusion(argument: Argument, introduction: range, thesis: int | None) -> range:
    """A last paragraph that returns to the opening and brings nothing new, or else last sentences that wrap up."""
    echo = echoes(argument, thesis)
    earliest = max(introduction.stop if len(argument.blocks) > 1 else 2, 1 if thesis is None else thesis + 1)

    def evidence(block: range) -> float:
        cues = [weigh(CLOSING, argument.cues[n]) for n in block]
        returns = max(echo[block.start : block.stop]) + sum(argument.centrality[n] for n in block) / len(block)
        return cues[0] + sum(cues) / len(block) + 0.75 * float(returns) - 0.4 * max(len(block) - 6, 0)

    last = argument.blocks[-1]
    if not argument.flat and last.start >= earliest:
        before = argument.blocks[-2]
        if len(last) <= 2 and before.start > earliest and evidence(before) >= 2.5 and evidence(last) >= -1:
            return range(before.start, last.stop)
        if evidence(last) >= (-0.5 if len(argument.blocks) > 3 else 0.5 if len(argument.blocks) > 2 else 2):
            return last
    for n in range(max(last.start + 1, earliest, last.stop - 3), last.stop):
        if argument.cues[n] & {"wrapping", "opinion", "stance"} and evidence(range(n, last.stop)) >= 2:
            return range(n, last.stop)
    return range(0)


def _opening(argument: Argument, introduction: range, thesis: int | None) -> range:
    """The introduction, without the argument that follows the thesis in the same block."""
    if thesis is None or thesis not in introduction:
        return range(min(len(introduction), len(argument) // 4)) if argument.flat else introduction
    return range(thesis + 1) if argument.flat or introduction.stop > thesis + 3 else introduction


def _opening_labels(argument: Argument, opening: range, thesis: int | None) -> list[str]:
    labels = []
    for n in opening:
        cues = argument.cues[n]
        if n + 1 == thesis and thesis_evidence(argument, n) >= 2:
            labels.append("thesis")
        elif thesis is None or n <= thesis:
            labels.append("prompt" if argument.of_prompt[n] >= RESTATES_PROMPT else "lead")
        elif n == thesis + 1 and cues & {"preview", "opinion"}:
            labels.append("thesis")
        elif "signpost" in cues:
            labels.append("transition")
        else:
            labels.append("elaboration" if cues & {"question", "example", "fragment"} else "main_idea")
    return labels


def _body_labels(argument: Argument, block: range, rebuts: Sequence[bool]) -> list[str]:
    """A block makes one point, near its start, unless it raises an objection. The rest develops it."""
    labels: list[str] = []
    for place, n in enumerate(block):
        cues = argument.cues[n]
        opens = 0.0 if "main_idea" in labels or "rebuttal" in labels else 2.5 if place == 0 else 1.0 * (place == 1)
        if len(block) == 1:
            opens /= 2
        if rebuts[n]:
            labels.append("rebuttal")
        elif "signpost" in cues:
            labels.append("transition")
        elif opens + weigh(MAIN_IDEA, cues) + 0.5 * argument.centrality[n] >= (1.25 if opens else 2.25):
            labels.append("main_idea")
        elif cues & {"example", "quotation", "number", "supposing"}:
            labels.append("support")
        else:
            labels.append(next((kind for kind in ("solution", "suggestion") if kind in cues), "elaboration"))
    return labels
