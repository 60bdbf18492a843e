"""An essay as its labels alone, one letter each. It is all that the paper's scorers see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.numeric import Ints
from rubricate.text.document import Document

PARAGRAPH_LETTERS = {"introduction": "I", "body": "B", "conclusion": "C", "rebuttal": "R"}
SENTENCE_LETTERS = {
    "prompt": "p",
    "lead": "p",  # other labellers give it; the paper has no such label
    "transition": "t",
    "thesis": "h",
    "main_idea": "m",
    "elaboration": "e",
    "support": "s",
    "conclusion": "c",
    "rebuttal": "r",
    "solution": "o",
    "suggestion": "u",
}
# The order of the letters numbers the features, so it is part of the model format.
PARAGRAPH_ALPHABET, SENTENCE_ALPHABET = "IBCR", "pthmescrou"


@dataclass(frozen=True, slots=True)
class LabelSequences:
    paragraphs: str
    sentences: tuple[str, ...]  # a sequence for each paragraph


def outlines_of(documents: Sequence[Document]) -> list[LabelSequences]:
    return [
        LabelSequences(
            "".join(PARAGRAPH_LETTERS[label] for label in own.structure.paragraphs),
            tuple("".join(SENTENCE_LETTERS[own.structure.sentences[n]] for n in rows) for rows in own.paragraphs),
        )
        for own in documents
    ]


def distinct(sequences: Iterable[str]) -> tuple[tuple[str, ...], Ints]:
    """Each sequence once, and where each of the originals is among them."""
    places: dict[str, int] = {}
    index = np.array([places.setdefault(sequence, len(places)) for sequence in sequences], dtype=np.int64)
    return tuple(places), index
