"""From scored essays to an evaluation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike

from threadpoolctl import threadpool_limits

from rubricate.content.methods import DEFAULT, ContentSettings
from rubricate.encoders.encoder import NONE
from rubricate.errors import InputError
from rubricate.essay import Essay
from rubricate.evaluation.ablation import ablate
from rubricate.evaluation.candidates import OrganizationCandidates, predict_content
from rubricate.evaluation.correlations import compare_annotators, correlate_topics
from rubricate.evaluation.cross_validation import Candidate, CrossValidation, set_validations
from rubricate.evaluation.findings import Evaluation, explain
from rubricate.evaluation.naming import name_of, parse_content
from rubricate.evaluation.splits import Splitting, column_values
from rubricate.evaluation.sweep import sweep_k, sweepable
from rubricate.evaluation.verdicts import judge_columns
from rubricate.model.learning import Course
from rubricate.model.training import read_course
from rubricate.organization.methods import METHODS
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.runtime import Progress, silent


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
) -> Evaluation:
    """Measure methods on essays that they did not learn from, all on the same splits.

    A content method may carry options, as in "knn-mil:space=tfidf,k=50". An empty list skips that half of the rubric.
    The default content method learns from marked spans only when it stands alone, unless `learn_spans` is given.
    """
    if any(isinstance(names, str) for names in (content, organization, fairness_by)):
        raise TypeError('Give lists of methods and columns, even for one: content=["knn-mil"].')
    splitting, essays = Splitting(folds, splits, fold_column, group_by, seed), list(essays)
    settings = [parse_content([own])[0] if isinstance(own, str) else own for own in content]
    markers = {name_of(own): own for own in settings if rubric.content_topics}
    if unknown := [name for name in organization if name not in METHODS]:
        raise InputError(f"There is no organization method '{unknown[0]}'. Use one of {', '.join(METHODS)}.")
    scorers = list(dict.fromkeys(organization)) if ORGANIZATION in rubric.scales else []
    if not markers and not scorers:
        raise InputError("There is nothing to evaluate. Choose a method for the rubric's topics or organization scale.")
    if sweep and not sweepable(markers.values()):
        raise InputError("The sweep over k needs topics, and a content method that has a k, such as knn-mil.")
    if ablation and not scorers:
        raise InputError("The ablation needs an organization method, and an organization scale in the rubric.")
    for column in filter(None, (fold_column, group_by, *fairness_by)):
        column_values(essays, column)  # a mistyped name should not cost the wait for the encoder

    encoded = any(own.uses_encoder for own in markers.values()) or DEFAULT in scorers
    course = read_course(essays, rubric, encoder or (None if encoded else NONE), progress)
    of_content, of_organization = set_validations(course, splitting, bool(markers), bool(scorers))
    found = Evaluation(len(course.essays), splitting)
    examine = partial(_examine, course, fairness_by, curve)
    with threadpool_limits(1):  # sums in another order would give other figures
        if validation := of_content:
            learn_spans = len(markers) == 1 if learn_spans is None else learn_spans
            predictors = {name: partial(predict_content, course, own, learn_spans) for name, own in markers.items()}
            found = replace(
                examine(found, validation, predictors),
                learned_spans=learn_spans if DEFAULT in markers and validation.annotators[0].has_marks else None,
                sweeps=[sweep_k(course, validation, own) for own in sweepable(markers.values()) if sweep],
                topic_pairs=correlate_topics(validation.columns, validation.annotators[0].scores),
            )
        if validation := of_organization:
            candidates = OrganizationCandidates(course, labelled=ablation or scorers != [DEFAULT])
            found = examine(found, validation, {name: partial(candidates.predict, name) for name in scorers})
            found = replace(found, ablation=ablate(validation, candidates) if ablation else [])
    wanted = {"content": markers, ORGANIZATION: scorers}
    return replace(found, notes=list(explain(found, rubric, [half for half, own in wanted.items() if own])))


def _examine(
    course: Course,
    fairness_by: Sequence[str],
    curve: bool,
    found: Evaluation,
    validation: CrossValidation,
    candidates: Mapping[str, Candidate],
) -> Evaluation:
    """`found`, with one more half of the rubric."""
    predictions = {name: validation.run(f"Testing {validation.half}: {name}", own) for name, own in candidates.items()}
    first, results = next(iter(candidates)), validation.compare(predictions)
    curves = validation.learning_curves(candidates[first], predictions[first]) if curve else []
    return replace(
        replace(found, organization=results) if validation.half == ORGANIZATION else replace(found, content=results),
        validity={**found.validity, **judge_columns(course, validation, predictions[first], fairness_by)},
        learning_curves=[*found.learning_curves, *curves],
        annotators=[*found.annotators, *compare_annotators(validation.columns, *validation.annotators)],
    )
