"""How far apart cities are, under each way of comparing them."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from segtopo.arrays import Bools, Floats
from segtopo.atlas import Atlas
from segtopo.build import atlas_for
from segtopo.compare.profile import partner_of
from segtopo.compare.vectors import distances_from_products, vector_distances
from segtopo.errors import SegtopoError
from segtopo.progress import Progress
from segtopo.settings import BASELINES, DEFAULTS, Settings

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

MAX_CITIES = 10_000


def distance_matrix(atlas: Atlas, settings: Settings, progress: Progress | None = None) -> Floats:
    if len(atlas.names) > MAX_CITIES:
        raise SegtopoError(
            f"it has {len(atlas.names):,} cities, and at most {MAX_CITIES:,} can be compared"
        )
    groups = settings.groups_among(atlas.groups)
    if settings.measure in BASELINES:
        figures = (
            _classical(atlas, groups) if settings.measure == "indices" else _shares(atlas, groups)
        )
        return distances_from_products(figures @ figures.T)
    if settings.measure in ("images", "landscapes"):
        return vector_distances(atlas, settings)
    return _diagram_distances(atlas, settings, groups, progress)


def has_shape(atlas: Atlas, settings: Settings) -> Bools:
    """Whether each city has anything to be compared by."""
    if settings.measure in BASELINES:
        return atlas.population.to_numpy() > 0
    return (
        atlas.total_persistence(settings.method, settings.groups_among(atlas.groups)).to_numpy() > 0
    )


def _diagram_distances(
    atlas: Atlas, settings: Settings, groups: Sequence[str], progress: Progress | None
) -> Floats:
    # Imported late: it loads Numba.
    from segtopo.compare.wasserstein import combined, cost_matrix

    method, p, layers = (
        settings.method,
        settings.exponent,
        list(itertools.product(groups, settings.method.dims)),
    )

    def costs(layer: int) -> Floats:
        def advance(done: int, cities: int) -> None:
            if progress:
                progress(layer * cities + done, len(layers) * cities)

        key = ("costs", method, *layers[layer], p)
        return atlas.derived.get(
            key, lambda: cost_matrix(atlas.diagrams(method, *layers[layer]), p, advance)
        )

    return combined(np.array([costs(layer) for layer in range(len(layers))]), p)


def _shares(atlas: Atlas, groups: Sequence[str]) -> Floats:
    return (100 * atlas.counts[list(groups)].div(atlas.population, axis=0)).fillna(0).to_numpy()


def _classical(atlas: Atlas, groups: Sequence[str]) -> Floats:
    """Z-scores of each group's isolation and each pair's dissimilarity. Undefined ones count as average."""
    pairs = list(itertools.combinations(groups, 2)) or [
        (groups[0], partner_of(groups[0], atlas.groups))
    ]
    columns = [atlas.index("isolation", group) for group in groups]
    figures = pd.concat(
        [*columns, *(atlas.index("dissimilarity", *pair) for pair in pairs)], axis=1
    )
    return (
        ((figures - figures.mean()) / figures.std(ddof=0).where(figures.max() > figures.min()))
        .fillna(0)
        .to_numpy()
    )


def city_distances(
    data: "Dataset | Atlas", settings: Settings = DEFAULTS, progress: Progress | None = None
) -> pd.DataFrame:
    """The distance between every two cities."""
    atlas = atlas_for(data, settings, progress=progress)
    return pd.DataFrame(
        distance_matrix(atlas, settings, progress), atlas.cities.index, atlas.cities.index
    )


def nearest_cities(
    data: "Dataset | Atlas", city: str, settings: Settings = DEFAULTS, count: int = 5
) -> pd.Series:
    """The cities most like `city`, with their distances. Cities with no bars are like none."""
    atlas = atlas_for(data, settings)
    place, shaped = atlas.places([city])[0], has_shape(atlas, settings)
    others = shaped & (atlas.places() != place) & shaped[place]
    return city_distances(atlas, settings).iloc[place][others].nsmallest(count).rename("distance")
