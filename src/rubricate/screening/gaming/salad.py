"""Real words in no order: pairs that the grammar forbids or the class never writes, or no small words at all."""

import numpy as np

from rubricate.numeric import Bools, Floats, Ints
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, passages, weigh
from rubricate.screening.gaming.usage import EDGE

# The log odds of shuffled words, for a word of the row's class before one of the column's.
_OTHER, _ARTICLE, _PREPOSITION, _LINK, _END = range(5)
_ODDS = np.array(
    [
        [0.0, 0.3, -0.3, -0.3, -0.3],
        [-0.5, 3.0, 3.5, 3.5, 3.5],
        [-0.1, -1.0, 2.0, 2.0, 1.5],
        [-0.1, -0.4, 0.0, 0.5, 1.5],
        [0.0, -0.5, 0.0, 0.5, 0.0],
    ]
)


class WordSalad:
    kind = "word_salad"
    message = "The words of this passage do not seem to form sentences, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        self.lexicon = lexicon
        self.classes = np.zeros(len(lexicon.words), dtype=np.int64)
        for grammar in lexicon.grammars[:1]:
            for kind, words in enumerate((grammar.articles, grammar.prepositions, grammar.links), _ARTICLE):
                self.classes[lexicon.among(words.split())] = kind
        spelt = lexicon.meaningful & (lexicon.script == "LATIN")
        self.loose = weigh([(lexicon.small, -5), (spelt & (lexicon.letters > 4), 0.6), (spelt, 0)], -1)

    def find(self, draft: IndexedEssay) -> Bools:
        lexicon = self.lexicon
        evidence = _pairs(draft, self.classes, _END, _ODDS)
        if lexicon.usage.essays:
            evidence = evidence / 2 + _pairs(draft, lexicon.rank, EDGE, lexicon.usage.surprise)
        found = passages(draft, evidence, draft.limits.salad)
        if lexicon.grammars:
            found |= passages(draft, np.where(draft.lengths >= 6, draft.total(self.loose), -2), draft.limits.salad)
        return found


def _pairs(draft: IndexedEssay, classes: Ints, edge: int, odds: Floats) -> Floats:
    """For each sentence, the sum of the odds of its neighbouring words, its two ends included."""
    laid = np.full(len(draft.ids) + len(draft) + 1, edge)
    laid[np.arange(len(draft.ids)) + draft.rows + 1] = classes[draft.ids]
    rows = np.repeat(np.arange(len(draft)), draft.lengths + 1)
    return np.bincount(rows, odds[laid[:-1], laid[1:]], len(draft)).astype(np.float64)
