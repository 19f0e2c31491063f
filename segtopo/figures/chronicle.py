"""One city's history, and what is drawn from it, each worked out at most once."""

from collections.abc import Sequence

import geopandas as gpd
import pandas as pd

from segtopo.compare.histories import described
from segtopo.data.dataset import Dataset
from segtopo.figures.history_scene import history_scene
from segtopo.figures.scene import Scene
from segtopo.figures.study import plan_of
from segtopo.places.history import History
from segtopo.places.zones import Zones
from segtopo.topology.methods import Method


def zones_in(datasets: Sequence[Dataset], city: str, method: Method) -> Zones:
    """Kept with the last dataset."""
    key = ("zones", city, method, tuple(datasets[:-1]))
    return datasets[-1].derived.get(key, lambda: Zones([data[city] for data in datasets], method))


class Chronicle:
    def __init__(
        self, datasets: Sequence[Dataset], city: str, group: str, method: Method, level: int
    ) -> None:
        self.history = History(zones_in(datasets, city, method), group, level)
        self.rows = self.history.rows()
        self.scene: Scene = history_scene(self.history, plan_of(datasets[-1], city))

    @classmethod
    def of(
        cls, datasets: Sequence[Dataset], city: str, group: str, method: Method, level: int
    ) -> "Chronicle":
        key = ("chronicle", city, group, method, level, tuple(datasets[:-1]))
        return datasets[-1].derived.get(key, lambda: cls(datasets, city, group, method, level))

    def table(self) -> pd.DataFrame:
        table = described(pd.DataFrame(self.rows), self.history.zones.cities[-1].provenance.counted)
        return table[table["area"] > 0]

    def areas(self) -> gpd.GeoDataFrame:
        table = self.table()
        return gpd.GeoDataFrame(table, geometry=self.history.shapes()[table.index], crs=4326)

    def zones(self) -> gpd.GeoDataFrame:
        return gpd.GeoDataFrame(self.history.zones.table(), crs=4326)
