"""Hellman et al.'s sweep over k, with one search for each split."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rubricate.content.hellman.sweep import KS, Swept, sweep
from rubricate.content.methods import ContentSettings
from rubricate.evaluation.cross_validation import CrossValidation
from rubricate.evaluation.figures import Figure, Predictions, summarize
from rubricate.evaluation.held_out import training_side
from rubricate.evaluation.naming import name_of
from rubricate.evaluation.splits import Split
from rubricate.model.learning import training_set
from rubricate.scoring import Corpus


@dataclass(frozen=True, slots=True)
class Step:
    """Means over the topics, of the paper's uncalibrated strengths and scores."""

    k: int
    auc: Figure
    r_max: Figure
    r_mean: Figure


@dataclass(frozen=True, slots=True)
class Sweep:
    method: str
    steps: Sequence[Step]


def sweepable(methods: Iterable[ContentSettings]) -> list[ContentSettings]:
    """Those with a k. Methods that differ only in k or in their aggregate share a sweep."""
    return list(
        dict.fromkeys(replace(own, k=None, aggregate="max") for own in methods if "k" in own.configured().options)
    )


def sweep_k(corpus: Corpus, validation: CrossValidation, settings: ContentSettings) -> Sweep:
    def search(split: Split) -> dict[int, Swept]:
        return sweep(
            settings,
            training_set(training_side(corpus, split), settings.configured()),
            [corpus.documents[n] for n in split.test],
        )

    found = validation.run(f"Sweeping k for {name_of(settings)}", search)
    usable = [k for k in KS if all(k in own for own in found)]
    return Sweep(name_of(settings), [_step(validation, k, [own[k] for own in found]) for k in usable])


def _step(validation: CrossValidation, k: int, found: Sequence[Swept]) -> Step:
    pairs = list(zip(validation.splits, found, strict=True))
    of_max = validation.measure([Predictions(split.test, own.max, own.max, own.strength) for split, own in pairs])
    of_mean = validation.measure([Predictions(split.test, own.mean, own.mean) for split, own in pairs])
    figures = summarize(of_max, ("auc", "r"))
    return Step(k, figures["auc"], figures["r"], summarize(of_mean, ("r",))["r"])
