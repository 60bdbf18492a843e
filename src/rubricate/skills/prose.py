"""An essay's sentences as a judge of style reads them."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from rubricate.languages import language_code, word_lists
from rubricate.numeric import Ints
from rubricate.proofreading import checked_kinds, is_word
from rubricate.text.document import Document
from rubricate.text.words import length_in_words

Words = tuple[str, ...]


@dataclass(frozen=True)
class Style:
    """A language's word lists, which are empty where it has none."""

    links: dict[str, list[Words]]  # by first word, the longest first
    adverb: str
    builders: frozenset[str]
    informal: frozenset[str]
    reader: frozenset[str]
    closers: frozenset[Words]  # the links that announce an ending
    showy: int = 8  # letters
    most_showy: float = 0.4  # of the sentences

    def link_at(self, words: Words, start: int) -> Words:
        return next((own for own in self.links.get(words[start], ()) if words[start : start + len(own)] == own), ())

    def links_in(self, words: Words, preamble: int) -> list[Words]:
        """A long word in the preamble is no link: "consequently" can be dropped in before any sentence."""
        found = ((n, self.link_at(words, n)) for n, word in enumerate(words) if word in self.links)
        return [link for n, link in found if link and (n >= preamble or not self.is_showy(link))]

    def is_showy(self, link: Words) -> bool:
        return len(link) == 1 and len(link[0]) >= self.showy and bool(self.link_at(link, 0))

    def preamble(self, words: Words, sentence: str) -> int:
        """How many words at the start are links or sentence adverbs, which anyone can put before any sentence."""
        count = 0
        while count < len(words) - 2:
            loose = self.adverb and words[count].endswith(self.adverb) and f"{words[count]}," in sentence.lower()
            if not (more := len(self.link_at(words, count)) or int(bool(loose))):
                break
            count += more
        return count


@lru_cache
def style_of(language: str) -> Style:
    lists, links = word_lists(language, "style"), dict[str, list[Words]]()
    for link in sorted(_phrases(lists.get("links", "")), key=len):
        links.setdefault(link[0], []).insert(0, link)
    builders, informal, reader = (frozenset(lists.get(name, "").split()) for name in ("builders", "informal", "reader"))
    return Style(links, lists.get("adverb", ""), builders, informal, reader, _phrases(lists.get("closers", "")))


def _phrases(listed: str) -> frozenset[Words]:
    return frozenset(tuple(own.split()) for own in listed.split(",") if own.strip())


@dataclass(frozen=True, slots=True)
class Prose:
    """`document` lacks each sentence's preamble, so that no link word counts as vocabulary. The rest run in step."""

    document: Document
    language: str
    lengths: Ints
    links: list[list[Words]]
    preambles: Ints
    slips: list[Counter[tuple[str, bool]]]  # by kind, and whether it is sure

    @classmethod
    def of(cls, document: Document, language: str) -> Self:
        style, words, sentences, links, preambles = style_of(language), [], [], [], []
        # A paragraph may open with a showy link, unless every other sentence does too.
        showy = sum(style.is_showy(own[:1]) for own in document.words) > style.most_showy * len(document)
        leads = set() if showy else {rows.start for rows in document.paragraphs}
        for row, (own, sentence) in enumerate(zip(document.words, document.sentences, strict=True)):
            preambles.append(skipped := style.preamble(own, sentence))
            words.append(own[skipped:])
            sentences.append(sentence.split(" ", skipped)[-1])
            links.append(style.links_in(own, 0 if row in leads else skipped))
        starts, slips = [span.start for span in document.spans], [Counter[tuple[str, bool]]() for _ in words]
        for slip in document.corrections:
            if (n := bisect_right(starts, slip.start) - 1) >= 0 and slip.start < document.spans[n].end:
                slips[n][slip.kind, slip.sure] += 1
        bare = replace(document, words=tuple(words), sentences=tuple(sentences))
        lengths = np.array([max(length_in_words(own), 1) for own in words])
        return cls(bare, language_code(language), lengths, links, np.array(preambles), slips)

    def known(self, words: Words) -> list[str]:
        """A misspelling is no addition to anyone's vocabulary."""
        checked = "spelling" in checked_kinds(self.language)
        return [word for word in words if word[0].isalpha() and (not checked or is_word(word, self.language))]
