"""What a clustering is made of: how far it repeats who lives where, an earlier census, and itself."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from segtopo.atlas.build import atlas_for
from segtopo.atlas.model import Atlas, check_one_method
from segtopo.base.errors import SegtopoError
from segtopo.base.progress import Progress
from segtopo.compare.clustering import Clustering, Stability, cluster
from segtopo.compare.methods import compare_clusterings
from segtopo.topology.settings import Settings

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


class Agreement(NamedTuple):
    ari: float | None
    cities: int = 0  # that it rests on
    why_not: str = ""


class Makeup(NamedTuple):
    shares: Agreement
    earlier: Agreement
    earlier_year: int | None
    refits: Stability


def makeup(
    clustering: Clustering,
    earlier: "Dataset | Atlas | None" = None,
    progress: Progress | None = None,
) -> Makeup:
    """Each comparison uses the same cities, groups and K."""
    settings = clustering.settings
    algorithm = "k-medoids" if settings.algorithm == "frechet" else settings.algorithm
    by_shares = replace(settings, measure="shares", algorithm=algorithm)
    return Makeup(
        _agreement(clustering, clustering.atlas, by_shares, progress),
        Agreement(None, why_not="this data has no earlier year")
        if earlier is None
        else _agreement(clustering, earlier, settings, progress),
        None if earlier is None else earlier.provenance.year,
        clustering.stability(progress=progress),
    )


def _agreement(
    clustering: Clustering, data: "Dataset | Atlas", settings: Settings, progress: Progress | None
) -> Agreement:
    try:
        check_one_method(settings, clustering.atlas, data)
        atlas = atlas_for(data, settings, progress=progress)
        cities = clustering.labels.index.intersection(atlas.cities.index)
        found = compare_clusterings(
            clustering, cluster(atlas, settings, clustering.k, cities, progress)
        )
    except SegtopoError as error:
        return Agreement(None, why_not=str(error))
    return Agreement(found.ari, len(found.table))
