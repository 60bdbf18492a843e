"""From scored essays to an evaluation."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from rubricate.content.methods import ContentSettings
from rubricate.errors import InputError, Notify, warn
from rubricate.essay import Essay
from rubricate.evaluation.ablation import ablate
from rubricate.evaluation.columns import ScoreColumn, judge_columns
from rubricate.evaluation.correlations import compare_annotators, correlate_topics
from rubricate.evaluation.cross_validation import CrossValidation, set_validations
from rubricate.evaluation.findings import RESULTS, Evaluation, explain
from rubricate.evaluation.held_out import HeldOut, predict_alone, predict_held_out
from rubricate.evaluation.naming import name_of, parse_content
from rubricate.evaluation.splits import Splitting, column_values
from rubricate.evaluation.sweep import sweep_k, sweepable
from rubricate.evaluation.workers import Workers
from rubricate.grading.trust import FEWEST_TO_MEASURE
from rubricate.kinds import CONTENT, MOVE, SKILL
from rubricate.methods import DEFAULT, ORGANIZATION, find_method
from rubricate.model.learning import TopicFit, why_unscored
from rubricate.model.model import BY_HAND
from rubricate.model.training import read_corpus
from rubricate.numeric import Floats
from rubricate.rubric import Rubric, Topic
from rubricate.runtime import Progress, silent
from rubricate.scoring import Config, Corpus, Method

if TYPE_CHECKING:
    from rubricate.reader.settings import SecondReader

TAMPERED = 40  # about this many essays have each trick played on them


def evaluate(
    essays: Iterable[Essay],
    rubric: Rubric,
    *,
    content: Sequence[str | ContentSettings] = (DEFAULT,),
    organization: Sequence[str] = (DEFAULT,),
    folds: int | None = None,
    splits: int | None = None,
    fold_column: str | None = None,
    group_by: str | None = None,
    seed: int = 0,
    fairness_by: Sequence[str] = (),
    learn_spans: bool | None = None,
    curve: bool = True,
    tricks: bool = True,
    sweep: bool = False,
    ablation: bool = False,
    workers: int | None = None,
    encoder: str | PathLike[str] | None = None,
    reader: "SecondReader | None" = None,
    progress: Progress = silent,
    notify: Notify = warn,
) -> Evaluation:
    """Measure methods on essays that they did not learn from, all on the same splits.

    A content method may carry options, as in "knn-mil:space=tfidf,k=50". An empty list skips the content topics, or
    organization. Moves and skills have one method each. `tricks` are tried on every kind but content.
    The default content method learns from marked spans only when it stands alone, unless `learn_spans` is given.
    A `reader` is asked once about each scored essay, and joined to each kind's first method.
    On Linux, up to `workers` processes take a split each: one for each core, unless the program has other threads.
    """
    if any(isinstance(names, str) for names in (content, organization, fairness_by)):
        raise TypeError('Give lists of methods and columns, even for one: content=["knn-mil"].')
    splitting, essays = Splitting(folds, splits, fold_column, group_by, seed), list(essays)
    settings = [parse_content([own])[0] if isinstance(own, str) else own for own in content]
    asked = {
        CONTENT: {name_of(own): own.configured() for own in settings},
        **{kind: {DEFAULT: find_method(kind)} for kind in (MOVE, SKILL)},
        ORGANIZATION: {name: find_method(ORGANIZATION, name) for name in organization},
    }
    if not (methods := {kind: own for kind, own in asked.items() if own and rubric.kinds.get(kind)}):
        raise InputError(
            "There is nothing to evaluate. It needs a method, and a topic that is not manual or an organization scale."
        )
    if sweep and not (CONTENT in methods and sweepable(settings)):
        raise InputError("The sweep over k needs content topics, and a content method that has a k, such as knn-mil.")
    if ablation and ORGANIZATION not in methods:
        raise InputError("The ablation needs an organization method, and an organization scale in the rubric.")
    for column in filter(None, (fold_column, group_by, *fairness_by)):
        column_values(essays, column)  # a mistyped name should not cost the wait for the encoder

    source = encoder or Config([method for own in methods.values() for method in own.values()]).default_encoder(rubric)
    corpus = read_corpus(essays, rubric, source, progress, notify)
    rubric = corpus.rubric  # in some languages it takes the encoder to tell the kinds
    methods = {kind: own for kind, own in asked.items() if own and rubric.kinds.get(kind)} or methods
    pool = Workers.up_to(workers, sum(map(len, corpus.documents)))
    validations = set_validations(corpus, splitting, list(methods), pool)
    found, noted = Evaluation(len(corpus.essays), splitting), pool.noted
    corpus = replace(corpus, notify=noted.append)  # each split would repeat them
    learn_spans = len(asked[CONTENT]) == 1 if learn_spans is None else learn_spans
    unmarked = corpus if learn_spans else replace(corpus, essays=[replace(e, spans=None) for e in corpus.essays])
    with threadpool_limits(1):  # sums in another order would give other figures
        candidates = {
            kind: {name: (unmarked if m.optional_spans else corpus, m) for name, m in own.items()}
            for kind, own in methods.items()
        }
        parts, joined = [_hold_out(own, candidates[own.kind], tricks) for own in validations], dict[str, Floats]()
        if reader:
            from rubricate.evaluation.second_reading import join_held_out, read_once

            firsts = Config([next(iter(own.values())) for own in methods.values()])
            calibration, joined = join_held_out(read_once(reader, corpus, firsts), validations, parts)
            found = replace(found, second_reader=calibration.agreement)
        for validation, held_out in zip(validations, parts, strict=True):
            kind, own = validation.kind, methods[validation.kind]
            found = _examine(found, validation, candidates[kind], held_out, joined, fairness_by, curve)
            if validation.annotators[0].has_marks and any(method.optional_spans for method in own.values()):
                found = replace(found, learned_spans=learn_spans)
            if kind == CONTENT and sweep:
                found = replace(found, sweeps=[sweep_k(corpus, validation, each) for each in sweepable(settings)])
            if kind == ORGANIZATION and ablation:
                found = replace(found, ablation=ablate(validation, corpus))
    found = _in_order(found, rubric, methods)
    judged = [topic for topic in rubric.topics if topic.id in found.validity and found.validity[topic.id].n]
    found = replace(found, topic_pairs=correlate_topics([topic.id for topic in judged], corpus.score_table(judged)))
    idle = {kind: names for kind in asked.keys() - methods if (names := [n for n in asked[kind] if n != DEFAULT])}
    by_kind = {(own.kind, own.facts.get("fault")): str(own) for own in noted if own.kind != "not_learned"}
    return replace(found, notes=[*explain(found, len(validations[0].splits), idle), *by_kind.values()])


def _hold_out(
    validation: CrossValidation, candidates: Mapping[str, tuple[Corpus, Method]], tricks: bool
) -> list[HeldOut]:
    """With the first method."""
    name, (corpus, method) = next(iter(candidates.items()))
    tampered = (tricks and validation.kind != CONTENT) * math.ceil(TAMPERED / len(validation.splits))
    return validation.run(f"Testing {RESULTS[validation.kind]}: {name}", partial(HeldOut.of, corpus, method, tampered))


def _examine(
    found: Evaluation,
    validation: CrossValidation,
    candidates: Mapping[str, tuple[Corpus, Method]],
    parts: Sequence[HeldOut],
    joined: Mapping[str, Floats],
    fairness_by: Sequence[str],
    curve: bool,
) -> Evaluation:
    """`found`, with one more kind of topic."""
    (first, (corpus, method)), *others = candidates.items()
    label = f"Testing {RESULTS[validation.kind]}"
    predictions = {first: [part.own for part in parts]}
    predictions |= {name: validation.run(f"{label}: {name}", partial(predict_alone, *own)) for name, own in others}
    validity = dict(judge_columns(corpus, validation, parts, fairness_by, joined))
    given = [part.given for part in parts]
    # Where all the scores give no topic another kind, the curve is that of the kinds as they are.
    settled = method if any(part.switched for part in parts) else replace(method, rivals=())
    curves = validation.learning_curves(partial(predict_held_out, corpus, settled), given, validity) if curve else []
    columns = [
        ScoreColumn.of(topic, parts, None if topic.id in validity else _why_unscored(topic, method))
        for topic in corpus.rubric.kinds[validation.kind]
    ]
    return replace(
        found.with_results(validation.kind, validation.compare(predictions)),
        columns=[*found.columns, *columns],
        validity={**found.validity, **validity},
        learning_curves=[*found.learning_curves, *curves],
        annotators=[*found.annotators, *compare_annotators(validation.columns, *validation.annotators)],
    )


def _why_unscored(topic: Topic, method: Method) -> str:
    return why_unscored(TopicFit(topic, method, None, (), np.empty(0), np.empty(0)))


def _in_order(found: Evaluation, rubric: Rubric, run: Iterable[str]) -> Evaluation:
    """As the rubric has them, and with every one of its columns. `run` are the kinds that had a method."""
    few = f"Fewer than {FEWEST_TO_MEASURE} essays have scores for it."
    skipped = {t.id: few if kind in run else "No method was chosen." for kind, own in rubric.kinds.items() for t in own}
    columns, curves = {own.id: own for own in found.columns}, {own.column: own for own in found.learning_curves}
    return replace(
        found,
        columns=[columns.get(t.id) or ScoreColumn.of(t, (), skipped.get(t.id, BY_HAND)) for t in rubric.criteria],
        validity={id: found.validity[id] for id in rubric.scales if id in found.validity},
        learning_curves=[curves[id] for id in rubric.scales if id in curves],
    )
