"""A paragraph's role, from the labels of its sentences."""

from collections.abc import Sequence

from rubricate.organization.labelling.reading import Reading
from rubricate.organization.structure import Structure
from rubricate.text.document import Document

_OPENING = ("lead", "prompt", "thesis")


def build_structure(document: Document, reading: Reading, labels: Sequence[str]) -> Structure:
    """A frame takes the role of the paragraph that it introduces or closes, so it never adds a part to the essay."""
    sentences = ["transition"] * len(document)
    for row, label in zip(reading.rows, labels, strict=True):
        sentences[row] = label
    roles: list[str] = []
    alone = reading.frames.count(None) == 1
    for n, (frame, rows) in enumerate(zip(reading.frames, document.paragraphs, strict=True)):
        if not frame:
            role = _role(sentences[rows.start : rows.stop], roles[-1] if roles else None, alone)
            roles += [role] * (n + 1 - len(roles))
    roles += roles[-1:] * (len(reading.frames) - len(roles))
    return Structure(tuple(sentences), tuple(roles), reading.frames)


def _role(labels: Sequence[str], previous: str | None, alone: bool) -> str:
    proposals = labels.count("solution") + labels.count("suggestion")
    concludes = "conclusion" in labels or previous == "conclusion"
    if concludes and 2 * (labels.count("conclusion") + proposals) > len(labels):
        return "conclusion"
    opening = sum(label in _OPENING for label in labels)
    if 2 * opening > len(labels):
        return "introduction"
    if opening and not alone and (previous is None or (labels[-1] == "thesis" and "main_idea" not in labels)):
        return "introduction"
    objections = labels.count("rebuttal")
    if 2 * objections >= len(labels) or (labels[0] == "rebuttal" and not alone):
        return "rebuttal"
    return "body"
