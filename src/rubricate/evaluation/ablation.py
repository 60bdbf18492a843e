"""Persing et al.'s ablation: drop each of Rl's feature groups, remove the least useful, and repeat."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from rubricate.evaluation.cross_validation import CrossValidation
from rubricate.evaluation.figures import Figure
from rubricate.evaluation.held_out import predict_alone
from rubricate.organization.persing import FEATURE_GROUPS, METHODS, Regression
from rubricate.scoring import Corpus

Figures = Mapping[str, Figure]


@dataclass(frozen=True, slots=True)
class Ablation:
    """Rl on `groups` alone. The `kept` row of a round has its least S3, and the next round starts from it."""

    round: int
    groups: tuple[str, ...]
    figures: Figures
    kept: bool


def ablate(validation: CrossValidation, corpus: Corpus) -> list[Ablation]:
    def measure(groups: tuple[str, ...]) -> Figures:
        name, method = f"rl on {', '.join(groups)}", replace(METHODS["rl"], fit=Regression(groups=groups))
        return validation.result(name, validation.run(f"Ablation: {name}", partial(predict_alone, corpus, method))).mean

    groups: tuple[str, ...] = FEATURE_GROUPS
    rows = [Ablation(0, groups, measure(groups), True)]
    for turn in range(1, len(FEATURE_GROUPS)):
        rests = [tuple(group for group in groups if group != dropped) for dropped in groups]
        tried = {rest: measure(rest) for rest in rests}
        errors = [math.inf if (error := own["S3"].value) is None else error for own in tried.values()]
        groups = rests[errors.index(min(errors))]
        rows += [Ablation(turn, rest, figures, rest == groups) for rest, figures in tried.items()]
    return rows
