"""What is worth a teacher's time: the essays to score next, and reference sentences from the best of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike

import numpy as np

from rubricate.content.hellman.suggestions import pick_references
from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import Essay
from rubricate.grading.trust import teaches
from rubricate.kinds import CONTENT
from rubricate.methods import find_method
from rubricate.model.learning import training_set
from rubricate.model.model import Model, obstacle
from rubricate.model.routing import Route
from rubricate.model.skimming import Skimming
from rubricate.model.stages import Screening, SettingAside, fit_stages, run_stages
from rubricate.model.training import read_corpus
from rubricate.rubric import Reference, Rubric
from rubricate.runtime import Progress, silent
from rubricate.scoring import Config

MOST_COMPARED = 400  # of the unscored essays, and of the scored: the cost grows with the square


def suggest(model: Model, essays: Iterable[Essay], count: int = 10) -> list[Essay]:
    """The essays whose scores would teach the model most, best first. Pass the scored ones too, to avoid their like.

    Only content topics give it a preference. Essays that lack other scores follow in their own order.
    """
    routes, content = model.scoring.routes, {topic.id for topic in model.rubric.content_topics}
    wanted = {id for route in routes for id in route.topics} or model.rubric.scales.keys()
    readable = [essay for essay in essays if not obstacle(essay)]
    waiting = [essay for essay in readable if wanted - essay.scores.keys()]
    route = next((route for route in routes if route.topics[0] in content), None)
    best = _most_telling(model, route, readable, count) if route and waiting else []
    taken = set(map(id, best))
    return [*best, *(essay for essay in waiting if id(essay) not in taken)][:count]


def _most_telling(model: Model, route: Route, essays: Sequence[Essay], count: int) -> list[Essay]:
    chance, topics = np.random.default_rng(0), set(route.topics)
    waiting, done = ([e for e in essays if (topics <= e.scores.keys()) == whole] for whole in (False, True))
    if not waiting:
        return []
    pool = [own[n] for own in (waiting, done) for n in sorted(chance.permutation(len(own))[:MOST_COMPARED])]
    reading = [stage for stage in model.stages if isinstance(stage, SettingAside | Screening | Skimming)]
    read = run_stages(reading if model.skims else [SettingAside()], model.read(pool)).documents
    proper = {n: own for n, document in enumerate(read) if (own := document.essay_proper())}
    scored = np.array([[id in pool[n].scores or id not in topics for id in route.columns] for n in proper])
    if scored.all():
        return []
    rows = list(proper)
    return [pool[rows[n]] for n in route.scorer.choose(list(proper.values()), scored, count, model.encoder)]


def suggest_references(
    essays: Iterable[Essay],
    rubric: Rubric,
    count: int = 3,
    *,
    encoder: str | PathLike[str] | None = None,
    progress: Progress = silent,
    notify: Notify = warn,
) -> dict[str, list[Reference]]:
    """Up to `count` for each content topic's id. The default model finds the sentences; a person should accept each."""
    if not rubric.content_topics:
        kinds = "; ".join(f"{topic.name} is {topic.nature.label}" for topic in rubric.criteria)
        raise InputError(
            f"References are for content topics, and this rubric has none{f' ({kinds})' if kinds else ''}. "
            "If a topic asks for something to be said about the subject, set its kind to content."
        )
    corpus, method = read_corpus(essays, rubric, encoder, progress, notify), replace(find_method(CONTENT), rivals=())
    rubric = corpus.rubric
    if not any(map(teaches, corpus.score_table(rubric.content_topics).T)):
        raise InputError("No content topic has two different scores, so no essay stands out. Score some essays first.")
    stages, _ = fit_stages(corpus, Config([method], scores_only=True))
    read = run_stages(stages, corpus)
    training = training_set(read, method)  # without front and back matter, or anything else that earns nothing
    shown = [(read.predictions[n], ~read.hidden(n, method.screened, method.proofread)) for n in training.rows.tolist()]
    found = {
        topic.id: pick_references(training, [own[topic.id].strength[kept] for own, kept in shown], n, count)
        for n, topic in enumerate(training.topics)
    }
    if lacking := [id for id, references in found.items() if not references]:
        cause = (
            f"Nothing to suggest for {', '.join(lacking)}: no essay stands out, or the rubric has its sentence already."
        )
        notify(Problem("no_references", cause, facts={"topics": lacking}))
    return {id: references for id, references in found.items() if references}
