"""Which essays are learned from, and which are held out."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from rubricate.errors import InputError, Notify, Problem, warn
from rubricate.essay import Essay
from rubricate.numeric import Bools, Ints
from rubricate.text.document import Document

FOLDS, HELD_OUT = 5, 0.2


@dataclass(frozen=True)
class Split:
    """Indexes of essays. One that shares a unit with a test essay is never in `train`."""

    train: Ints
    test: Ints


@dataclass(frozen=True)
class Splitting:
    """Five folds, unless one of `folds`, `splits` (random, 80/20) and `fold_column` says otherwise."""

    folds: int | None = None
    splits: int | None = None
    fold_column: str | None = None
    group_by: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if sum(way is not None for way in (self.folds, self.splits, self.fold_column)) > 1:
            raise InputError("Choose one way to hold essays out: folds, random splits, or a column of folds.")
        if any(count is not None and count < 2 for count in (self.folds, self.splits)) or self.seed < 0:
            raise InputError("Ask for at least 2 folds or splits, and a seed of 0 or more.")

    @property
    def pooled(self) -> bool:
        """Whether each essay is held out once, so that all predictions can be measured together."""
        return self.splits is None

    def units(self, essays: Sequence[Essay], documents: Sequence[Document]) -> Ints:
        """A number for each essay, shared by its copies and its group."""
        keys: list[Sequence[Hashable]] = [[frozenset(document.words) for document in documents]]
        if self.group_by:
            keys.append([value or n for n, value in enumerate(column_values(essays, self.group_by))])
        first: dict[Hashable, int] = {}
        links = np.array([(n, first.setdefault(key, n)) for own in keys for n, key in enumerate(own)])
        graph = coo_array((np.ones(len(links)), tuple(links.T)), shape=(len(essays), len(essays)))
        return np.asarray(connected_components(graph, directed=False)[1])

    def split(self, essays: Sequence[Essay], units: Ints, judged: Bools, notify: Notify = warn) -> list[Split]:
        """Only `judged` essays are tested. The others can only be learned from."""
        tests = self._given(essays, judged) if self.fold_column else self._drawn(units, judged)
        splits = [Split(np.flatnonzero(~np.isin(units, units[test])), np.flatnonzero(test)) for test in tests]
        if not all(judged[split.train].any() for split in splits):
            raise InputError("One fold's copies and groups leave no scored essay to learn from. Use other folds.")
        if any(judged[split.train].sum() + len(split.test) < judged.sum() for split in splits):
            cause = f"'{self.fold_column}' parts copies or groups. A fold's copies and groups are not learned from."
            notify(Problem("parted_groups", cause, facts={"column": self.fold_column}))
        return splits

    def _given(self, essays: Sequence[Essay], judged: Bools) -> list[Bools]:
        folds = np.array(column_values(essays, str(self.fold_column)))
        if len(blank := np.flatnonzero(judged & (folds == ""))):
            raise InputError(f"Essay {essays[blank[0]].id} has no '{self.fold_column}'. Give each scored essay a fold.")
        if len(names := np.unique(folds[judged])) < 2:
            raise InputError(f"All scored essays have the same '{self.fold_column}'. Give at least two folds.")
        return [judged & (folds == name) for name in names]

    def _drawn(self, units: Ints, judged: Bools) -> list[Bools]:
        chance, sizes = np.random.default_rng(self.seed), np.bincount(units[judged])
        present, needed = np.flatnonzero(sizes), (self.folds or FOLDS) if self.pooled else 2
        if len(present) < needed:
            kind = f"values of '{self.group_by}'" if self.group_by else "essays"
            raise InputError(
                f"There are {len(present)} different {kind} with scores, and {needed} are needed to keep them apart. "
                "Ask for fewer folds, or score more essays."
            )
        if self.splits:
            chosen = [_share(chance.permutation(present), sizes) for _ in range(self.splits)]
        else:
            chosen = _deal(chance.permutation(present), sizes, needed)
        return [judged & np.isin(units, own) for own in chosen]


def column_values(essays: Sequence[Essay], column: str) -> list[str]:
    """One of the essays' further columns, with "" where it is blank."""
    if not any(column in essay.extra for essay in essays):
        others = ", ".join(dict.fromkeys(name for essay in essays for name in essay.extra))
        fix = f"Use one of {others}." if others else "Add it beside the id, the text and the scores."
        raise InputError(f"The essays have no further column '{column}'. {fix}")
    return ["" if (value := essay.extra.get(column)) is None else str(value).strip() for essay in essays]


def _share(units: Ints, sizes: Ints) -> Ints:
    """The first units, as near as can be to the share that is held out."""
    counts = sizes[units].cumsum()
    return units[: np.abs(counts[:-1] - HELD_OUT * counts[-1]).argmin() + 1]


def _deal(units: Ints, sizes: Ints, folds: int) -> list[Ints]:
    """Largest first, each unit to the emptiest fold."""
    units = units[np.argsort(-sizes[units], kind="stable")]
    filled, homes = np.zeros(folds), np.empty_like(units)
    for n, unit in enumerate(units):
        homes[n] = filled.argmin()
        filled[homes[n]] += sizes[unit]
    return [units[homes == fold] for fold in range(folds)]
