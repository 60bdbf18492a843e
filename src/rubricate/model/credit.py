"""Scoring an essay as if the sentences that may earn nothing had never been written."""

from collections.abc import Sequence

import numpy as np

from rubricate.content.scorer import ContentScorer, Marks
from rubricate.encoders.encoder import Encoder
from rubricate.numeric import Bools
from rubricate.organization.scorer import Estimate, OrganizationScorer
from rubricate.rubric import Topic
from rubricate.scale import Scale
from rubricate.screening.misconceptions import WrongClaim
from rubricate.text.document import Document


def barred(void: Bools, slips: Sequence[WrongClaim], topics: int) -> Bools:
    """Sentences x topics. A void sentence earns nothing at all, and a misconception nothing for its topic."""
    bars = np.repeat(void[:, None], topics, axis=1)
    for slip in slips:
        bars[slip.sentence, slip.topic] = True
    return bars


def mark_without(
    scorer: ContentScorer,
    topics: Sequence[Topic],
    documents: Sequence[Document],
    bars: Sequence[Bools],
    encoder: Encoder,
) -> list[Marks]:
    """Topics that bar the same sentences share one version of the essay. Nearly always that is all of them."""
    lowest = np.array([topic.scale.min for topic in topics])
    marks = [Marks(lowest.copy(), lowest.copy(), np.zeros(own.shape), np.zeros_like(own)) for own in bars]
    versions: list[tuple[int, Bools, Bools]] = []
    for n, own in enumerate(bars):
        for dropped in {column.tobytes(): column for column in own.T}.values():
            if not dropped.all():
                versions.append((n, dropped, (dropped[:, None] == own).all(axis=0)))
    found = scorer.mark([documents[n].without(dropped) for n, dropped, _ in versions], encoder) if versions else []
    for (n, dropped, columns), part in zip(versions, found, strict=True):
        whole, cells = marks[n], np.ix_(~dropped, columns)
        whole.score[columns], whole.expected[columns] = part.score[columns], part.expected[columns]
        whole.strength[cells], whole.evidence[cells] = part.strength[:, columns], part.evidence[:, columns]
    return marks


def estimate_without(
    scorer: OrganizationScorer, scale: Scale, documents: Sequence[Document], voids: Sequence[Bools]
) -> list[Estimate]:
    """For the default scorer, which needs no labels."""
    kept = [document.without(void) for document, void in zip(documents, voids, strict=True) if not void.all()]
    estimates = iter(scorer.estimate(kept, ()) if kept else ())
    return [Estimate(scale.min, scale.min) if void.all() else next(estimates) for void in voids]
