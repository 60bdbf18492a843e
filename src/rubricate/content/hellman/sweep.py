"""The paper's raw figures for many values of k, from one search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.content.hellman.examples import Examples, Sample, gather
from rubricate.content.hellman.search import Index
from rubricate.content.hellman.spaces import fit_space
from rubricate.content.methods import ContentSettings
from rubricate.numeric import Floats, Ints
from rubricate.scoring import TrainingSet
from rubricate.text.document import Document

KS = (1, 2, 5, 10, 20, 50, 100, 200, 400, 800)
PAPERS_SHARE = 0.09  # of its training sentences, that the paper's k comes to


@dataclass(frozen=True)
class Swept:
    """What one k gives, with a column for each topic. A topic that there was nothing to learn about is NaN."""

    strength: Floats  # alpha, with a row for each sentence of each document in turn
    max: Floats  # theta on the topic's scale, with a row for each document
    mean: Floats


def sweep(
    settings: ContentSettings, training: TrainingSet, documents: Sequence[Document], ks: Sequence[int] = KS
) -> dict[int, Swept]:
    """Learn from `training` and read `documents`, for each k that is at most half the training sentences."""
    examples = gather(settings, training)
    if not (ks := usable(ks, examples)):
        return {}
    index = index_of(settings, examples, training.rubric.language)
    strengths = np.where(examples.teaches, index.strengths(Sample.of(documents), by_topic(ks, examples)), np.nan)
    low, width = np.array([(topic.scale.min, topic.scale.width) for topic in training.topics]).T
    return {
        k: Swept(alpha, low + width * pool(alpha, documents, "max"), low + width * pool(alpha, documents, "mean"))
        for k, alpha in zip(ks, strengths, strict=True)
    }


def index_of(settings: ContentSettings, examples: Examples, language: str) -> Index:
    return Index.of(fit_space(settings, examples.sample, language), examples)


def usable(ks: Sequence[int], examples: Examples) -> list[int]:
    return [k for k in ks if 0 < 2 * k <= examples.counts.max()]


def by_topic(ks: Sequence[int], examples: Examples) -> Ints:
    """ks x topics. Near the number of sentences, k makes all strengths alike: there the paper's share stands in."""
    counts, wanted = examples.counts, np.array([min(k, len(examples.labels)) for k in ks])[:, None]
    return np.where(2 * wanted <= counts, wanted, np.maximum(np.rint(PAPERS_SHARE * counts), 1)).astype(np.int64)


def pool(strength: Floats, documents: Sequence[Document], aggregate: str) -> Floats:
    """Documents x topics: the highest or the mean strength of each one's sentences."""
    sizes = np.array([len(document) for document in documents], dtype=np.int64)
    starts = np.cumsum(sizes) - sizes
    if aggregate == "max":
        return np.maximum.reduceat(strength, starts)
    means: Floats = np.add.reduceat(strength, starts) / sizes[:, None]
    return means
