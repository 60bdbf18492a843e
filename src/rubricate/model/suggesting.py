"""What is worth a teacher's time: the essays to score next, and reference sentences from the best of them."""

from collections.abc import Iterable
from os import PathLike

import numpy as np
from threadpoolctl import threadpool_limits

from rubricate.content.hellman.suggestions import pick_references
from rubricate.content.methods import ContentSettings
from rubricate.content.pooled.choosing import choose
from rubricate.content.pooled.model import PooledMil
from rubricate.errors import InputError, warn
from rubricate.essay import Essay
from rubricate.model.learning import content_lesson, fit_content
from rubricate.model.model import Model
from rubricate.model.screening import obstacle
from rubricate.model.training import read_course
from rubricate.rubric import Reference, Rubric
from rubricate.runtime import Progress, silent
from rubricate.text.document import read_documents

MOST_COMPARED = 400  # of the unscored essays, and of the scored: the cost grows with the square


def suggest(model: Model, essays: Iterable[Essay], count: int = 10) -> list[Essay]:
    """The essays whose scores would teach the model most, best first. Pass the scored ones too, to avoid their like.

    A model with no content topics has no preference, and gives unscored essays in their order.
    """
    rubric, chance = model.rubric, np.random.default_rng(0)
    columns = [topic.id for topic in rubric.content_topics] or list(rubric.scales)
    readable = [essay for essay in essays if not obstacle(essay)]
    waiting = [essay for essay in readable if not all(column in essay.scores for column in columns)]
    if not model.content or not waiting:
        return waiting[:count]
    if not isinstance(model.content.scorer, PooledMil):
        raise InputError("Only the default content model can suggest essays. Train without --content.")
    done = [essay for essay in readable if all(column in essay.scores for column in columns)]
    pool = [own[n] for own in (waiting, done) for n in sorted(chance.permutation(len(own))[:MOST_COMPARED])]
    documents = read_documents([essay.text for essay in pool], rubric.language, model.encoder)
    scored = np.array([[column in essay.scores for column in columns] for essay in pool])
    return [pool[n] for n in choose(model.content.scorer, documents, scored, count, model.encoder)]


def suggest_references(
    essays: Iterable[Essay],
    rubric: Rubric,
    count: int = 3,
    *,
    encoder: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> dict[str, list[Reference]]:
    """Up to `count` for each topic id. The default model finds the sentences; a person should accept each."""
    course = read_course(essays, rubric, encoder, progress)
    lesson = content_lesson(course)
    if np.isnan(lesson.scores).all():
        raise InputError("No topic has two different scores, so no essay stands out. Score some essays first.")
    with threadpool_limits(1):
        marks = fit_content(course, ContentSettings()).mark(course.documents, course.encoder)
    found = {topic.id: pick_references(lesson, marks, n, count) for n, topic in enumerate(lesson.topics)}
    if lacking := [id for id, references in found.items() if not references]:
        warn(
            f"Nothing to suggest for {', '.join(lacking)}: no essay stands out, or the rubric has its sentence already."
        )
    return {id: references for id, references in found.items() if references}
