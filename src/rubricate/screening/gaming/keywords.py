"""The subject's terms, with no sentence around them."""

import re
from itertools import pairwise

import numpy as np

from rubricate.numeric import Bools, Floats
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, passages, weigh

_COMMA = re.compile("[,;،؛]")


class Keywords:
    kind = "keywords"
    message = "This passage reads as a list of terms rather than as sentences, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        listed = lexicon.in_rubric & lexicon.meaningful
        related = lexicon.meaningful & ((lexicon.nearness >= 0.6) | (lexicon.share >= 0.1) | lexicon.in_sources)
        # With no small words to go by, any word from outside the rubric may be the one that makes a sentence.
        self.has_grammar = bool(lexicon.grammars)
        rules: list[tuple[Bools, Floats | float]] = [
            (lexicon.unspaced & (lexicon.letters == 1), 1.2),  # the last character before a space or a mark
            (lexicon.unspaced, np.where(listed, 0, -1.0)),
            (lexicon.small, np.where(lexicon.letters > 4, 0, -2.0)),
            (listed, 1.0),
            (related & self.has_grammar, 0.6),
            (~lexicon.meaningful, np.where(lexicon.in_rubric, 0, -1.0)),
        ]
        self.weight = weigh(rules, -0.4 if self.has_grammar else -2)
        self.phrases = set(pairwise(lexicon.wording))
        self.unspaced, self.terms = lexicon.unspaced, listed | related

    def find(self, draft: IndexedEssay) -> Bools:
        evidence = draft.total(self.weight)
        if not self.has_grammar:
            self._judge_by_form(draft, evidence)
        return passages(draft, evidence, draft.limits.keywords) & (evidence >= 0)

    def _judge_by_form(self, draft: IndexedEssay, evidence: Floats) -> None:
        """Words in the rubric's own order are a statement, and terms with commas between them are a list."""
        limits, terms = draft.limits, draft.total(self.terms)
        for n in np.flatnonzero((terms > 0) & (draft.total(self.unspaced) == 0)):
            commas, length = len(_COMMA.findall(draft.document.sentences[n])), draft.lengths[n]
            if commas >= limits.itemized * length and terms[n] >= length / 2:  # the rest may be inflected
                evidence[n] = length
            elif evidence[n] > 0:
                in_order = sum(pair in self.phrases for pair in pairwise(draft.document.words[n]))
                evidence[n] -= min(in_order, limits.longest_statement)
