"""What a model keeps of its reader: a name, the examples, the weights and the agreement. Never an address."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from rubricate.grading.trust import measure_agreement, teaches
from rubricate.numeric import Bools, Floats
from rubricate.numeric.calibration import ConfidenceModel
from rubricate.reader.excerpts import ScoredExample
from rubricate.reader.weighting import TopicSample, Weighting, fit_weightings
from rubricate.result import ReaderAgreement


class HeldOutReading(NamedTuple):
    """One topic's essays, each with the weighting that was learned without it."""

    alone: Floats
    joined: Floats  # (score, expected) x essays


@dataclass(frozen=True)
class ReaderCalibration:
    """By score column. `confidence` and `agreement` are for those that had scores to learn from."""

    model: str
    examples: tuple[ScoredExample, ...] = ()
    weightings: Mapping[str, Weighting] = field(default_factory=dict)
    confidence: Mapping[str, ConfidenceModel] = field(default_factory=dict)
    agreement: Mapping[str, ReaderAgreement] = field(default_factory=dict)

    @classmethod
    def fit(
        cls,
        model: str,
        examples: tuple[ScoredExample, ...],
        samples: Mapping[str, TopicSample],
        held_out: Mapping[str, HeldOutReading],
    ) -> Self:
        """The `samples` have no score for an essay that is one of the `examples`."""
        weightings, confidence, agreement = _fit(samples), {}, {}
        for id, (scale, scores, own, levels) in samples.items():
            if teaches(scores):
                alone, both = held_out[id]
                read = ~np.isnan(levels + scores)
                confidence[id] = ConfidenceModel.fit(scale, np.where(read, both[1], np.nan), scores)
                agreement[id] = ReaderAgreement(
                    own=measure_agreement(scores, own[0], scale, ""),
                    reader=measure_agreement(scores[read], alone[read], scale, ""),
                    both=measure_agreement(scores, both[0], scale, ""),
                    weight=round(weightings[id].weight, 3),
                )
        return cls(model, examples, weightings, confidence, agreement)


def cross_validate(samples: Mapping[str, TopicSample], splits: Iterable[Sequence[Bools]]) -> dict[str, HeldOutReading]:
    """A split marks the essays to learn from, and those to test. An essay that is tested twice keeps its first.

    Where the reader ends up with no weight, our own scores are what will be used, and so what is measured.
    """
    used = {id for id, weighting in _fit(samples).items() if weighting.weight}
    found = {id: HeldOutReading(np.full_like(own.levels, np.nan), own.own.copy()) for id, own in samples.items()}
    for train, test in reversed(list(splits)):
        for id, weighting in _fit({id: own.take(train) for id, own in samples.items()}).items():
            tested = samples[id].take(test)
            found[id].alone[test] = weighting.alone(tested.levels)
            if id in used:
                found[id].joined[:, test] = weighting.joined(tested.own, tested.levels)
    return found


def _fit(samples: Mapping[str, TopicSample]) -> dict[str, Weighting]:
    return dict(zip(samples, fit_weightings(list(samples.values())), strict=True)) if samples else {}
