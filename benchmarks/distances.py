"""Distances and K-means on the diagrams of the 112 cities (graph, paper, Black).

python -m benchmarks.distances
"""

from benchmarks.timing import best_of, report, seconds

# isort: split
import itertools
import math

import gudhi
import numpy as np
from gudhi import hera
from gudhi.wasserstein.barycenter import lagrangian_barycenter

import segtopo
from segtopo.compare.frechet import diagram_k_means, spread_seeds

K = 5


def plain_k_means(diagrams):
    """From the same seeds as ours, until no city moves. Returns the objective."""

    def squared_to(centre):
        return np.array(
            [
                hera.wasserstein_distance(centre, each, order=2, internal_p=2) ** 2
                for each in diagrams
            ]
        )

    seeds = spread_seeds(
        len(diagrams), K, lambda each: squared_to(diagrams[each]), np.random.default_rng(0)
    )
    centres, labels = [diagrams[each] for each in seeds], None
    for _ in range(30):
        squared = np.column_stack([squared_to(centre) for centre in centres])
        if np.array_equal(labels, squared.argmin(axis=1)):
            break
        labels = squared.argmin(axis=1)
        centres = [
            lagrangian_barycenter(
                [diagrams[each] for each in np.flatnonzero(labels == k)], init=centres[k]
            )
            for k in range(K)
        ]
    print(f"  Objective of the plain loop: {squared.min(axis=1).sum():.3f}")


if __name__ == "__main__":
    diagrams = segtopo.starter_atlas().diagrams(
        segtopo.Settings("graph", "paper").method, "black", 0
    )
    pairs = list(itertools.combinations(diagrams, 2))
    theirs = best_of(
        2, lambda: [hera.wasserstein_distance(*pair, order=1, internal_p=1) for pair in pairs]
    )
    report(
        "1-Wasserstein matrix, hera",
        best_of(4, lambda: segtopo.wasserstein_matrix(diagrams)),
        theirs,
        "10×",
    )
    theirs = seconds(lambda: [gudhi.bottleneck_distance(*pair) for pair in pairs])
    report(
        "Bottleneck matrix, GUDHI",
        best_of(4, lambda: segtopo.wasserstein_matrix(diagrams, math.inf)),
        theirs,
        "2×",
    )
    cities = [[each] for each in diagrams]
    print(f"  Objective of ours: {diagram_k_means(cities, K, runs=1).objectives[-1]:.3f}")
    report(
        "K-means on diagrams, one run",
        best_of(3, lambda: diagram_k_means(cities, K, runs=1)),
        seconds(lambda: plain_k_means(diagrams)),
        "5×",
    )
