"""From essays, scored or not, to a model."""

import warnings
from collections.abc import Iterable, Sequence
from os import PathLike

import numpy as np
from threadpoolctl import threadpool_limits

from rubricate.content.pooled.model import PooledMil
from rubricate.errors import InputError, RubricateWarning
from rubricate.essay import Essay
from rubricate.model.model import Model
from rubricate.model.screening import obstacle
from rubricate.model.trust import measure_agreement, teaches
from rubricate.numeric import Floats, Ints
from rubricate.progress import Progress, silent
from rubricate.rubric import Rubric
from rubricate.text.document import Document, read_documents
from rubricate.text.encoder import open_encoder

FOLDS = 5
ON_WORDING = "Its scores rest on the rubric's wording, and are provisional."


def train(
    essays: Iterable[Essay],
    rubric: Rubric,
    *,
    encoder: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> Model:
    """Learn from whatever there is: many scores, a few with gaps, unscored essays, or no essays at all.

    `encoder` is a folder that holds a sentence encoder, or "none".
    """
    usable = [essay for essay in essays if _usable(essay, rubric)]
    opened = open_encoder(encoder)
    opened.prepare(progress)
    documents = read_documents([essay.text for essay in usable], rubric.language, opened, progress)
    topics = rubric.content_topics
    if not topics:
        return Model(rubric, opened, None, (), {})

    scores = np.array([[essay.scores.get(t.id, np.nan) for t in topics] for essay in usable], dtype=float)
    scores = scores.reshape(len(usable), len(topics))
    taught = [teaches(column) for column in scores.T]
    with threadpool_limits(1):  # sums in another order would give another model
        content, held_out = PooledMil.fit(
            topics, documents, np.where(taught, scores, np.nan), _folds(documents, scores), opened, progress
        )
    agreement = {
        t.id: measure_agreement(scores[:, n], held_out[:, n], t.scale, ON_WORDING) for n, t in enumerate(topics)
    }
    provisional = tuple(topic.id for topic, learned in zip(topics, taught, strict=True) if not learned)
    if usable and provisional:
        _warn(f"No scores, or all the same, for {', '.join(provisional)}: falling back on the rubric's wording.")
    return Model(rubric, opened, content, provisional, agreement)


def _usable(essay: Essay, rubric: Rubric) -> bool:
    scales = rubric.scales
    for column, score in essay.scores.items():
        if column not in scales:
            raise InputError(f"Essay {essay.id} has a score for '{column}', but the rubric has {', '.join(scales)}.")
        if score not in scales[column]:
            raise InputError(
                f"Essay {essay.id}: {column} is {score:g}, but its scale is {scales[column]}. "
                "Correct the score, or leave it out if the essay was not scored."
            )
    if flag := obstacle(essay):
        _warn(f"Not learning from essay {essay.id}. {flag.message}")
    return flag is None


def _folds(documents: Sequence[Document], scores: Floats) -> Ints:
    """Deal the essays out in order of score, so that the folds are alike. Copies of one essay stay together."""
    order = np.lexsort((np.nansum(scores, axis=1), np.isnan(scores).sum(axis=1)))
    place: dict[frozenset[tuple[str, ...]], int] = {}
    folds = np.zeros(len(documents), dtype=np.int64)
    for n in order:
        folds[n] = place.setdefault(frozenset(documents[n].words), len(place)) % FOLDS
    return folds


def _warn(message: str) -> None:
    warnings.warn(message, RubricateWarning, stacklevel=3)
