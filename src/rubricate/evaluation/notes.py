"""What a reader must know about how the figures came about."""

from collections.abc import Iterator, Sequence

from rubricate.evaluation.findings import Evaluation
from rubricate.evaluation.splits import FOLDS, Splitting
from rubricate.feedback.classroom import ENTANGLED
from rubricate.model.trust import FEWEST_TO_MEASURE
from rubricate.rubric import ORGANIZATION, Rubric
from rubricate.text.document import language_code


def explain(found: Evaluation, rubric: Rubric, halves: Sequence[str]) -> Iterator[str]:
    """`halves` are those that were asked for."""
    yield from _on_splits(found.splitting, found.essays)
    for half in halves:
        if not (standings := found.organization if half == ORGANIZATION else found.content):
            yield f"Fewer than {FEWEST_TO_MEASURE} essays have {half} scores, so {half} was not evaluated."
        elif len({own.method for own in standings}) > 1 or standings[0].method != "default":
            yield f"The verdicts on {half} are for the method {standings[0].method}."
    if found.learned_spans:
        yield "The default content method learned from the training essays' marked spans as well as their scores."
    elif found.learned_spans is not None:
        yield "The default content method learned from essay scores alone, and saw no marked spans."
    if language_code(rubric.language) != "en" and any(own.method != "default" for own in found.organization):
        yield f"The cue words of Persing et al.'s methods are English, and the rubric's language is {rubric.language}."
    if pairs := "; ".join(f"{pair.first} and {pair.second}" for pair in found.topic_pairs if pair.entangled):
        yield f"These topics' scores correlate above {ENTANGLED}, so their evidence may be mixed up: {pairs}."
    for sweep in found.sweeps:
        if not sweep.steps:
            yield f"There are too few training sentences to sweep k for {sweep.method}."


def _on_splits(splitting: Splitting, essays: int) -> Iterator[str]:
    if splitting.splits:
        yield (
            f"Of {essays:,} essays, 20% of the scored ones were held out at random, {splitting.splits} times (seed "
            f"{splitting.seed}). The methods' figures are means ± standard deviations over the splits. The verdicts "
            f"use each essay's first held-out score, and any learning curve the first {FOLDS} splits."
        )
    else:
        drawn = f"{splitting.folds or FOLDS} random folds (seed {splitting.seed})"
        folds = f"the folds of the column '{splitting.fold_column}'" if splitting.fold_column else drawn
        yield f"Of {essays:,} essays, each scored one was held out once, in {folds}. Figures pool all the folds."
    groups = f", nor from any with the same '{splitting.group_by}'" if splitting.group_by else ""
    yield f"No model learned from an essay that it scored, or from a copy of it{groups}."
