"""The teacher's own text handed back: the prompt, the rubric or a source."""

from collections.abc import Iterable, Sequence

import numpy as np
import regex

from rubricate.numeric import Bools
from rubricate.screening.gaming.lexicon import BatchLexicon, IndexedEssay, criteria, stretches
from rubricate.text.document import segment, tidy
from rubricate.text.words import split_words

_QUOTATION_MARK = regex.compile(r"""["“”„«»「」『』‘]|(?<!\w)['’]|(?<=[.!?])['’]""")


class Original:
    """Texts that might be copied."""

    def __init__(self, texts: Iterable[str], lexicon: BatchLexicon) -> None:
        language, self.size = lexicon.rubric.language, lexicon.limits.shingle
        split = [[split_words(tidy(s.of(text))) for own in segment(text, language) for s in own] for text in texts]
        self.sentences = {words for own in split for words in own if words}
        flat = [[word for words in own for word in words] for own in split]
        self.shingles = {shingle for words in flat for shingle in _shingles(words, self.size)}
        self.has_word = lexicon.among(word for words in flat for word in words)

    def copies(self, draft: IndexedEssay) -> Bools:
        """The sentences that are nearly all taken from these texts."""
        found = (draft.total(self.has_word) >= draft.limits.copied * draft.lengths) & (draft.lengths > 0)
        for n in np.flatnonzero(found):
            words = draft.document.words[n]
            starts = [i for i, shingle in enumerate(_shingles(words, self.size)) if shingle in self.shingles]
            matched = {i + step for i in starts for step in range(self.size)}
            found[n] = words in self.sentences or len(matched) >= draft.limits.copied * len(words)
        return found


class PastedPrompt:
    kind = "pasted_prompt"
    message = "This passage matches the prompt, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        self.prompt = Original([lexicon.rubric.prompt or ""], lexicon)

    def find(self, draft: IndexedEssay) -> Bools:
        """Whole sentences of the prompt. To use a part of one, or to add to it, is to restate the question."""
        found = self.prompt.copies(draft)
        for n in np.flatnonzero(found):
            words = draft.document.words[n]
            found[n] = any(
                words[1:] == asked or len(set(words) ^ set(asked)) <= len(asked) // 10  # the first may be a label
                for asked in self.prompt.sentences
            )
        return found


class PastedRubric:
    kind = "pasted_rubric"
    message = "This passage matches the wording of the rubric, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        self.rubric, self.size = Original(criteria(lexicon.rubric), lexicon), lexicon.size

    def find(self, draft: IndexedEssay) -> Bools:
        copies = self.rubric.copies(draft)
        found, sizes = np.zeros_like(copies), draft.total(self.size)
        for run in stretches(copies):
            found[run] = sizes[run].sum() >= (15 if run.stop - run.start >= 3 else 50)
        return copies if (copies & ~found).sum() >= max(4, 0.7 * len(self.rubric.sentences)) else found


class PastedSource:
    kind = "pasted_source"
    message = "This passage matches a source that was given, so it does not count toward the scores."

    def __init__(self, lexicon: BatchLexicon) -> None:
        self.sources, self.size = Original(lexicon.rubric.sources, lexicon), lexicon.size

    def find(self, draft: IndexedEssay) -> Bools:
        copies = self.sources.copies(draft)
        if not copies.any():
            return copies
        sizes = draft.total(self.size)
        if copies.sum() >= 3 and sizes[copies].sum() >= 0.8 * sizes.sum():
            return copies
        for run in stretches(copies):
            edges = draft.document.sentences[run.start][:2] + " " + draft.document.sentences[run.stop - 1][-3:]
            quoted = _QUOTATION_MARK.search(edges)
            copies[run] = run.stop - run.start >= 3 and sizes[run].sum() > (
                draft.limits.longest_quotation if quoted else 25
            )
        return copies


def _shingles(words: Sequence[str], size: int) -> Iterable[tuple[str, ...]]:
    return zip(*(words[step:] for step in range(size)), strict=False)
