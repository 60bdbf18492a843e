"""What is worth a teacher's time: the essays to score next, and reference sentences from the best of them."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike

import numpy as np

from rubricate.content.hellman.suggestions import pick_references
from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import Essay
from rubricate.kinds import CONTENT
from rubricate.methods import find_method
from rubricate.model.learning import training_set
from rubricate.model.model import Model, obstacle
from rubricate.model.stages import fit_stages, run_stages
from rubricate.model.training import read_corpus
from rubricate.rubric import Reference, Rubric
from rubricate.runtime import Progress, silent
from rubricate.scoring import Config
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
    if not rubric.content_topics or not waiting or not (route := model.scoring.route(columns[0])):
        return waiting[:count]
    done = [essay for essay in readable if all(column in essay.scores for column in columns)]
    pool = [own[n] for own in (waiting, done) for n in sorted(chance.permutation(len(own))[:MOST_COMPARED])]
    documents = read_documents([essay.text for essay in pool], rubric.language, model.encoder)
    scored = np.array([[column in essay.scores for column in columns] for essay in pool])
    return [pool[n] for n in route.scorer.choose(documents, scored, count, model.encoder)]


def suggest_references(
    essays: Iterable[Essay],
    rubric: Rubric,
    count: int = 3,
    *,
    encoder: str | PathLike[str] | None = None,
    progress: Progress = silent,
    notify: Notify = warn,
) -> dict[str, list[Reference]]:
    """Up to `count` for each topic id. The default model finds the sentences; a person should accept each."""
    corpus, method = read_corpus(essays, rubric, encoder, progress, notify), find_method(CONTENT)
    training = training_set(corpus, replace(method, screened=False)) if rubric.content_topics else None
    if training is None or np.isnan(training.scores).all():
        raise InputError("No topic has two different scores, so no essay stands out. Score some essays first.")
    stages, _ = fit_stages(corpus, Config([replace(method, rivals=())], scores_only=True))
    marked = run_stages(stages, corpus).predictions
    found = {
        topic.id: pick_references(training, [own[topic.id].strength for own in marked], n, count)
        for n, topic in enumerate(training.topics)
    }
    if lacking := [id for id, references in found.items() if not references]:
        cause = (
            f"Nothing to suggest for {', '.join(lacking)}: no essay stands out, or the rubric has its sentence already."
        )
        notify(Problem("no_references", cause, facts={"topics": lacking}))
    return {id: references for id, references in found.items() if references}
