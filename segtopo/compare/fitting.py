"""One entry to every clustering algorithm."""

from collections.abc import Sequence
from typing import NamedTuple

from segtopo.atlas.model import Atlas
from segtopo.base.arrays import Floats, Ints
from segtopo.base.cache import disk_cached_arrays, fingerprint
from segtopo.compare.medoids import Partition, check_k, k_medoids, partition, silhouettes
from segtopo.topology.settings import Settings

# Raise this with any change that moves a clustering: it retires cached ones.
_VERSION = 1


class Fit(NamedTuple):
    partition: Partition
    objective: float  # summed distances to medoids, or summed squared distances to means
    means: Sequence[Sequence[Floats]] = ()  # Fréchet means, by cluster, then by group and dimension


def fit(atlas: Atlas, settings: Settings, positions: Ints, distances: Floats, k: int) -> Fit:
    """Cluster the cities at `positions`, which lie at these distances from each other."""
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

    labels, centres, objectives = diagram_k_means(_diagrams(atlas, settings, positions), k)
    found = partition(distances, labels)
    return Fit(found, objectives[-1], [centres[label] for label in labels[found.medoids]])


def fit_key(
    atlas: Atlas, settings: Settings, positions: Ints, distances: Floats, k: int
) -> tuple[object, ...]:
    """All that `fit` depends on."""
    cities = _diagrams(atlas, settings, positions) if settings.algorithm == "frechet" else []
    inputs = fingerprint(distances, *(points for city in cities for points in city))
    return _VERSION, settings.algorithm, k, inputs


def cached_fit(
    atlas: Atlas, settings: Settings, positions: Ints, distances: Floats, k: int
) -> tuple[Fit, Floats]:
    """`fit` and each city's silhouette, from disk if possible, which spares loading scikit-learn."""

    def arrays() -> list[object]:
        found, objective, means = fit(atlas, settings, positions, distances, k)
        layers = [points for mean in means for points in mean]
        return [*found, objective, silhouettes(distances, found.labels), *layers]

    key = ("clustering", *fit_key(atlas, settings, positions, distances, k))
    labels, medoids, distortion, objective, scores, *layers = disk_cached_arrays(key, arrays)
    each = len(layers) // k
    means = [layers[each * number : each * (number + 1)] for number in range(k if layers else 0)]
    return Fit(Partition(labels, medoids, float(distortion)), float(objective), means), scores


def _diagrams(atlas: Atlas, settings: Settings, positions: Ints) -> list[list[Floats]]:
    """For each city, a diagram for each group and dimension."""
    method, groups = settings.method, settings.groups_among(atlas.groups)
    layers = [atlas.diagrams(method, group, dim) for group in groups for dim in method.dims]
    return [[layer[position] for layer in layers] for position in positions]
