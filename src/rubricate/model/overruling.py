"""The teacher's word that a passage is fine, laid over what the stages found in it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rubricate.essay import Essay
from rubricate.numeric import Bools
from rubricate.scoring import ClaimFindings, Corpus
from rubricate.text.document import CHECKS, Document


def counted(essay: Essay, document: Document, topic: str | None = None) -> Bools:
    """The sentences that count in spite of any flag or, with a topic, in spite of a misconception about it."""
    found = np.zeros(len(document), dtype=bool)
    for passage in (own for ruling in essay.overruled if ruling.topic == topic for own in ruling.passages):
        found |= np.fromiter(map(passage.overlaps, document.spans), dtype=bool)
    return found


def without_overruled_claims(corpus: Corpus) -> Corpus:
    """Such a sentence is not barred from its topic, and the entailment model's doubts do not weaken it."""
    if not any(ruling.topic for essay in corpus.essays for ruling in essay.overruled):
        return corpus
    documents, findings = list(corpus.documents), list(corpus.findings)
    for n, essay in enumerate(corpus.essays):
        for topic in {ruling.topic for ruling in essay.overruled if ruling.topic}:
            fine = counted(essay, documents[n], topic)
            documents[n] = _undoubted(documents[n], topic, fine)
            if findings and topic in findings[n]:
                findings[n] = _unbarred(findings[n], topic, fine)
    return replace(corpus, documents=documents, findings=findings)


def _undoubted(document: Document, topic: str, fine: Bools) -> Document:
    if (checks := document.checks.get(topic)) is None:
        return document
    support = np.maximum(checks, 0) * [name == "entailment" for name in CHECKS]
    return replace(document, checks={**document.checks, topic: np.where(fine[:, None], support, checks)})


def _unbarred(findings: Mapping[str, ClaimFindings], topic: str, fine: Bools) -> dict[str, ClaimFindings]:
    own = findings[topic]
    wrong = {row: misconception for row, misconception in own.wrong.items() if not fine[row]}
    return {**findings, topic: own._replace(wrong=wrong, unasserted=tuple(n for n in own.unasserted if not fine[n]))}
