"""Characters that make a text differ from how it looks."""

import numpy as np
import regex

from rubricate.numeric import Bools
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay

_ALPHABETIC = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"  # scripts in which a joiner has no work to do
_INVISIBLE = r"[\u034f\u180e\u200b-\u200f\u2060\ufeff\u3164\ufe00-\ufe0f]"
_LOOK_ALIKE = r"[аеорсухіјѕԁһАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ]"
_DISGUISED = regex.compile(
    rf"""{_INVISIBLE} (?<={_ALPHABETIC}.) {_INVISIBLE}*+ (?={_ALPHABETIC})
       | {_LOOK_ALIKE} (?: (?<=[A-Za-z]{{2}}.) | (?=[a-z]{{2}}) | (?<=[A-Za-z].)(?=[a-z]) )
       | [aceopxy] (?<=\p{{Cyrillic}}.) (?=\p{{Cyrillic}})
       | [\u200b-\u200d\u2060]{{8}}                                   # a message in zero-width characters
       | \U0001f3f4 [\U000e0020-\U000e007f]{{1,7}} (*SKIP)(*FAIL)     # the flag of a region
       | [\U000e0020-\U000e007f] | \u202e
    """,
    regex.VERBOSE,
)
_SUSPECT = regex.compile(r"[\u034f-\u052f\u180e\u200b-\u200f\u202e\u2060\u3164\ufe00-\ufeff\U000e0020-\U000e007f]")
_STRUCK = regex.compile(r"\w\p{M}{0,2}[\u0335-\u0338]")


class CrossedOut:
    """Plain text is crossed out by a combining stroke on each letter. It is no trick, so it has no message."""

    kind = "crossed_out"
    message = ""

    def __init__(self, lexicon: BatchLexicon) -> None:
        pass

    def find(self, draft: IndexedEssay) -> Bools:
        if draft.text.isascii() or not _STRUCK.search(draft.text):
            return np.zeros(len(draft), dtype=bool)
        sentences = draft.document.sentences
        return np.array([3 * len(_STRUCK.findall(own)) > sum(map(str.isalnum, own)) for own in sentences], dtype=bool)


class Disguise:
    kind = "hidden_characters"
    message = "This passage has invisible or look-alike characters, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        pass

    def find(self, draft: IndexedEssay) -> Bools:
        if draft.text.isascii() or not _SUSPECT.search(draft.text):
            return np.zeros(len(draft), dtype=bool)
        counts = np.array([len(_DISGUISED.findall(span.of(draft.text))) for span in draft.document.spans])
        found: Bools = (counts > 0) & (counts.sum() >= draft.limits.disguised)
        return found
