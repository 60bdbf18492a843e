"""What can be seen of each sentence, as numbers with names: its place, its cues and its function."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from rubricate.numeric import Floats, Ints
from rubricate.organization.labelling import RuleLabeller
from rubricate.organization.labelling.argument import STEM, Argument
from rubricate.organization.labelling.cues import load_cues
from rubricate.organization.labelling.rules import apply_rules, thesis_evidence
from rubricate.text.document import Document

Sign = dict[str, float]


@dataclass(frozen=True, slots=True)
class Reading:
    """The sentences of an essay's argument. `rows` gives their places in the document, and the rest runs in step."""

    rows: list[int]
    blocks: Ints
    stems: list[set[str]]
    signs: list[Sign]
    vectors: Floats

    @classmethod
    def of(cls, document: Document, labeller: RuleLabeller) -> Self:
        argument = Argument.of(document, load_cues(labeller.language), labeller.prompt)
        labels, finer = apply_rules(argument), load_cues(labeller.language, "moves")
        blocks = np.repeat(np.arange(len(argument.blocks)), list(map(len, argument.blocks)))
        stems = [{word[:STEM] for word in words if len(word) > 3 or not word.isascii()} for words in argument.words]
        signs = []
        for n, words in enumerate(argument.words):
            own: Sign = dict.fromkeys(["always", f"is_{labels[n]}", *argument.cues[n], *finer.find(words)], 1)
            own["first_block"], own["last_block"] = blocks[n] == 0, blocks[n] == blocks[-1]
            own["claim"] = thesis_evidence(argument, n)
            own["answers"] = labels[n] == "rebuttal" and "opposing" not in own and "conceding" not in own
            signs.append(own)
        return cls(argument.rows, blocks, stems, signs, document.vectors[argument.rows])

    def table(self, names: Sequence[str]) -> Floats:
        """Sentences x signs."""
        return np.array([[own.get(name, 0) for name in names] for own in self.signs], dtype=np.float64)


PRIORS: Mapping[str, Sign] = {
    "hook": {"always": -4, "is_lead": 4, "is_prompt": 2, "first_block": 1},
    "thesis": {"always": -4, "is_thesis": 4, "first_block": 1, "claim": 0.4},
    "reasons": {"always": -3, "is_main_idea": 4},
    "evidence": {"always": -3, "is_support": 3, "is_elaboration": 1.5, "example": 1, "number": 1, "quotation": 1},
    "reasoning": {"always": -3, "is_elaboration": 2.5, "is_support": 1, "inference": 2, "reason": 1},
    "counterclaim": {"always": -4, "is_rebuttal": 4, "opposing": 1.5, "answers": -3},
    "rebuttal": {"always": -4, "is_rebuttal": 1, "answers": 3, "contrast": 1},
    "conclusion": {"always": -4, "is_conclusion": 5, "is_solution": 3, "is_suggestion": 3, "last_block": 1.5},
    "citations": {"always": -4, "attribution": 5, "quotation": 1},
}
