"""All that an evaluation found. Its JSON has the same names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rubricate.evaluation.ablation import Ablation
from rubricate.evaluation.correlations import AnnotatorAgreement, TopicPair
from rubricate.evaluation.curve import Curve
from rubricate.evaluation.exam import Standing
from rubricate.evaluation.splits import Splitting
from rubricate.evaluation.sweep import Sweep
from rubricate.evaluation.validity import Validity


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`validity` and `learning_curves` are of the first content method and the first organization method."""

    essays: int
    splitting: Splitting
    notes: Sequence[str] = ()
    validity: Mapping[str, Validity] = field(default_factory=dict)
    learning_curves: Sequence[Curve] = ()
    learned_spans: bool | None = None  # by the default content method; None without it, or without spans
    content: Sequence[Standing] = ()
    organization: Sequence[Standing] = ()
    sweeps: Sequence[Sweep] = ()
    ablation: Sequence[Ablation] = ()
    topic_pairs: Sequence[TopicPair] = ()
    annotators: Sequence[AnnotatorAgreement] = ()
