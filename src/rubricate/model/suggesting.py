"""Which essays are most worth a teacher's time."""

from collections.abc import Iterable

import numpy as np

from rubricate.content.pooled.choosing import choose
from rubricate.content.pooled.model import PooledMil
from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.model.model import Model
from rubricate.model.screening import obstacle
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
