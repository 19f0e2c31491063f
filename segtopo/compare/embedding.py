"""From a matrix of distances to points, and to outliers."""

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from segtopo.arrays import Floats, ratio

OUTLYING = 2.0
_NEIGHBOURS = range(10, 20)


def coordinates(distances: Floats) -> Floats:
    """Classical scaling, widest axis first. Euclidean distances are kept exactly."""
    squared = distances**2
    values, axes = eigh(
        (squared.mean(axis=0) + squared.mean(axis=1)[:, None] - squared.mean() - squared) / 2
    )
    kept = np.flatnonzero(values > 1e-12 * values.max())[::-1]
    points = axes[:, kept] * np.sqrt(values[kept])
    return points * np.sign(points[np.abs(points).argmax(axis=0), np.arange(len(kept))])


def mds(distances: Floats) -> tuple[Floats, float]:
    """Points in the plane by SMACOF from the classical solution, and their stress (Kruskal's)."""
    points, stress = np.pad(coordinates(distances), ((0, 0), (0, 2)))[:, :2], np.inf
    for _ in range(300):
        drawn = cdist(points, points)
        before, stress = stress, float(((drawn - distances) ** 2).sum())
        if stress >= before * (1 - 1e-5):
            break
        pulls = ratio(distances, drawn)
        points = (pulls.sum(axis=1)[:, None] * points - pulls @ points) / len(points)
    return points, float(np.sqrt(stress / ((distances**2).sum() or 1)))


def outlier_factors(distances: Floats) -> Floats:
    """The local outlier factor (Breunig and others), averaged over 10 to 19 neighbours.

    It is NaN if there are too few items for that.
    """
    count = len(distances)
    if count <= max(_NEIGHBOURS):
        return np.full(count, np.nan)
    order = np.argsort(distances + np.diag(np.full(count, np.inf)), axis=1, kind="stable")
    apart, factors = np.take_along_axis(distances, order[:, : max(_NEIGHBOURS)], axis=1), []
    for k in _NEIGHBOURS:
        # A little is added so that a set of equal items has a finite density.
        reach = np.maximum(apart[:, :k], apart[order[:, :k], k - 1]).mean(axis=1) + 1e-10
        factors.append((reach[:, None] / reach[order[:, :k]]).mean(axis=1))
    return np.mean(factors, axis=0)
