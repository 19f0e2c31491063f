"""One entry to every clustering algorithm."""

from collections.abc import Sequence
from typing import NamedTuple

from segtopo.arrays import Floats, Ints
from segtopo.atlas import Atlas
from segtopo.compare.medoids import Partition, check_k, k_medoids, partition
from segtopo.settings import Settings


class Fit(NamedTuple):
    partition: Partition
    objective: float  # summed distances to medoids, or summed squared distances to means
    means: Sequence[Sequence[Floats]] = ()  # Fréchet means, by cluster, then by group and dimension


def fit(atlas: Atlas, settings: Settings, places: Ints, distances: Floats, k: int) -> Fit:
    """Cluster the cities at `places`, which lie at these distances from each other."""
    if settings.algorithm == "k-medoids":
        found = k_medoids(distances, k)
        return Fit(found, found.distortion)
    check_k(k, distances)
    # Imported late: the default algorithm needs none of these.
    from segtopo.compare import embedding, means

    if settings.algorithm != "frechet":
        # These points lie exactly as the cities' vectors do, in far fewer dimensions.
        algorithm = means.k_means if settings.algorithm == "k-means" else means.divide_and_combine
        labels, _, inertia = algorithm(embedding.coordinates(distances), k)
        return Fit(partition(distances, labels), inertia)
    from segtopo.compare.frechet import diagram_k_means

    method, groups = settings.method, settings.groups_among(atlas.groups)
    layers = [atlas.diagrams(method, group, dim) for group in groups for dim in method.dims]
    labels, centres, objectives = diagram_k_means(
        [[layer[place] for layer in layers] for place in places], k
    )
    found = partition(distances, labels)
    return Fit(found, objectives[-1], [centres[label] for label in labels[found.medoids]])
