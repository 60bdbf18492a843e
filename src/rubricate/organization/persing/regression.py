"""Support vector regression on the mean of the linear (Rl), string (Rs) and alignment (Ra) kernels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rubricate.numeric import Floats, Ints
from rubricate.organization.persing.kernels import KERNELS
from rubricate.organization.persing.neighbours import VARIANTS, AlignmentIndex
from rubricate.organization.persing.outline import LabelSequences, distinct
from rubricate.organization.persing.splits import Learner, OutlineScorer, SharedSplits
from rubricate.organization.persing.subsequences import columns, presence, shared_counts
from rubricate.scale import Scale

FEATURE_GROUPS = ("neighbours", "paragraphs", "sentences")
# SVMlight's defaults. They suit the paper's scale of 1 to 4, so every scale is mapped onto that one.
COST, EPSILON = 1.0, 0.1
PAPER_MIN, PAPER_WIDTH = 1.0, 3.0
BLOCK = 512  # rows of a kernel that are built at a time


@dataclass(frozen=True)
class LinearTerm:
    """The linear kernel's part of a prediction, as a weight for each feature."""

    groups: tuple[str, ...]
    precedents: tuple[AlignmentIndex, ...]
    neighbour_weights: Floats
    subsequences: Ints  # the columns with a weight, rising
    subsequence_weights: Floats

    def predict(self, outlines: Sequence[LabelSequences]) -> Floats:
        present = (np.isin(self.subsequences, columns(outline, self.groups), kind="table") for outline in outlines)
        total: Floats = np.array([self.subsequence_weights[own].sum() for own in present], dtype=float)
        if self.precedents:
            features = np.hstack([_to_paper(own.predict(outlines), own.scale) for own in self.precedents])
            total += (features * self.neighbour_weights).sum(axis=1)
        return total


@dataclass(frozen=True)
class RegressionScorer(OutlineScorer):
    scale: Scale
    intercept: float
    linear: LinearTerm | None
    kernels: tuple[str, ...]  # those on paragraph labels
    sequences: tuple[str, ...]  # the training essays' paragraph labels
    weights: Floats  # the dual coefficients, summed by sequence

    def estimate(self, outlines: Sequence[LabelSequences]) -> Floats:
        sequences, index = distinct(outline.paragraphs for outline in outlines)
        total = self.intercept + (self.linear.predict(outlines) if self.linear else np.zeros(len(outlines)))
        for name in self.kernels:
            total += (KERNELS[name](sequences, self.sequences) * self.weights).sum(axis=1)[index]
        return _from_paper(total, self.scale)


class _LinearKernel:
    """A subsequence that no training essay has adds nothing to a product, so all splits share the same counts."""

    def __init__(self, shared: SharedSplits, groups: tuple[str, ...]) -> None:
        found = [shared.neighbours(kind) for kind in VARIANTS if "neighbours" in groups]
        none = np.empty((len(shared.outlines), len(shared.splits), 0))
        features = _to_paper(np.dstack([none, *(predictions for _, predictions in found)]), shared.scale)
        self.groups, self.precedents = groups, tuple(precedents for precedents, _ in found)
        self.neighbours = features.swapaxes(0, 1)
        self.present = presence(shared.outlines, groups)
        self.counts = shared_counts(self.present)
        # Undivided by the mean of its training diagonal, this kernel would drown the others.
        self.sizes = (self.counts.diagonal() + (self.neighbours**2).sum(axis=2)).mean(axis=1, where=shared.splits)

    def between(self, rows: Ints, training: Ints, split: int) -> Floats:
        features = self.neighbours[split]
        kernel: Floats = self.counts[rows][:, training] + features[rows] @ features[training].T
        kernel /= self.sizes[split]
        return kernel

    def term(self, duals: Floats) -> LinearTerm:
        duals = duals / self.sizes[0]
        weights = duals @ self.present
        used = np.flatnonzero(weights)
        return LinearTerm(self.groups, self.precedents, duals @ self.neighbours[0], used, weights[used])


@dataclass(frozen=True)
class Regression(Learner):
    """`groups` are the features of the linear kernel. Leave one out for the paper's ablation."""

    kernels: tuple[str, ...] = ("linear",)
    groups: tuple[str, ...] = FEATURE_GROUPS

    def __post_init__(self) -> None:
        for chosen, valid in ((self.kernels, ("linear", *KERNELS)), (self.groups, FEATURE_GROUPS)):
            if not chosen or len(set(chosen) & set(valid)) < len(chosen):
                raise ValueError(f"Choose one or more of {', '.join(valid)}, each once; got {chosen}.")

    def learn(self, shared: SharedSplits) -> tuple[RegressionScorer, Floats]:
        shared.check_size()
        linear = _LinearKernel(shared, self.groups) if "linear" in self.kernels else None
        fits = []
        for split in range(len(shared.splits)):
            fits.append(self._fit(shared, linear, split))
            shared.progress("Learning organization", split + 1, len(shared.splits))

        duals, intercept, _ = fits[0]
        sequences, index = distinct(outline.paragraphs for outline in shared.outlines)
        term, weights = linear.term(duals) if linear else None, np.bincount(index, duals).astype(float)
        scorer = RegressionScorer(shared.scale, intercept, term, self._on_paragraphs, sequences, weights)
        return scorer, np.column_stack([predictions for _, _, predictions in fits])

    @property
    def _on_paragraphs(self) -> tuple[str, ...]:
        return tuple(name for name in self.kernels if name in KERNELS)

    def _fit(self, shared: SharedSplits, linear: _LinearKernel | None, split: int) -> tuple[Floats, float, Floats]:
        """The dual coefficients of the kernels' sum, the intercept, and a prediction for every essay."""
        from sklearn.svm import SVR

        chosen, scale = shared.splits[split], shared.scale
        training = np.flatnonzero(chosen)
        order = np.concatenate([training, np.flatnonzero(~chosen)])
        sequences, index = distinct(shared.outlines[n].paragraphs for n in order)
        # Training essays come first, so their sequences do too, and their rows need no copying.
        seen = sequences[: index[: len(training)].max() + 1]
        by_sequence = np.zeros((len(sequences), len(seen)))
        for name in self._on_paragraphs:
            by_sequence += KERNELS[name](sequences, seen)

        kernel = np.empty((len(order), len(training)))
        for start in range(0, len(order), BLOCK):
            rows = slice(start, start + BLOCK)
            kernel[rows] = by_sequence[index[rows]][:, index[: len(training)]]
            if linear:
                kernel[rows] += linear.between(order[rows], training, split)
        kernel /= len(self.kernels)

        machine = SVR(kernel="precomputed", C=COST, epsilon=EPSILON)
        machine.fit(kernel[: len(training)], _to_paper(shared.scores[training], scale))
        duals, intercept = np.zeros(len(training)), float(machine.intercept_[0])
        duals[machine.support_] = machine.dual_coef_[0]
        predictions = _from_paper(kernel @ duals + intercept, scale)[np.argsort(order)]
        return duals / len(self.kernels), intercept, predictions


def _to_paper(scores: Floats, scale: Scale) -> Floats:
    return PAPER_MIN + PAPER_WIDTH * (scores - scale.min) / scale.width


def _from_paper(scores: Floats, scale: Scale) -> Floats:
    return np.clip(scale.min + scale.width * (scores - PAPER_MIN) / PAPER_WIDTH, scale.min, scale.max)
