"""What the rubric's wording says about a sentence, before any score is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array

from rubricate.content.pooled.bags import BaggedEssays, Bags
from rubricate.encoders.encoder import Encoder
from rubricate.languages.detection import UNKNOWN
from rubricate.numeric import Floats, unit
from rubricate.rubric import Topic
from rubricate.text.document import tidy
from rubricate.text.words import Sentences, incidence, locate, spell, split_words

CONTRAST = 0.7  # how much of what all topics share is taken out of each
COMMONEST_IDF = 4.0  # words rarer than this in the class all weigh the same
# Closeness in typical writing. It counts for this many sentences, and a class's own sentences soon outweigh it.
TYPICAL_MEAN, TYPICAL_SPREAD, TYPICAL_SENTENCES = 0.15, 0.18, 60
BETTER_ESSAYS = 0.9  # a quantile
ABSENT_TO_PRESENT = (0.9, 2.0)  # the closest sentence of the better essays, in typical spreads
UNRELATED_PAIRS = 0.8  # the share of the pairs of a rubric's words that are taken to be alike by chance alone
TYPICAL_OF_SPELLING = 0.3  # without an encoder, the mean is this much of that, and the spread its square root


@dataclass(frozen=True)
class Wording:
    """Closeness to a topic is the cosine with its query, plus how well the sentence's words match its key words."""

    queries: Floats  # topics x dimensions
    words: tuple[str, ...]
    word_weights: Floats  # topics x words; a row sums to 1
    mean: Floats
    spread: Floats
    presence: Floats  # from 0 to 1: whether the class wrote about the topic at all
    unrelated: float = 0.3  # two words that are less alike than this do not match at all
    length_weight: float = 0.3
    usual_length: int = 18
    unrelated_in_meaning: float = 0.3

    @classmethod
    def fit(cls, topics: Sequence[Topic], essays: BaggedEssays, encoder: Encoder) -> Self:
        """`essays` are the class's, scored or not. There may be none."""
        return cls.fit_with_relevance(topics, essays, encoder)[0]

    @classmethod
    def fit_with_relevance(cls, topics: Sequence[Topic], essays: BaggedEssays, encoder: Encoder) -> tuple[Self, Floats]:
        sentences = essays.sentences
        texts = [
            [tidy(text) for text in (t.description, *(r.text for r in t.references), *_credited(t))] for t in topics
        ]
        meanings = unit(np.array([encoder.encode(own).mean(axis=0) for own in texts]))
        queries = meanings - CONTRAST * meanings.mean(axis=0)

        has_word, words = incidence(split_words(" ".join(own)) for own in texts)
        weights = has_word.toarray() * np.log((len(topics) + 1) / has_word.sum(axis=0)) * _rarity(words, sentences)
        if queries.size:
            weights *= np.maximum(unit(queries) @ encoder.embed_words(words).T, 0)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)

        share = 1 if queries.size else TYPICAL_OF_SPELLING
        mean, spread = np.full(len(topics), TYPICAL_MEAN * share), np.full(len(topics), TYPICAL_SPREAD * share**0.5)
        typical = cls(queries, tuple(words), weights, mean, spread, np.zeros(len(topics)))
        if encoder.reads(UNKNOWN):
            typical = replace(typical, unrelated_in_meaning=max(cls.unrelated, _chance_cosine(words, encoder)))
        if not len(sentences):
            return typical, np.zeros((0, len(topics)))
        fitted = typical._adapted(closeness := typical.closeness(sentences, encoder), essays.bags)
        return fitted, fitted._standardized(closeness, sentences)

    def _adapted(self, closeness: Floats, bags: Bags) -> Self:
        """Judge closeness against the class's own, but not for a topic that nobody wrote about: some would earn it."""
        best = np.quantile(np.maximum.reduceat(closeness, bags.starts), BETTER_ESSAYS, axis=0)
        presence = np.interp((best - self.mean) / self.spread, ABSENT_TO_PRESENT, (0, 1))
        share = presence * len(closeness) / (len(closeness) + TYPICAL_SENTENCES)
        mean = self.mean + share * (closeness.mean(axis=0) - self.mean)
        spread = np.sqrt(self.spread**2 + share * (((closeness - mean) ** 2).mean(axis=0) - self.spread**2))
        return replace(self, mean=mean, spread=spread, presence=presence)

    def relevance(self, sentences: Sentences, encoder: Encoder) -> Floats:
        """Sentences x topics, in standard deviations. A longer sentence has room to say more."""
        return self._standardized(self.closeness(sentences, encoder), sentences)

    def _standardized(self, closeness: Floats, sentences: Sentences) -> Floats:
        standard = (closeness - self.mean) / self.spread
        relevance: Floats = standard + self.length_weight * log_length(sentences, self.usual_length)
        return relevance

    def closeness(self, sentences: Sentences, encoder: Encoder) -> Floats:
        has_gram, codes = spell(self.words)
        grams = np.unique(codes)
        theirs = _unit_rows(sentences.has_gram) @ locate(sentences.gram_codes, grams)
        in_spelling = (theirs @ (_unit_rows(has_gram) @ locate(codes, grams)).T).toarray()
        in_meaning = sentences.word_vectors @ encoder.embed_words(self.words).T
        match = np.maximum(_beyond(in_spelling, self.unrelated), _beyond(in_meaning, self.unrelated_in_meaning))
        closeness: Floats = sentences.vectors @ self.queries.T + sentences.best(match) @ self.word_weights.T
        return closeness


def _beyond(cosines: Floats, unrelated: float) -> Floats:
    match: Floats = np.maximum(cosines - unrelated, 0) / (1 - unrelated)
    return match


def _chance_cosine(words: Sequence[str], encoder: Encoder) -> float:
    """To an encoder of many languages, any two words of one script are somewhat alike, and in Japanese very much so."""
    vectors = encoder.embed_words(words)
    cosines = (vectors @ vectors.T)[np.triu_indices(len(words), 1)]
    return round(min(float(np.quantile(cosines, UNRELATED_PAIRS)), 0.9), 2) if len(cosines) else 0


def _credited(topic: Topic) -> list[str]:
    """The descriptors of the scale's upper half. Those below say what is lacking, in words that earn nothing."""
    middle = topic.scale.min + topic.scale.width / 2
    return [words for score, words in topic.descriptors.items() if score > middle and words != topic.description]


def log_length(sentences: Sentences, usual: int) -> Floats:
    column: Floats = np.log((1 + sentences.lengths) / usual)[:, None]
    return column


def _rarity(words: Sequence[str], sentences: Sentences) -> Floats:
    """Inverse document frequency. With little of the class to go by, a short word is taken to be a common one."""
    seen = dict(zip(sentences.words, sentences.has_word.sum(axis=0), strict=True))
    counts = [seen.get(word, 0) + TYPICAL_SENTENCES * min(0.3, 3 / len(word.encode()) ** 3) for word in words]
    rarity: Floats = np.minimum(-np.log(np.array(counts) / (len(sentences) + TYPICAL_SENTENCES)), COMMONEST_IDF)
    return rarity


def _unit_rows(ones: csr_array) -> csr_array:
    return diags_array(np.diff(ones.indptr) ** -0.5) @ ones
