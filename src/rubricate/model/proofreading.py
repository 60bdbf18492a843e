"""The stage that reads for slips and padding, for the methods that judge how an essay is written."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rubricate.essay import Correction, Essay
from rubricate.model.overruling import counted
from rubricate.numeric import Bools
from rubricate.rubric import Rubric
from rubricate.scoring import Config, Corpus
from rubricate.screening.padding import PaddingFinder
from rubricate.text.document import Document, tidy
from rubricate.text.spool import each, each_once
from rubricate.text.words import split_words


@dataclass(frozen=True)
class Proofreading:
    padding: PaddingFinder

    @classmethod
    def fit(cls, corpus: Corpus, config: Config) -> tuple[Self | None, Corpus]:
        if not any(method.proofread for method in config.used_by(corpus.rubric)):
            return None, corpus
        stage = cls(PaddingFinder.of(corpus.rubric.language, corpus.encoder))
        return stage, stage.apply(corpus)

    def apply(self, corpus: Corpus) -> Corpus:
        from rubricate.proofreading import proofread  # slow to import, and most models have no use for it

        language, terms = corpus.rubric.language, _terms(corpus.rubric)

        def read(essay: Essay, document: Document, void: Bools) -> tuple[tuple[Correction, ...], Bools]:
            padding = self._padding(document, void) & ~counted(essay, document)
            return proofread(document.without(void), language, terms), padding

        found = each_once(read, corpus.essays, corpus.documents, corpus.void)
        documents = each(lambda document, own: replace(document, corrections=own[0]), corpus.documents, found)
        return replace(corpus, documents=documents, padding=[padding for _, padding in found])

    def _padding(self, document: Document, void: Bools) -> Bools:
        found = np.zeros_like(void)
        if not void.all():
            found[~void] = self.padding.find(document.without(void))
        return found


def _terms(rubric: Rubric) -> frozenset[str]:
    """The teacher's own words are spelt right."""
    texts = [rubric.prompt or "", *rubric.sources]
    for topic in rubric.topics:
        texts += [topic.name, topic.description, *topic.descriptors.values()]
        texts += [reference.text for reference in topic.references if not reference.essay]
    return frozenset(split_words(tidy(" ".join(texts))))
