"""K-means++ on diagrams under 2-Wasserstein, with Fréchet means as centres (Kauba and Weighill).

A city is a list of diagrams, one for each group and dimension, and its costs add up.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segtopo.arrays import Floats, Ints
from segtopo.compare.matching import DIAGONAL, costs_to_each, optimal_matching
from segtopo.compare.means import MAX_ROUNDS, assigned, spread_seeds
from segtopo.compare.wasserstein import packed
from segtopo.compiled import compiled

Shape = Sequence[Floats]

_SETTLED = 1e-4


class DiagramMeans(NamedTuple):
    labels: Ints
    centres: list[Shape]
    objectives: list[float]  # the sum of squared distances to centres, after each round


@compiled
def _improved(mean: Floats, points: Floats, starts: Ints) -> tuple[Floats, float]:
    """One step of Turner and others' descent, and the cost of the mean that it started from.

    Each point moves to the average of its partners, the diagonal standing in for absent ones. A
    point that found no partner starts a new one. Neither can raise the cost.
    """
    count, cost = len(starts) - 1, 0.0
    sums, partners = np.zeros((len(mean) + len(points), 2)), np.zeros(len(mean) + len(points))
    for member in range(count):
        partner, own_cost = optimal_matching(points[starts[member] : starts[member + 1]], mean, 2.0)
        cost += own_cost
        for offset in range(len(partner)):
            point = starts[member] + offset
            target = len(mean) + point if partner[offset] == DIAGONAL else partner[offset]
            sums[target, 0] += points[point, 0]
            sums[target, 1] += points[point, 1]
            partners[target] += 1
    kept = np.flatnonzero(partners)
    middle = (sums[kept, 0] + sums[kept, 1]) / (2 * partners[kept])
    half = (sums[kept, 1] - sums[kept, 0]) / (2 * count)
    return np.column_stack((middle - half, middle + half)), cost


def frechet_mean(diagrams: Sequence[Floats], start: Floats | None = None) -> Floats:
    """A diagram at a local minimum of the summed squared distances to `diagrams`."""
    points, starts = packed(diagrams)
    mean, before = packed([diagrams[0] if start is None else start])[0], np.inf
    if len(diagrams) == 1:
        return points
    for _ in range(MAX_ROUNDS):
        mean, cost = _improved(mean, points, starts)
        if cost >= before * (1 - _SETTLED):
            break
        before = cost
    return mean


def diagram_k_means(cities: Sequence[Shape], k: int, runs: int = 3, seed: int = 0) -> DiagramMeans:
    layers, random = list(zip(*cities, strict=True)), np.random.default_rng(seed)
    everything = [packed(layer) for layer in layers]

    def squared_to(centre: Shape) -> Floats:
        return np.sum(
            [
                costs_to_each(own, *layer, 2.0)
                for own, layer in zip(centre, everything, strict=True)
            ],
            axis=0,
        )

    def city(number: int) -> Shape:
        return [points[starts[number] : starts[number + 1]] for points, starts in everything]

    def run() -> DiagramMeans:
        centres = [
            city(each)
            for each in spread_seeds(len(cities), k, lambda each: squared_to(city(each)), random)
        ]
        squared = np.column_stack([squared_to(centre) for centre in centres])
        labels, objectives = np.full(len(cities), -1), []
        for _ in range(MAX_ROUNDS):
            before, labels = labels, assigned(squared)
            moved = before != labels
            if not moved.any():
                break
            for cluster in {*before[moved], *labels[moved]} - {-1}:
                members = np.flatnonzero(labels == cluster)
                centres[cluster] = [
                    frechet_mean([layer[each] for each in members], start)
                    for layer, start in zip(layers, centres[cluster], strict=True)
                ]
                squared[:, cluster] = squared_to(centres[cluster])
            objectives.append(float(squared[np.arange(len(cities)), labels].sum()))
        return DiagramMeans(labels, centres, objectives)

    return min((run() for _ in range(runs)), key=lambda fit: fit.objectives[-1])
