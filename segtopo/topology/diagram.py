"""Persistence diagrams whose bars know where they are."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from segtopo.arrays import Floats, Ints
from segtopo.cache import remembered
from segtopo.data.city import City
from segtopo.settings import DEFAULTS, METHOD_VERSION, Method, Settings
from segtopo.topology.records import BAR, NOWHERE, Bars
from segtopo.topology.terrain import Terrain

if TYPE_CHECKING:
    from segtopo.topology.filtration import Filtration


@dataclass(frozen=True, eq=False)
class Bar:
    """One feature: an enclave (`dim` 0) or a hole (`dim` 1). Units are given by id.

    An essential bar never dies: its `death` is the method's cap and it has no `death_unit`.
    """

    dim: int
    birth: float
    death: float
    essential: bool
    birth_unit: str
    death_unit: str | None
    diagram: "Diagram" = field(repr=False)
    number: int = field(repr=False)

    @property
    def persistence(self) -> float:
        return self.death - self.birth

    @property
    def core(self) -> tuple[str, ...]:
        """The units of the feature halfway from birth to death."""
        return tuple(self.diagram.city.geoids[self.diagram.core(self.number)])

    @property
    def reach(self) -> tuple[str, ...]:
        """The units of the feature just before death."""
        return tuple(self.diagram.city.geoids[self.diagram.reach(self.number)])


class Diagram:
    """One group's bars in one city: H0 then H1, longest first."""

    def __init__(self, terrain: Terrain, group: str, records: Bars) -> None:
        self.terrain, self.group, self.records = terrain, group, records
        self.city: City = terrain.city
        self.method: Method = terrain.method

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[Bar]:
        return (self[number] for number in range(len(self)))

    def __getitem__(self, number: int) -> Bar:
        record = self.records[number]
        born, dies = self._ids(np.array([record["birth_unit"], record["death_unit"]]))
        dim, birth, death, essential = record.item()[:4]
        return Bar(dim, birth, death, essential, born, dies, self, number)

    def __repr__(self) -> str:
        return (
            f"<Diagram {self.city.name}, {self.group}, {self.method.filtration}: {len(self)} bars>"
        )

    def points(self, dim: int) -> Floats:
        """The (birth, death) rows of one dimension, as GUDHI and persim take them."""
        records = self.records[self.records["dim"] == dim]
        return np.column_stack([records["birth"], records["death"]])

    @property
    def total_persistence(self) -> float:
        return float((self.records["death"] - self.records["birth"]).sum())

    @cached_property
    def filtration(self) -> "Filtration":
        return self.terrain.filtration(self.group)

    def core(self, number: int) -> Ints:
        """The places in `city` of the units in a bar's core."""
        return self._units(self.filtration.core_cells(self.records[number]), number)

    def reach(self, number: int) -> Ints:
        """The places in `city` of the units in a bar's reach."""
        return self._units(self.filtration.reach_cells(self.records[number]), number)

    def table(self, units: bool = False) -> pd.DataFrame:
        """A row for each bar. With `units`, the ids in its core and its reach, split by spaces."""
        plain = {name: self.records[name] for name in ("dim", "birth", "death", "essential")}
        ids = {name: self._ids(self.records[name]) for name in ("birth_unit", "death_unit")}
        table = pd.DataFrame({"city": self.city.name, "group": self.group, **plain, **ids})
        if units:
            table["core"] = [" ".join(bar.core) for bar in self]
            table["reach"] = [" ".join(bar.reach) for bar in self]
        return table

    def _units(self, cells: Ints, number: int) -> Ints:
        return self.terrain.kept[self.filtration.units_in(cells, self.records["dim"][number])]

    def _ids(self, units: Ints) -> np.ndarray:
        ids = self.city.geoids[self.terrain.kept[units]]
        ids[units == NOWHERE] = None
        return ids


def diagrams(city: City, settings: Settings = DEFAULTS) -> dict[str, Diagram]:
    """The diagram of each chosen group in one city."""
    groups = settings.groups_among(city.groups)
    terrain = Terrain(city, settings.method)
    # All groups are computed and cached together, so that choosing others costs nothing.
    key = ("diagrams", METHOD_VERSION, city.fingerprint, *settings.method)
    stored = remembered(key, lambda: _all_groups(terrain))
    sizes = np.frombuffer(stored, dtype="<i8", count=len(city.groups))
    records = np.split(np.frombuffer(stored, dtype=BAR, offset=sizes.nbytes), np.cumsum(sizes))
    return {group: Diagram(terrain, group, records[city.groups.index(group)]) for group in groups}


def _all_groups(terrain: Terrain) -> bytes:
    """The number of bars of each group, then the bars."""
    records = [
        terrain.filtration(group).bars() if len(terrain.kept) else np.empty(0, dtype=BAR)
        for group in terrain.city.groups
    ]
    sizes = np.array([len(bars) for bars in records], dtype="<i8")
    return b"".join(array.tobytes() for array in (sizes, *records))
