"""All that an evaluation found, and what a reader must know about how. Its JSON has the same names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rubricate.evaluation.ablation import Ablation
from rubricate.evaluation.correlations import AnnotatorAgreement, TopicPair
from rubricate.evaluation.cross_validation import MethodResult
from rubricate.evaluation.curve import Curve
from rubricate.evaluation.splits import FOLDS, Splitting
from rubricate.evaluation.sweep import Sweep
from rubricate.evaluation.validity import Validity
from rubricate.grading.trust import FEWEST_TO_MEASURE
from rubricate.insights import ENTANGLED


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`validity` and `learning_curves` are of the first content method and the first organization method."""

    essays: int
    splitting: Splitting
    notes: Sequence[str] = ()
    validity: Mapping[str, Validity] = field(default_factory=dict)
    learning_curves: Sequence[Curve] = ()
    learned_spans: bool | None = None  # by the default content method; None without it, or without spans
    content: Sequence[MethodResult] = ()
    organization: Sequence[MethodResult] = ()
    sweeps: Sequence[Sweep] = ()
    ablation: Sequence[Ablation] = ()
    topic_pairs: Sequence[TopicPair] = ()
    annotators: Sequence[AnnotatorAgreement] = ()


def explain(found: Evaluation, kinds: Iterable[str]) -> Iterator[str]:
    """`kinds` are those that were asked for."""
    yield from _on_splits(found.splitting, found.essays)
    for kind in kinds:
        if not (results := getattr(found, kind)):
            yield f"Fewer than {FEWEST_TO_MEASURE} essays have {kind} scores, so {kind} was not evaluated."
        elif len({own.method for own in results}) > 1:
            yield f"The verdicts on {kind} are for the method {results[0].method}."
    if found.learned_spans:
        yield "The default content method learned from the training essays' marked spans as well as their scores."
    elif found.learned_spans is not None:
        yield "The default content method learned from essay scores alone, and saw no marked spans."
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
