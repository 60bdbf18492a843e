"""Answers in groups that are small enough to read at once, and likely to deserve one score."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from rubricate.insights.excerpts import Basis, Excerpt
from rubricate.numeric import Floats
from rubricate.scale import Scale

LARGEST_GROUP = 12
FEW = 3  # so small a group joins its neighbour, if there is room
MOST_BANDS = 11


def group(excerpts: Sequence[Excerpt], vectors: Floats, scale: Scale) -> list[list[int]]:
    """Positions in `excerpts`, with the highest suggestions first. No group mixes two bases or two suggestions.

    Within those, Ward's method joins the nearest, by their vectors and by how sure the model is.
    """
    strata: defaultdict[tuple[int, float], list[int]] = defaultdict(list)
    for n, excerpt in enumerate(excerpts):
        strata[get_args(Basis).index(excerpt.basis), -_band(excerpt.suggested, scale)].append(n)
    expected = np.array([(excerpt.expected or 0) / scale.width for excerpt in excerpts])
    groups: list[list[int]] = []
    for _, rows in sorted(strata.items()):
        points = np.column_stack([vectors[rows], expected[rows]])
        found = [[rows[n] for n in own] for own in _clusters(points)]
        groups += sorted(found, key=lambda own: -expected[own].mean())
    return groups


def _band(score: float | None, scale: Scale) -> float:
    """On a fine scale hardly any two suggestions are equal, so a fifth of it counts as one."""
    if score is None:
        return 0
    return score if 0 < len(scale.levels) <= MOST_BANDS else round(5 * (score - scale.min) / scale.width)


def _clusters(points: Floats) -> list[list[int]]:
    clusters: list[list[int]] = []
    for branch in _branches(points):
        last = clusters[-1] if clusters else []
        if last and min(len(last), len(branch)) <= FEW and len(last) + len(branch) <= LARGEST_GROUP:
            last += branch
        else:
            clusters.append(branch)
    return clusters


def _branches(points: Floats) -> Iterator[list[int]]:
    """The largest branches of the tree that fit in a group. Equal points have no tree, and keep their order."""
    count = len(points)
    if count == 1:
        yield [0]
        return
    tree = linkage(points, "ward")
    order, waiting = leaves_list(tree).tolist(), [(2 * count - 2, 0)]

    def size(node: int) -> int:
        return 1 if node < count else int(tree[node - count, 3])

    while waiting:
        node, start = waiting.pop()
        leaves = order[start : start + size(node)]
        if node < count or np.isclose(tree[node - count, 2], 0):
            yield from (sorted(leaves)[n : n + LARGEST_GROUP] for n in range(0, len(leaves), LARGEST_GROUP))
        elif len(leaves) <= LARGEST_GROUP:
            yield leaves
        else:
            left, right = map(int, tree[node - count, :2])
            waiting += [(right, start + size(left)), (left, start)]
