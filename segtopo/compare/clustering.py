"""Cities grouped by the shape of their segregation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from segtopo.arrays import Floats, Ints
from segtopo.atlas import Atlas
from segtopo.build import atlas_for
from segtopo.compare.medoids import Partition, distinct, k_medoids, silhouettes
from segtopo.compare.profile import Profile, city_figures
from segtopo.compare.stability import REFITS, refit
from segtopo.compare.vectors import image_distances, scaled_images
from segtopo.errors import SegtopoError
from segtopo.memo import Memo
from segtopo.progress import Progress, tracked
from segtopo.settings import DEFAULT_K, DEFAULTS, Settings

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

NO_BARS = "no majority tract"
MAX_CITIES = 10_000


class Stability(NamedTuple):
    mean_ari: float  # between the clustering and its refits
    firmness: pd.Series  # by city: the share of refits that left it in its cluster


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """Clusters are numbered from 1 by falling size, then by their medoid's name."""

    atlas: Atlas
    settings: Settings
    places: Ints  # of the clustered cities, in the atlas
    without_bars: tuple[str, ...]  # chosen cities that have no shape to compare
    matrix: Floats
    partition: Partition
    derived: Memo

    def __repr__(self) -> str:
        return f"<Clustering of {len(self.places)} cities: {', '.join(self.medoids)}>"

    @property
    def k(self) -> int:
        return len(self.partition.medoids)

    @property
    def groups(self) -> tuple[str, ...]:
        return self.settings.groups_among(self.atlas.groups)

    @cached_property
    def labels(self) -> pd.Series:
        """Each clustered city's cluster."""
        cities = self.atlas.cities.index[self.places]
        return pd.Series(self.partition.labels + 1, index=cities, name="cluster")

    @property
    def medoids(self) -> list[str]:
        """The most central city of cluster 1, 2 and so on."""
        return list(self.labels.index[self.partition.medoids])

    @property
    def distortion(self) -> float:
        """The sum of the distances from each city to its medoid."""
        return self.partition.distortion

    @property
    def distances(self) -> pd.DataFrame:
        return pd.DataFrame(self.matrix, self.labels.index, self.labels.index)

    def members(self, cluster: int) -> list[str]:
        """The cluster's cities, from the medoid outward."""
        inside = np.flatnonzero(self.partition.labels == cluster - 1)
        away = self.matrix[self.partition.medoids[cluster - 1], inside]
        return list(self.labels.index[inside[np.argsort(away, kind="stable")]])

    @cached_property
    def profile(self) -> Profile:
        figures = self.atlas.derived.get("figures", lambda: city_figures(self.atlas))
        return Profile.of(figures, self.labels)

    @cached_property
    def silhouettes(self) -> pd.Series:
        scores = silhouettes(self.matrix, self.partition.labels)
        return pd.Series(scores, index=self.labels.index, name="silhouette")

    def medoid_images(self) -> Floats:
        """The medoids' vectors, indexed [cluster, group, dim, birth, persistence]."""
        places, back = np.unique(self.places[self.partition.medoids], return_inverse=True)
        return scaled_images(self.atlas, self.settings, places)[back]

    def elbow(self, largest_k: int = 10, progress: Progress | None = None) -> pd.DataFrame:
        """The distortion and the mean silhouette for each K."""

        def compute() -> pd.DataFrame:
            ks = range(1, min(largest_k, len(distinct(self.matrix))) + 1)
            fits = [self._fit(np.arange(len(self.places)), k) for k in tracked(ks, progress)]
            scores = [silhouettes(self.matrix, fit.labels).mean() for fit in fits[1:]]
            columns = {
                "distortion": [fit.distortion for fit in fits],
                "silhouette": [np.nan, *scores],
            }
            return pd.DataFrame(columns, index=pd.Index(ks, name="k"))

        return self.derived.get(("elbow", largest_k), compute)

    def stability(
        self, refits: int = REFITS, seed: int = 0, progress: Progress | None = None
    ) -> Stability:
        """Agreement with clusterings of random subsets of 80% of the cities."""

        def compute() -> Stability:
            mean_ari, firmness = refit(
                self.partition.labels,
                lambda kept: self._fit(kept, self.k).labels,
                refits,
                seed,
                progress,
            )
            return Stability(
                mean_ari, pd.Series(firmness, index=self.labels.index, name="firmness")
            )

        return self.derived.get(("stability", refits, seed), compute)

    def _fit(self, kept: Ints, k: int) -> Partition:
        matrix = self.matrix[np.ix_(kept, kept)]
        return k_medoids(matrix, min(k, len(distinct(matrix))))

    def described(self) -> dict[str, object]:
        """The data and settings that made this clustering."""
        return {"data": self.atlas.provenance.title, **self.settings.described(), "k": self.k}

    def table(self) -> pd.DataFrame:
        """A row for each chosen city, as `segtopo cluster` prints them."""
        medoid = self.partition.medoids[self.partition.labels]
        columns = {
            "cluster": self.labels.astype("Int64"),
            "medoid": self.labels.index[medoid],
            "distance_to_medoid": self.matrix[np.arange(len(medoid)), medoid],
            "silhouette": self.silhouettes,
        }
        cities = pd.Index(sorted([*self.labels.index, *self.without_bars]), name="city")
        table = pd.DataFrame(columns).reindex(cities)
        table["population"] = self.atlas.cities["total"]
        table["note"] = np.where(table["cluster"].isna(), NO_BARS, "")
        return table.reset_index()


def cluster(
    data: "Dataset | Atlas",
    settings: Settings = DEFAULTS,
    k: int = DEFAULT_K,
    cities: Iterable[str] | None = None,
    progress: Progress | None = None,
) -> Clustering:
    """Group the named cities, or all of them, into `k` clusters of similar shape."""
    names = None if cities is None else tuple(cities)
    if names == ():
        raise SegtopoError("no city matches the choice; widen it")
    if (count := len(names if names is not None else data.names)) > MAX_CITIES:
        raise SegtopoError(f"{count:,} cities were chosen; at most {MAX_CITIES:,} can be clustered")
    atlas = atlas_for(data, settings, names, progress)
    groups = settings.groups_among(atlas.groups)
    settings, chosen = replace(settings, groups=groups), atlas.places(names)
    key = ("clustering", settings, k, chosen.tobytes())
    return atlas.derived.get(key, lambda: _cluster(atlas, settings, groups, k, chosen))


def _cluster(
    atlas: Atlas, settings: Settings, groups: Sequence[str], k: int, chosen: Ints
) -> Clustering:
    has_bars = atlas.total_persistence(settings.method, groups).to_numpy()[chosen] > 0
    places = chosen[has_bars]
    if not len(places):
        raise SegtopoError(f"there is nothing to cluster: each chosen city has {NO_BARS}")
    matrix = image_distances(atlas, settings)[np.ix_(places, places)]
    without_bars = tuple(atlas.cities.index[chosen[~has_bars]])
    return Clustering(atlas, settings, places, without_bars, matrix, k_medoids(matrix, k), Memo(4))
