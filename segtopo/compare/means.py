"""K-means on vectors: Lloyd's algorithm, and the divide-and-combine form of it.

scikit-learn would do, but `kmedoids` imports it whenever it is installed, which would add a second
to the app's first screen. The tests hold these to its results.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from scipy.sparse import csr_array

from segtopo.arrays import Floats, Ints

MAX_ROUNDS = 200


class Means(NamedTuple):
    labels: Ints
    centres: Floats
    inertia: float


def spread_seeds(
    count: int, k: int, squared_to: Callable[[int], Floats], random: np.random.Generator
) -> list[int]:
    """K-means++: each seed is drawn in proportion to its squared distance from those before it."""
    seeds, nearest = [int(random.integers(count))], np.full(count, np.inf)
    while len(seeds) < k:
        nearest = np.minimum(nearest, squared_to(seeds[-1]))
        seeds.append(
            int(random.choice(count, p=nearest / nearest.sum() if nearest.any() else None))
        )
    return seeds


def assigned(squared: Floats) -> Ints:
    """Each item's nearest centre. A centre left with nobody takes the worst-served item."""
    labels = squared.argmin(axis=1)
    sizes = np.bincount(labels, minlength=squared.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        item = np.where(
            sizes[labels] > 1, squared[np.arange(len(labels)), labels], -np.inf
        ).argmax()
        sizes[labels[item]] -= 1
        labels[item] = empty
    return labels


def lloyd(vectors: Floats, centres: Floats, weights: Floats | None = None) -> Means:
    count = len(vectors)
    labels: Ints = np.empty(0, dtype=np.int64)
    weights = np.ones(count) if weights is None else weights
    lengths = np.einsum("ij,ij->i", vectors, vectors)
    for _ in range(MAX_ROUNDS):
        before, labels = (
            labels,
            assigned(lengths[:, None] - 2 * (vectors @ centres.T) + (centres**2).sum(axis=1)),
        )
        if np.array_equal(before, labels):
            break
        members = csr_array((weights, (labels, np.arange(count))), shape=(len(centres), count))
        centres = members @ vectors / np.bincount(labels, weights)[:, None]
    inertia = weights @ lengths - np.bincount(labels, weights) @ (centres**2).sum(axis=1)
    return Means(labels, centres, max(float(inertia), 0.0))


def k_means(
    vectors: Floats, k: int, runs: int = 30, seed: int = 0, weights: Floats | None = None
) -> Means:
    """The best of several runs from K-means++ seeds."""
    random, lengths = np.random.default_rng(seed), np.einsum("ij,ij->i", vectors, vectors)

    def squared_to(item: int) -> Floats:
        return (lengths - 2 * (vectors @ vectors[item]) + lengths[item]).clip(min=0)

    fits = (
        lloyd(vectors, vectors[spread_seeds(len(vectors), k, squared_to, random)], weights)
        for _ in range(runs)
    )
    return min(fits, key=lambda fit: fit.inertia)


def divide_and_combine(vectors: Floats, k: int, parts: int | None = None, seed: int = 0) -> Means:
    """K-means on random parts in parallel, then on their centres, again until those settle."""
    count = len(vectors)
    parts = max(1, min(parts or max(4, count // 10_000), count // (2 * k)))
    split = np.array_split(np.random.default_rng(seed).permutation(count), parts)

    def fit(rows: Ints, start: Floats | None) -> Means:
        return k_means(vectors[rows], k, 5, seed) if start is None else lloyd(vectors[rows], start)

    seen: list[Floats] = []
    with Parallel(-1 if count > 5_000 else 1, prefer="threads") as parallel:
        while len(seen) < MAX_ROUNDS:
            fits = parallel(delayed(fit)(rows, seen[-1] if seen else None) for rows in split)
            found = np.concatenate([each.centres for each in fits])
            sizes = np.concatenate([np.bincount(each.labels) for each in fits]).astype(float)
            centres = (
                lloyd(found, seen[-1], sizes) if seen else k_means(found, k, 30, seed, sizes)
            ).centres
            if any(np.allclose(centres, earlier) for earlier in seen):
                break
            seen.append(centres)
    # Small parts disagree near the borders between clusters, so all the rows have the last word.
    return lloyd(vectors, centres)
