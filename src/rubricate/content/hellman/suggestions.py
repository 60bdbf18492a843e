"""Student references, picked as in the paper: from top-scored essays, varied in point and wording."""

from collections.abc import Sequence

import numpy as np

from rubricate.content.hellman.examples import Sample
from rubricate.numeric import Floats, unit
from rubricate.rubric import Reference
from rubricate.scoring import TrainingSet
from rubricate.text.words import incidence

MOST_CANDIDATES = 200
VARIETY = 0.7  # what being like an earlier choice costs, against a strength of 0 to 1
SAME = 0.9  # a sentence this much like an earlier choice adds nothing


def pick_references(training: TrainingSet, strengths: Sequence[Floats], topic: int, count: int) -> list[Reference]:
    """Each top-scored essay offers its strongest sentence. The topic's present references count as chosen."""
    scores = training.scores[:, topic]
    best_scored: list[int] = np.flatnonzero(scores == np.fmax.reduce(scores, initial=-np.inf)).tolist()
    top = sorted(best_scored, key=lambda n: -strengths[n].max())[:MOST_CANDIDATES]
    offered = [training.documents[n].sentences[strengths[n].argmax()] for n in top]
    strength = np.array([strengths[n].max() for n in top])

    texts = offered + [reference.text for reference in training.topics[topic].references]
    likeness = _likeness(Sample.read(texts, training.encoder))[: len(top)]
    closest = likeness[:, len(top) :].max(axis=1, initial=0)
    chosen: list[Reference] = []
    while len(chosen) < count and (closest < SAME).any():
        best = int(np.where(closest < SAME, strength - VARIETY * closest, -np.inf).argmax())
        chosen.append(Reference(text=offered[best], essay=training.essays[top[best]].id))
        closest = np.maximum(closest, likeness[:, best])
        closest[best] = 1
    return chosen


def _likeness(sample: Sample) -> Floats:
    """The mean of the cosines in wording and, where there is an encoder, in meaning."""
    rows = unit(np.hstack([unit(incidence(sample.words)[0].toarray()), sample.vectors]))
    return rows @ rows.T
