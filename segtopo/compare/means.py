"""K-means on vectors, whole or by divide and combine."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from segtopo.base.arrays import Floats, Ints

_MAX_ROUNDS = 200


class Means(NamedTuple):
    labels: Ints
    centres: Floats
    inertia: float


def k_means(
    vectors: Floats,
    k: int,
    runs: int = 30,
    seed: int = 0,
    weights: Floats | None = None,
    start: Floats | None = None,
) -> Means:
    """The best of several runs from K-means++ seeds, or one run from `start`."""
    seeding = {"n_init": runs} if start is None else {"n_init": 1, "init": start}
    # A small part may hold fewer than K different vectors. Its spare centres then weigh nothing.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        found = KMeans(k, tol=0, random_state=seed, **seeding).fit(vectors, sample_weight=weights)
    return Means(found.labels_, found.cluster_centers_, float(found.inertia_))


def divide_and_combine(vectors: Floats, k: int, parts: int | None = None, seed: int = 0) -> Means:
    """K-means on random parts, then on their centres, again until those settle."""
    count = len(vectors)
    parts = max(1, min(parts or max(4, count // 10_000), count // (2 * k)))
    split = np.array_split(np.random.default_rng(seed).permutation(count), parts)
    seen: list[Floats] = []
    centres = None
    while len(seen) < _MAX_ROUNDS:
        fits = [k_means(vectors[rows], k, 5, seed, start=centres) for rows in split]
        found = np.concatenate([each.centres for each in fits])
        sizes = np.concatenate([np.bincount(each.labels, minlength=k) for each in fits])
        centres = k_means(found, k, 30, seed, sizes.astype(float), centres).centres
        if any(np.allclose(centres, earlier) for earlier in seen):
            break
        seen.append(centres)
    # Small parts disagree near the borders between clusters, so all the rows have the last word.
    return k_means(vectors, k, start=centres)
