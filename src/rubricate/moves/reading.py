"""An essay as the moves see it: each sentence's signs, and how much it says."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from rubricate.encoders.encoder import Encoder
from rubricate.languages import language_code
from rubricate.languages.grammar import SMALL_WORDS
from rubricate.moves.signs import Signs, find_signs
from rubricate.numeric import Floats, Ints
from rubricate.organization.labelling.argument import STEM, Argument, bucket
from rubricate.organization.labelling.cues import Cues, load_cues
from rubricate.skills.expression import Expression
from rubricate.text.document import Document
from rubricate.text.words import split_words

_OPENER = regex.compile(r"(\p{L}+(?: \p{L}+){0,3}), ")
_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}{2}")
_CITATION = regex.compile(
    r"\[\d{1,3}([,–-] ?\d{1,3})*\]"  # [3]
    r"|\([^()]{0,60}\p{L}{2}[.,\"”]* (pp?\. ?)?\d{1,4}([–-]\d+)?\p{Ll}?\)"  # (Ortiz 23), (Ortiz, 2019), (paragraph 4)
    r"|\p{Lu}\p{L}+\.? \((1[5-9]|20)\d\d\p{Ll}?[,)]"  # Ortiz (2019)
    r"|[\"”] ?\([\"“]?[\p{Lu}\d][^()]{0,60}\)"  # "a quotation" (Ortiz)
)


@dataclass(frozen=True, slots=True)
class Reading:
    """The sentences of an essay's argument. `rows` gives their places in the document, and the rest runs in step."""

    rows: list[int]
    blocks: Ints
    substance: Floats
    signs: list[Signs]
    content: Floats  # its vector, and which words it has
    expression: float  # of the whole essay, in standard deviations

    def table(self, names: Sequence[str]) -> Floats:
        """Sentences x signs."""
        return np.array([[own.get(name, 0) for name in names] for own in self.signs], dtype=np.float64)


@dataclass(frozen=True)
class Reader:
    language: str
    prompt: Floats | None  # its meaning, as a vector
    expression: Expression
    most_linked: float = 0.4  # where a larger share of the sentences open with link words, those words tell nothing
    fewest_words: int = 3  # of its own, for a sentence to be more than its cues
    detailed: float = 10  # the substance of a sentence that is full of detail
    stem: int = STEM  # letters
    buckets: int = 1024  # for the checksums of words
    word_size: float = 0.15  # beside a vector of length 1

    def read(self, document: Document, encoder: Encoder) -> Reading:
        cues, expression = load_cues(self.language), self.expression.of(document)
        unlinked = tuple(_without_links(sentence, cues) for sentence in document.sentences)
        words = tuple(map(split_words, unlinked))
        linked = sum(own != sentence for own, sentence in zip(unlinked, document.sentences, strict=True))
        if linked > max(self.most_linked * len(document), 3):
            document = replace(document, sentences=unlinked, words=words, vectors=encoder.encode(unlinked))
        argument = Argument.of(document, cues, self.prompt)
        small = SMALL_WORDS.get(language_code(self.language), frozenset())
        stems = [_stems(cues.without(words[row]), small, self.stem) for row in argument.rows]
        blocks = np.repeat(np.arange(len(argument.blocks)), list(map(len, argument.blocks)))
        signs = list(find_signs(argument))
        substance = _substance(stems)
        listed = any(part.kind == "references" for part in document.apparatus)
        for own, row, own_stems, said in zip(signs, argument.rows, stems, substance.tolist(), strict=True):
            own["detail"] = min(said / self.detailed, 1)
            own["thin"] = max(1 - len(set(own_stems)) / self.fewest_words, 0)
            own["names"] = bool(_NAME.search(unlinked[row]))
            own["listed"] = listed
            own["citation"] = bool(_CITATION.search(unlinked[row]))
        return Reading(argument.rows, blocks, substance, signs, self._content(document)[argument.rows], expression)

    def _content(self, document: Document) -> Floats:
        has_word = np.zeros((len(document), self.buckets), dtype=np.float32)
        for row, words in zip(has_word, document.words, strict=True):
            row[[bucket(word, self.buckets) for word in (*words, f"^{words[:1]}", f"^{words[:2]}")]] = self.word_size
        return np.hstack([document.vectors, has_word])


def _without_links(sentence: str, cues: Cues) -> str:
    """Link words open a sentence before a comma: a cue phrase, or any one word."""
    while (opener := _OPENER.match(sentence)) and not (" " in opener[1] and cues.without(split_words(opener[1]))):
        sentence = sentence[opener.end() :]
    return sentence


def _stems(words: Sequence[str], small: frozenset[str], letters: int) -> list[str]:
    return [word[:letters] for word in words if word not in small and (len(word) > 2 or not word.islower())]


def _substance(sentences: Sequence[Sequence[str]]) -> Floats:
    """A sentence's own words, each worth less whenever it comes again. Full stops make no difference to the sum."""
    met: Counter[str] = Counter()
    worth = np.zeros(len(sentences))
    for n, stems in enumerate(sentences):
        for stem in stems:
            met[stem] += 1
            worth[n] += met[stem] ** -0.5
    return worth
