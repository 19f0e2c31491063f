"""Distances between diagrams: p-Wasserstein with the L^p ground metric, and bottleneck."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from segtopo.arrays import Floats, Ints
from segtopo.compare.matching import (
    DIAGONAL,
    cost_between,
    costs_to_each,
    optimal_matching,
    to_diagonal,
)
from segtopo.errors import SegtopoError
from segtopo.progress import Progress, tracked


def as_points(diagram: Floats) -> Floats:
    points = np.array(diagram, dtype=np.float64, order="C").reshape(-1, 2)
    if not np.isfinite(points).all():
        raise SegtopoError("a diagram's births and deaths must be finite; cap the essential bars")
    return points


def packed(diagrams: Sequence[Floats]) -> tuple[Floats, Ints]:
    """All the points, and where each diagram's start."""
    return as_points(np.concatenate([as_points(each) for each in diagrams])), np.cumsum(
        [0, *map(len, diagrams)]
    )


def combined(costs: Floats, p: float) -> Floats:
    """One distance from the costs of several groups and dimensions, which lie along axis 0."""
    return costs.max(axis=0) if p == np.inf else costs.sum(axis=0) ** (1 / p)


def wasserstein(first: Floats, second: Floats, p: float = 1) -> float:
    """The exact distance between two diagrams. With `p=math.inf`, the bottleneck distance.

    >>> wasserstein([(0, 4), (1, 2)], [(0, 5)])
    2.0
    """
    return float(
        combined(np.array([cost_between(as_points(first), as_points(second), float(p))]), p)
    )


def cost_matrix(diagrams: Sequence[Floats], p: float, progress: Progress | None = None) -> Floats:
    points, starts = packed(diagrams)
    costs = np.zeros((len(diagrams), len(diagrams)))
    for row in tracked(range(len(diagrams)), progress):
        costs[row, :row] = costs_to_each(
            points[starts[row] : starts[row + 1]], points, starts[: row + 1], float(p)
        )
    return costs + costs.T


def wasserstein_matrix(diagrams: Sequence[Floats], p: float = 1) -> Floats:
    return combined(cost_matrix(diagrams, p)[None], p)


def matched_pairs(first: Floats, second: Floats, p: float = 1) -> pd.DataFrame:
    """The optimal matching, dearest first: rows of `first` and `second` (-1 is the diagonal), and `cost`."""
    first, second, p = as_points(first), as_points(second), float(p)
    partner = optimal_matching(first, second, p)[0]
    costs, paired = to_diagonal(first, p), partner != DIAGONAL
    costs[paired] = (np.abs(first[paired] - second[partner[paired]]) ** p).sum(axis=1)
    alone = np.setdiff1d(np.arange(len(second)), partner)
    columns = {
        "first": np.append(np.arange(len(first)), np.full(len(alone), DIAGONAL)),
        "second": np.append(partner, alone),
        "cost": np.append(costs, to_diagonal(second[alone], p)),
    }
    return pd.DataFrame(columns).sort_values(
        "cost", ascending=False, kind="stable", ignore_index=True
    )
