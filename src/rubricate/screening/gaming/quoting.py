"""A source quoted in its own language. The checks on words know only the essay's language, so they pass over it."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np
import regex

from rubricate.essay import Span
from rubricate.numeric import Bools
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay
from rubricate.screening.gaming.wordless import Foreign
from rubricate.text.document import tidy
from rubricate.text.words import split_words

_MARKED = regex.compile(
    r"""["“][^"“”]{1,1500}["”] | «[^«»]{1,1500}» | »[^«»]{1,1500}« | „[^„“”]{1,1500}[“”] | [「『][^」』]{1,500}[」』]
      | (?<!\w)['‘] (?:[^'‘’]|(?<=\w)['’](?=\w)){1,1500}+ ['’](?!\w)
    """,
    regex.VERBOSE,
)
# A block quotation has no marks. A colon leads up to it, or its source follows it.
_BLOCK = regex.compile(
    r"""(?<=\w:[ \t]*\r?\n\s{0,20}) \S (?:.+\n?){1,20}+
      | (?<=\w:[ ]) \S.*
      | ^ .{1,1500}? (?= \s{1,4} (?: \( [^()\n]{0,80} \d [^()\n]{0,20} \) | [—–] [ ]? \p{Lu}.{1,80} ) [.\s]{0,3} $ )
    """,
    regex.VERBOSE | regex.MULTILINE,
)
_FEWEST_WORDS = 4
_MOST_TERMS = 0.4  # of its words; with more of the subject's terms, it is a list of them in quotation marks
_MOST_QUOTED = 0.6  # of the essay


class ForeignQuotations:
    def __init__(self, lexicon: BatchLexicon) -> None:
        self.lexicon, self.foreignness = lexicon, Foreign(lexicon).weight
        self.terms = lexicon.meaningful & (lexicon.in_rubric | (lexicon.share >= 0.1) | (lexicon.nearness >= 0.6))

    def find(self, draft: IndexedEssay) -> Bools:
        """The sentences that are largely such a quotation."""
        spans, quoted = draft.document.spans, np.zeros(len(draft))
        ends = [span.end for span in spans]
        for quotation in self._quotations(draft):
            for n in range(bisect_right(ends, quotation.start), len(spans)):
                if not spans[n].overlaps(quotation):
                    break
                quoted[n] += min(spans[n].end, quotation.end) - max(spans[n].start, quotation.start)
        lengths = np.array([span.end - span.start for span in spans])
        found: Bools = (quoted >= lengths / 4) & (np.minimum(quoted, lengths).sum() <= _MOST_QUOTED * lengths.sum())
        return found

    def _quotations(self, draft: IndexedEssay) -> Iterator[Span]:
        for pattern in (_MARKED, _BLOCK):
            for found in pattern.finditer(draft.text):
                ids = self.lexicon.places(split_words(tidy(found[0])))
                if not _FEWEST_WORDS <= self.lexicon.size[ids].sum() <= 2 * draft.limits.longest_quotation:
                    continue
                # In marks, it is enough to have none of the essay's small words: not every language has a list.
                least = -0.15 * len(ids) if pattern is _MARKED else draft.limits.foreign / 2
                if self.foreignness[ids].sum() >= least and self.terms[ids].mean() < _MOST_TERMS:
                    yield Span(*found.span())
