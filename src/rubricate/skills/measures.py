"""The named measures of a whole text. Those with a prior weight are higher for better writing."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import regex

from rubricate.languages.grammar import SMALL_WORDS
from rubricate.numeric import Floats
from rubricate.proofreading import checked_kinds, commonness
from rubricate.screening.padding import is_general
from rubricate.skills.phrasing import associations
from rubricate.skills.prose import Prose, style_of
from rubricate.text.document import Document
from rubricate.text.memo import remembered


class Measure(NamedTuple):
    """`reason` is what a teacher would call it. `typical` and `spread` are of a secondary school's essays.

    `absolute` is how much a whole class's distance from the typical counts: little, where the task decides it.
    """

    reason: str
    typical: float
    spread: float
    absolute: float = 1


MEASURES = {
    "ideas": Measure("development", 3.9, 0.4, 0.2),
    "words": Measure("length", 5.8, 0.4, 0),
    "statements": Measure("development", 2.6, 0.45, 0),
    "focus": Measure("focus", 0.68, 0.06, 0),
    "letters": Measure("vocabulary", 4.4, 0.3, 0.5),
    "range": Measure("vocabulary", 0.75, 0.05, 0.5),
    "rare": Measure("vocabulary", 2.9, 0.5, 0.5),
    "long": Measure("vocabulary", 0.25, 0.06),
    "idiom": Measure("phrasing", -0.15, 0.12),
    "oddity": Measure("phrasing", -0.05, 0.03),
    "spelling": Measure("spelling", -0.07, 0.06),
    "capitals": Measure("punctuation", -0.03, 0.05),
    "punctuation": Measure("punctuation", -0.07, 0.06),
    "stops": Measure("punctuation", -0.1, 0.15),
    "grammar": Measure("grammar", -0.14, 0.05),
    "run_on": Measure("sentences", -0.04, 0.04),
    "fragment": Measure("sentences", -0.02, 0.04),
    "sprawl": Measure("sentences", -0.07, 0.1),
    "choppiness": Measure("variety", -0.05, 0.1),
    "structures": Measure("variety", 2.0, 0.6, 0.2),
    "commas": Measure("variety", 0.17, 0.06, 0.5),
    "links": Measure("links", 1.6, 0.65, 0.5),
    "overuse": Measure("links", 0, 0.1, 0.5),
    "closing": Measure("links", 0.4, 0.5, 0),
    "fullness": Measure("paragraphs", 4.3, 0.5, 0),
    "opening": Measure("paragraphs", 0.25, 0.15, 0),
    "bareness": Measure("paragraphs", -0.15, 0.2, 0),
    "paragraphs": Measure("paragraphs", 1.3, 0.4, 0.3),
    "balance": Measure("paragraphs", -0.4, 0.2, 0.3),
    "formality": Measure("tone", -0.05, 0.05),
    "distance": Measure("tone", -0.08, 0.09, 0.5),
}
_STOP = regex.compile(r"(?r)\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*$")


@dataclass(frozen=True)
class Gauge:
    """Takes the measures. Its fields are the limits that they depend on."""

    window: int = 50  # words, within which repeats are counted
    rare: float = 4.5  # on the Zipf scale
    long: int = 7  # letters
    pair_offset: float = 10.8
    unlisted: float = -0.5
    expected_pair: float = 0.7  # chance alone would have listed such a pair many times over
    unsure: float = 0.8  # of a slip
    longest: int = 30  # words in a sentence
    shortest: int = 9
    most_links: int = 8
    most_preambles: float = 0.4  # of the sentences
    paragraph: int = 20  # words
    most_paragraphs: int = 5

    def measure(self, prose: Prose) -> dict[str, float]:
        """Only those that the language allows."""
        style, lengths, words = style_of(prose.language), prose.lengths, tuple(chain(*prose.document.words))
        total, known = int(lengths.sum()), prose.known(words)
        distinct, small = set(known), SMALL_WORDS.get(prose.language, frozenset())
        paragraphs = np.add.reduceat(lengths, [rows.start for rows in prose.document.paragraphs])
        windows = range(0, max(len(known) - self.window + 1, 1), self.window // 5)
        sizes = np.array(list(map(len, prose.document.paragraphs)))
        found: dict[str, Any] = {
            "statements": math.log1p(np.count_nonzero(lengths >= self.shortest)),
            "letters": sum(map(len, known)) / max(len(known), 1),
            "stops": -math.sqrt(np.mean([not _STOP.search(own) for own in prose.document.sentences])),
            "fullness": math.log(paragraphs[paragraphs >= min(self.shortest, paragraphs.max())].mean()),
            "opening": sizes[0] / sizes.sum(),
            "bareness": -np.mean(sizes == 1),
            "ideas": math.log1p(sum(not is_general(word, prose.language) for word in distinct - small)),
            "words": math.log(total),
            "range": sum(len(set(known[n : n + self.window])) for n in windows) / len(windows) / self.window,
            "long": sum(len(word) >= self.long for word in distinct) / max(len(distinct), 1),
            "sprawl": -np.maximum(lengths - self.longest, 0).sum() / total,
            "choppiness": -lengths[lengths < self.shortest].sum() / total,
            "commas": math.sqrt(sum(own.count(",") for own in prose.document.sentences) / total),
            "paragraphs": math.log(np.clip((paragraphs >= self.paragraph).sum(), 1, self.most_paragraphs)),
            "balance": -paragraphs.max() / total,
        }
        if any(zipfs := [commonness(word, prose.language) for word in distinct]):
            found["rare"] = math.log1p(sum(0 < zipf < self.rare for zipf in zipfs))
        if prose.document.vectors.size:
            found["focus"] = np.linalg.norm(prose.document.vectors.mean(axis=0, dtype=float))
        if style.links:
            preambles = np.minimum(prose.preambles, 1).mean()
            found |= {
                "structures": math.sqrt(len(distinct & style.builders)),
                "links": math.sqrt(min(len(set(chain(*prose.links))), self.most_links)),
                "closing": not style.closers.isdisjoint(chain(*prose.links)),
                "overuse": -max(preambles - self.most_preambles, 0),
                "formality": -math.sqrt(sum(word in style.informal for word in words) / total),
                "distance": -math.sqrt(sum(word in style.reader for word in words) / total),
            }
        if prose.language == "en":
            found |= self._phrasing(*associations(prose.document.sentences, self.pair_offset, self.unlisted))
        slips = sum(prose.slips, Counter[tuple[str, bool]]())
        for kind in checked_kinds(prose.language):
            found[kind] = -math.sqrt((slips[kind, True] + self.unsure * slips[kind, False]) / total)
        return found

    def _phrasing(self, chance: Floats, counts: Floats) -> dict[str, float]:
        expected = chance > self.expected_pair
        odd = -np.count_nonzero(expected & (counts <= self.unlisted)) / (expected.sum() + 5)
        return {"idiom": float(np.mean(counts - chance)), "oddity": float(odd)} if len(chance) else {}


@remembered
def measures_of(document: Document, language: str, gauge: Gauge) -> Mapping[str, float]:
    return gauge.measure(Prose.of(document, language))
