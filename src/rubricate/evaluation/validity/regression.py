"""How much of an error is explained by group: the least-squares fit behind the three fairness analyses."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc, stdtrit

from rubricate.evaluation.validity.resampling import Estimate
from rubricate.numeric import Floats, Ints
from rubricate.numeric.metrics import ZERO


@dataclass(frozen=True, slots=True)
class Analysis:
    """`r2` is the gain in adjusted R² from knowing the group, and `p` its F-test. `effects` are against the base."""

    r2: float
    p: float
    effects: dict[str, Estimate]


def analyse(values: Floats, groups: Ints, names: list[str], strata: Ints | None = None) -> Analysis | None:
    """Fit `values` on group, beyond `strata`. Both count from 0 with no gaps, and group 0 is the base.

    The strata's means are taken out first, so the work is on a table of counts, not on a column per category.
    """
    strata = np.zeros_like(groups) if strata is None else strata
    table = np.zeros((len(names), strata.max() + 1))
    np.add.at(table, (groups, strata), 1)
    within = values - (np.bincount(strata, values) / table.sum(axis=0))[strata]
    normal = (np.diag(table.sum(axis=1)) - (table / table.sum(axis=0)) @ table.T)[1:, 1:]
    eigenvalues, vectors = np.linalg.eigh(normal)
    kept = eigenvalues > 1e-8
    added, before = int(kept.sum()), len(values) - table.shape[1]
    after, unexplained = before - added, float(within @ within)
    if not added or after < 1 or unexplained < ZERO:
        return None

    inverse = (vectors[:, kept] / eigenvalues[kept]) @ vectors[:, kept].T
    sums = np.bincount(groups, within)[1:]
    effects = inverse @ sums
    explained = max(float(sums @ effects), 0)
    noise = max(unexplained - explained, ZERO) / after
    margins = stdtrit(after, 0.975) * np.sqrt(noise * np.diag(inverse))
    rows = zip(names[1:], effects.tolist(), margins.tolist(), strict=True)
    return Analysis(
        float((unexplained / before - noise) / values.var(ddof=1)),
        float(fdtrc(added, after, explained / added / noise)),
        {name: Estimate(at, at - margin, at + margin) for name, at, margin in rows} if kept.all() else {},
    )
