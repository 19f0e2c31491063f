"""The shape of racial segregation in cities, measured with persistent homology.

Names are imported on first use, so `import segtopo` and `segtopo --help` stay instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from segtopo.atlas import Atlas as Atlas
    from segtopo.atlas_file import read_atlas as read_atlas
    from segtopo.build import build_atlas as build_atlas
    from segtopo.compare.clustering import Clustering as Clustering
    from segtopo.compare.clustering import cluster as cluster
    from segtopo.compare.distances import city_distances as city_distances
    from segtopo.compare.distances import nearest_cities as nearest_cities
    from segtopo.compare.images import persistence_image as persistence_image
    from segtopo.compare.placement import place_among as place_among
    from segtopo.data.census.fetch import fetch as fetch
    from segtopo.data.city import City as City
    from segtopo.data.dataset import Dataset as Dataset
    from segtopo.data.dataset import read_dataset as read_dataset
    from segtopo.data.importing.assemble import import_files as import_files
    from segtopo.data.importing.columns import Columns as Columns
    from segtopo.data.samples import new_york as new_york
    from segtopo.data.samples import starter_atlas as starter_atlas
    from segtopo.errors import NeedsUnitsError as NeedsUnitsError
    from segtopo.errors import SegtopoError as SegtopoError
    from segtopo.indices.table import city_indices as city_indices
    from segtopo.settings import Settings as Settings
    from segtopo.topology.chance import ShuffleTest as ShuffleTest
    from segtopo.topology.chance import noise_test as noise_test
    from segtopo.topology.chance import shuffle_test as shuffle_test
    from segtopo.topology.diagram import Bar as Bar
    from segtopo.topology.diagram import Diagram as Diagram
    from segtopo.topology.diagram import diagrams as diagrams

_EXPORTS = {
    "atlas": ["Atlas"],
    "atlas_file": ["read_atlas"],
    "build": ["build_atlas"],
    "compare.clustering": ["Clustering", "cluster"],
    "compare.images": ["persistence_image"],
    "compare.distances": ["city_distances", "nearest_cities"],
    "compare.placement": ["place_among"],
    "data.census.fetch": ["fetch"],
    "data.importing.assemble": ["import_files"],
    "data.importing.columns": ["Columns"],
    "data.city": ["City"],
    "data.dataset": ["Dataset", "read_dataset"],
    "data.samples": ["new_york", "starter_atlas"],
    "errors": ["NeedsUnitsError", "SegtopoError"],
    "indices.table": ["city_indices"],
    "settings": ["Settings"],
    "topology.chance": ["ShuffleTest", "noise_test", "shuffle_test"],
    "topology.diagram": ["Bar", "Diagram", "diagrams"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:
    __all__ = __dir__()

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'segtopo' has no attribute {name!r}")
        return getattr(import_module(f"segtopo.{_HOMES[name]}"), name)
