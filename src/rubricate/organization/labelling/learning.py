"""Corrections to the rules, learned from marked spans by softmax regression."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from rubricate.essay import LabelledSpan, Span
from rubricate.numeric import Floats
from rubricate.numeric.lbfgs import minimize_columns
from rubricate.organization.labelling.argument import Argument
from rubricate.organization.labelling.features import OPENING_BUCKETS, describe, openings

HEAD_START = 2.5  # the logit of the rules' label when all weights are zero
PENALTY = 30.0
BALANCE = 0.5  # a label weighs its frequency to the power of minus this, or the rare ones would seldom be given
STEPS = 60
MARGIN = 2.0  # the logits that it takes to overrule the rules on whether there is a thesis or a conclusion at all

# What a marker who does not use the finer label would have written.
BROADER = {
    "prompt": "lead", "elaboration": "support", "transition": "support", "solution": "conclusion",
    "suggestion": "conclusion",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class MarkedEssay:
    """An essay's sentences with the rules' labels, and the marker's where there is one."""

    argument: Argument
    ruled: Sequence[str]
    marked: Sequence[str | None]


@dataclass(frozen=True)
class Corrections:
    """They choose only among the `labels` that the marker used, so marking a few kinds leaves the others alone."""

    labels: tuple[str, ...]
    weights: Floats  # features x labels
    opening_weights: Floats  # buckets x labels

    @classmethod
    def fit(cls, examples: Sequence[MarkedEssay], labels: tuple[str, ...]) -> Self:
        described, opened, starts, answers = [], [], [], []
        for example in examples:
            rows = [n for n, label in enumerate(example.marked) if label]
            described.append(describe(example.argument, example.ruled)[rows].astype(np.float32))
            opened.append(openings(example.argument)[rows])
            starts.append(_head_start(example.ruled, labels)[rows])
            answers += [labels.index(label) for label in example.marked if label]
        dense, codes, start = np.vstack(described), np.vstack(opened), np.vstack(starts, dtype=np.float32)
        described.clear()
        sparse = csr_array(
            (np.ones(codes.size, np.float32), codes.ravel(), np.arange(0, codes.size + 1, codes.shape[1])),
            shape=(len(codes), OPENING_BUCKETS),
        )
        truth = np.eye(len(labels), dtype=np.float32)[answers]
        importance = truth @ np.maximum(truth.sum(axis=0), 1)[:, None] ** -BALANCE
        importance /= importance.mean()
        cut = dense.shape[1]

        def objective(point: Floats) -> tuple[Floats, Floats]:
            weights = point.reshape(-1, len(labels))
            logits = start + dense @ weights[:cut] + sparse @ weights[cut:]
            logits -= logits.max(axis=1, keepdims=True)
            logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
            slopes = importance * (np.exp(np.maximum(logits, -30)) - truth)
            loss = PENALTY / 2 * (point**2).sum(axis=0) - (importance * truth * logits).sum()
            gradient = np.vstack([(slopes.T @ dense).T, sparse.T @ slopes]) + PENALTY * weights
            return loss, gradient.reshape(-1, 1)

        zero = np.zeros(((cut + OPENING_BUCKETS) * len(labels), 1), dtype=np.float32)
        weights = minimize_columns(objective, zero, STEPS).reshape(-1, len(labels)).astype(np.float32)
        return cls(labels, weights[:cut], weights[cut:])

    def apply(self, argument: Argument, ruled: Sequence[str]) -> list[str]:
        logits = _head_start(ruled, self.labels) + describe(argument, ruled) @ self.weights
        logits += self.opening_weights[openings(argument)].sum(axis=1, dtype=np.float64)
        self._favour_one_thesis(logits, ruled)
        if "conclusion" in self.labels and "conclusion" not in ruled:
            logits[:, self.labels.index("conclusion")] -= MARGIN
        chosen = [self.labels[n] for n in logits.argmax(axis=1)]
        return [
            label if _as_marked(label, self.labels) in (None, choice) else choice
            for label, choice in zip(ruled, chosen, strict=True)
        ]

    def _favour_one_thesis(self, logits: Floats, ruled: Sequence[str]) -> None:
        """Several candidates share the chance of being the thesis, so each alone would lose to another label."""
        if "thesis" in self.labels and "thesis" in ruled:
            thesis = logits[:, self.labels.index("thesis")]
            margins = thesis - np.logaddexp.reduce(logits, axis=1)
            thesis[margins.argmax()] += MARGIN


def marked_labels(sentences: Sequence[Span], marks: Sequence[LabelledSpan]) -> list[str | None]:
    """For each sentence, the label that covers most of it, if the marks cover more than half."""
    starts, ends = np.array([(sentence.start, sentence.end) for sentence in sentences]).T
    covered: dict[str, Floats] = {}
    for mark in marks:
        rows = slice(np.searchsorted(ends, mark.start), np.searchsorted(starts, mark.end))
        own = covered.setdefault(mark.label, np.zeros(len(sentences)))
        own[rows] += np.minimum(ends[rows], mark.end) - np.maximum(starts[rows], mark.start)
    labels, table = list(covered), np.array(list(covered.values()))
    enough = 2 * table.sum(axis=0) > ends - starts
    return [labels[best] if marked else None for best, marked in zip(table.argmax(axis=0), enough, strict=True)]


def _as_marked(label: str, labels: Sequence[str]) -> str | None:
    return next((name for name in (label, BROADER.get(label)) if name in labels), None)


def _head_start(ruled: Sequence[str], labels: Sequence[str]) -> Floats:
    names = [_as_marked(label, labels) for label in ruled]
    return HEAD_START * np.array([[name == label for label in labels] for name in names], dtype=np.float64)
