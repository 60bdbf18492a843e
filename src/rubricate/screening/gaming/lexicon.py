"""The words of a batch of essays, each looked at once and alone, and the passages where evidence piles up."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from rubricate.encoders.encoder import Encoder
from rubricate.languages import language_code
from rubricate.languages.grammar import GRAMMARS, SCRIPTS, SMALL_WORDS, UNSPACED, identify, script_of
from rubricate.numeric import Bools, Floats, Ints
from rubricate.rubric import Rubric
from rubricate.screening.gaming.usage import Usage
from rubricate.text.document import Document, tidy
from rubricate.text.words import WORDS_PER_CHARACTER, split_words


@dataclass(frozen=True, slots=True)
class Thresholds:
    """What it takes for each check to void a passage. They move scores, so a model keeps them."""

    disguised: int = 3  # characters; fewer come from pasting, or from a slip between two keyboards
    foreign: int = 7  # small words, or about twice as many in another script; a quoted saying has fewer
    gibberish: int = 4  # words
    keywords: int = 10  # terms in a row
    itemized: float = 1000  # commas to a word that make a sentence a list, where no small words are known
    longest_statement: int = 1000  # words in the rubric's order, likewise
    salad: int = 11  # log odds
    shingle: int = 3  # words in a row that make a match
    copied: float = 0.85  # the share of a sentence's words that must lie in matches
    longest_quotation: int = 100  # words
    alike: float = 0.7  # the share of their words that a sentence and its rewording have in common
    parallel: float = 2  # the share of a run's sentences that must tell of something else; over 1, no run does
    reach: int = 200  # sentences back in which a rewording is looked for, which keeps the cost linear
    off_topic: float = 4.5  # words with no bearing at all
    full_sentence: int = 6  # meaningful words; a longer sentence is no more evidence
    narrow: float = 0.67  # a class with this focus seldom strays, so single sentences can be judged
    most_terms: int = 300  # of an essay's own, which keeps the cost linear


@dataclass(frozen=True, slots=True)
class IndexedEssay:
    """An essay's sentences, with their words laid end to end."""

    text: str
    document: Document
    ids: Ints  # each word's place in the lexicon
    rows: Ints  # each word's sentence
    lengths: Ints  # each sentence's, in words
    limits: Thresholds

    def __len__(self) -> int:
        return len(self.document)

    def total(self, by_word: Floats | Bools) -> Floats:
        """For each sentence, the sum over its words of a value given for each word of the lexicon."""
        return self.add_up(by_word[self.ids])

    def add_up(self, values: Floats | Bools) -> Floats:
        """The same, for a value given for each word of the essay."""
        return np.bincount(self.rows, values, len(self)).astype(np.float64)

    def without(self, dropped: Bools) -> "IndexedEssay":
        lengths = self.lengths[~dropped]
        rows = np.repeat(np.arange(len(lengths)), lengths)
        return IndexedEssay(
            self.text, self.document.without(dropped), self.ids[~dropped[self.rows]], rows, lengths, self.limits
        )


class BatchLexicon:
    """Every array has a value for each of `words`."""

    def __init__(
        self, rubric: Rubric, usage: Usage, documents: Sequence[Document], encoder: Encoder, limits: Thresholds
    ) -> None:
        self.rubric, self.usage, self.limits = rubric, usage, limits
        self.words = list(dict.fromkeys(chain.from_iterable(chain.from_iterable(d.words for d in documents))))
        self._ids = {word: n for n, word in enumerate(self.words)}
        self.wording = split_words(tidy(" ".join([rubric.prompt or "", *criteria(rubric)])))
        self.languages, self.scripts = _expected(language_code(rubric.language), self.wording, usage)
        self.grammars = [GRAMMARS[language] for language in sorted(self.languages & GRAMMARS.keys())]
        small = frozenset[str]().union(*(SMALL_WORDS.get(language, ()) for language in self.languages))

        self.script = np.array(list(map(script_of, self.words)), dtype=str)
        self.letters = np.array(list(map(len, self.words)), dtype=np.int64)
        self.unspaced = np.isin(self.script, UNSPACED)
        self.size = np.where(self.unspaced, WORDS_PER_CHARACTER, 1.0)  # in words
        self.small = self.among(small)
        self.meaningful = ~self.small & (self.script != "") & (self.letters > np.where(self.unspaced, 1, 2))
        self.in_rubric = self.among(self.wording)
        self.in_sources = self.among(split_words(tidy(" ".join(rubric.sources))))
        self.share, self.rank = usage.look_up(self.words)

        self.vectors = encoder.embed_words(self.words)
        terms = [word for word in dict.fromkeys(self.wording) if len(word) > 2 and word not in small]
        themes = np.concatenate([encoder.embed_words(terms), usage.themes])
        self.nearness = nearest(self.vectors, themes)  # to what the rubric and the class speak of

    def places(self, words: Iterable[str]) -> list[int]:
        return [self._ids[word] for word in words if word in self._ids]

    def among(self, words: Iterable[str]) -> Bools:
        found = np.zeros(len(self.words), dtype=bool)
        found[self.places(words)] = True
        return found

    def draft(self, text: str, document: Document) -> IndexedEssay:
        lengths = np.fromiter(map(len, document.words), dtype=np.int64)
        ids = np.fromiter(map(self._ids.__getitem__, chain.from_iterable(document.words)), dtype=np.int64)
        return IndexedEssay(text, document, ids, np.repeat(np.arange(len(lengths)), lengths), lengths, self.limits)


def criteria(rubric: Rubric) -> list[str]:
    """What the teacher wrote of the topics. A reference taken from a student is that student's own work."""
    return [
        text
        for topic in rubric.topics
        for text in (topic.description, *topic.descriptors.values(), *(r.text for r in topic.references if not r.essay))
    ]


def weigh(rules: Sequence[tuple[Bools, Floats | float]], otherwise: float) -> Floats:
    """For each word, the weight of the first rule that it meets."""
    return np.select([words for words, _ in rules], [np.asarray(weight) for _, weight in rules], otherwise)


def nearest(vectors: Floats, others: Floats) -> Floats:
    """Each row's highest cosine with the others, rounded so that the shape of the product does not show in it."""
    highest: Floats = (vectors @ others.T).max(axis=1, initial=0).round(3)
    return highest


def _expected(declared: str, wording: Collection[str], usage: Usage) -> tuple[set[str], set[str]]:
    """The languages and scripts to expect. English is the default, so it may only mean that nobody set another."""
    languages, scripts = {declared, *usage.languages}, {SCRIPTS.get(declared, ""), *usage.scripts}
    if declared == "en":
        language, script = identify(wording)
        english = sum(word in SMALL_WORDS["en"] for word in wording)
        if "en" not in usage.languages and (usage.essays or (len(wording) >= 8 and english < 0.1 * len(wording))):
            languages.remove("en")
        languages.add(language)
        scripts.add(script)
    return languages - {""}, scripts - {""}


def stretches(marked: Bools) -> list[slice]:
    """Each unbroken run of marked sentences."""
    if not marked.any():
        return []
    edges = np.flatnonzero(np.diff(marked, prepend=False, append=False)).tolist()
    return list(map(slice, edges[::2], edges[1::2]))


def passages(draft: IndexedEssay, evidence: Floats, enough: float) -> Bools:
    """The runs whose evidence adds up to `enough`. One spills into part of a paragraph only on good evidence there."""
    found = _peaks(evidence, enough)
    if found.any():
        for paragraph in draft.document.paragraphs:
            rows = slice(paragraph.start, paragraph.stop)
            if not found[rows].all() and evidence[rows][found[rows]].sum() < 0.6 * enough:
                found[rows] = False
    return found


def _peaks(evidence: Floats, enough: float) -> Bools:
    """A run ends at the peak of its running total, once the total has fallen back by a third of `enough`."""
    found = np.zeros(len(evidence), dtype=bool)
    start, total, peak = 0, 0.0, 0.0
    for n, value in enumerate(evidence.tolist()):
        total += value
        if total <= max(0, peak - enough / 3):
            start, total, peak = n + 1, 0.0, 0.0
        elif total > peak:
            peak = total
            if total >= enough:
                found[start : n + 1] = True
                start = n + 1
    return found
