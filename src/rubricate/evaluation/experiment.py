"""From scored essays to an evaluation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike

import numpy as np
from threadpoolctl import threadpool_limits

from rubricate.content.methods import ContentSettings
from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import Essay
from rubricate.evaluation.ablation import ablate
from rubricate.evaluation.correlations import compare_annotators, correlate_topics
from rubricate.evaluation.cross_validation import Candidate, CrossValidation, predict_held_out, set_validations
from rubricate.evaluation.figures import Predictions
from rubricate.evaluation.findings import Evaluation, explain
from rubricate.evaluation.naming import name_of, parse_content
from rubricate.evaluation.splits import Splitting, column_values
from rubricate.evaluation.sweep import sweep_k, sweepable
from rubricate.evaluation.validity import Validity, judge
from rubricate.kinds import CONTENT
from rubricate.methods import DEFAULT, ORGANIZATION, find_method
from rubricate.model.training import read_corpus
from rubricate.rubric import Rubric
from rubricate.runtime import Progress, silent
from rubricate.scoring import Config, Corpus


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
    sweep: bool = False,
    ablation: bool = False,
    encoder: str | PathLike[str] | None = None,
    progress: Progress = silent,
    notify: Notify = warn,
) -> Evaluation:
    """Measure methods on essays that they did not learn from, all on the same splits.

    A content method may carry options, as in "knn-mil:space=tfidf,k=50". An empty list skips that half of the rubric.
    The default content method learns from marked spans only when it stands alone, unless `learn_spans` is given.
    """
    if any(isinstance(names, str) for names in (content, organization, fairness_by)):
        raise TypeError('Give lists of methods and columns, even for one: content=["knn-mil"].')
    splitting, essays = Splitting(folds, splits, fold_column, group_by, seed), list(essays)
    settings = [parse_content([own])[0] if isinstance(own, str) else own for own in content]
    asked = {
        CONTENT: {name_of(own): own.configured() for own in settings},
        ORGANIZATION: {name: find_method(ORGANIZATION, name) for name in organization},
    }
    if not (methods := {kind: own for kind, own in asked.items() if own and rubric.kinds.get(kind)}):
        raise InputError("There is nothing to evaluate. Choose a method for the rubric's topics or organization scale.")
    if sweep and not (CONTENT in methods and sweepable(settings)):
        raise InputError("The sweep over k needs topics, and a content method that has a k, such as knn-mil.")
    if ablation and ORGANIZATION not in methods:
        raise InputError("The ablation needs an organization method, and an organization scale in the rubric.")
    for column in filter(None, (fold_column, group_by, *fairness_by)):
        column_values(essays, column)  # a mistyped name should not cost the wait for the encoder

    source = encoder or Config([method for own in methods.values() for method in own.values()]).default_encoder(rubric)
    corpus = read_corpus(essays, rubric, source, progress, notify)
    validations = set_validations(corpus, splitting, list(methods))
    found, noted = Evaluation(len(corpus.essays), splitting), list[Problem]()
    corpus = replace(corpus, notify=noted.append)  # each split would repeat them
    learn_spans = len(asked[CONTENT]) == 1 if learn_spans is None else learn_spans
    unmarked = corpus if learn_spans else replace(corpus, essays=[replace(e, spans=None) for e in corpus.essays])
    with threadpool_limits(1):  # sums in another order would give other figures
        for validation in validations:
            candidates = {
                name: partial(predict_held_out, unmarked if method.optional_spans else corpus, method)
                for name, method in methods[validation.kind].items()
            }
            found = _examine(corpus, fairness_by, curve, found, validation, candidates)
            if validation.annotators[0].has_marks and any(m.optional_spans for m in methods[validation.kind].values()):
                found = replace(found, learned_spans=learn_spans)
            if validation.kind == CONTENT:
                sweeps = [sweep_k(corpus, validation, own) for own in sweepable(settings) if sweep]
                pairs = correlate_topics(validation.columns, validation.annotators[0].scores)
                found = replace(found, sweeps=sweeps, topic_pairs=pairs)
            elif ablation:
                found = replace(found, ablation=ablate(validation, corpus))
    by_kind = {problem.kind: str(problem) for problem in noted if problem.kind != "not_learned"}
    return replace(found, notes=[*explain(found, methods), *by_kind.values()])


def _examine(
    corpus: Corpus,
    fairness_by: Sequence[str],
    curve: bool,
    found: Evaluation,
    validation: CrossValidation,
    candidates: Mapping[str, Candidate],
) -> Evaluation:
    """`found`, with one more kind of topic."""
    predictions = {name: validation.run(f"Testing {validation.kind}: {name}", own) for name, own in candidates.items()}
    first, results = next(iter(candidates)), validation.compare(predictions)
    curves = validation.learning_curves(candidates[first], predictions[first]) if curve else []
    return replace(
        replace(found, content=results) if validation.kind == CONTENT else replace(found, organization=results),
        validity={**found.validity, **_judge_columns(corpus, validation, predictions[first], fairness_by)},
        learning_curves=[*found.learning_curves, *curves],
        annotators=[*found.annotators, *compare_annotators(validation.columns, *validation.annotators)],
    )


def _judge_columns(
    corpus: Corpus, validation: CrossValidation, parts: Sequence[Predictions], by: Sequence[str]
) -> dict[str, Validity]:
    """An essay that was held out several times counts once, the first: a mean would be better than any one model."""
    pooled = Predictions.pool(parts)
    essays, rows = np.unique(pooled.essays, return_index=True)
    groups = {column: np.array(column_values(corpus.essays, column)) for column in by}
    lengths = np.array([sum(map(len, document.words)) for document in corpus.documents])
    first, second = (annotator.scores for annotator in validation.annotators)
    validities = {}
    for n, column in enumerate(validation.columns):
        known = ~np.isnan(first[essays, n])
        chosen = essays[known]
        validities[column] = judge(
            first[chosen, n],
            pooled.expected[rows[known], n],
            corpus.rubric.scales[column],
            scores=pooled.score[rows[known], n],
            others=[second[chosen, n]],
            groups={name: values[chosen].tolist() for name, values in groups.items()},
            lengths=lengths[chosen],
            ids=[corpus.essays[row].id for row in chosen],
        )
    return validities
