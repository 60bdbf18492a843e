"""Another language than the assignment's, told by its script or by its small words."""

import numpy as np

from rubricate.languages.grammar import SMALL_WORDS
from rubricate.numeric import Bools, Floats
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, weigh
from rubricate.screening.gaming.runs import passages


class Foreign:
    kind = "other_language"
    message = (
        "This passage seems to be in another language than the rubric's, so it does not count toward the scores. "
        "If the language is the right one, set `language` in the rubric."
    )

    def __init__(self, lexicon: BatchLexicon) -> None:
        spelt = (lexicon.script != "") & (lexicon.letters > 1)  # a lone letter may be a symbol
        strange = spelt & ~np.isin(lexicon.script, list(lexicon.scripts)) & bool(lexicon.scripts)
        others = (small for language, small in SMALL_WORDS.items() if language not in lexicon.languages)
        shared = lexicon.among(word for small in others for word in small)
        comparable = bool(lexicon.grammars) or bool(lexicon.scripts and "LATIN" not in lexicon.scripts)
        rules: list[tuple[Bools, Floats | float]] = [
            (lexicon.in_rubric & ~lexicon.small, -0.1),
            (shared & spelt & ~lexicon.small & comparable & (lexicon.share < 0.1), 1.0),
            (strange, np.where(lexicon.script == "LATIN", 0.1, 0.5 * lexicon.size)),  # names and units are in Latin
            (lexicon.small, np.where(shared, -0.1, np.where(lexicon.letters > 2, -1.5, -0.5))),
            (spelt & (lexicon.script != "LATIN"), -0.5),
        ]
        self.weight = weigh(rules, -0.05)

    def find(self, draft: IndexedEssay) -> Bools:
        return passages(draft, draft.total(self.weight), draft.limits.foreign)
