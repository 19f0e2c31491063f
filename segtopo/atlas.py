"""An atlas: the bars and city-level figures of many cities, and nothing about any one unit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from segtopo.arrays import Floats, Ints
from segtopo.data.files import Provenance
from segtopo.errors import NeedsUnitsError, resolve_name
from segtopo.memo import Memo
from segtopo.settings import Method

# `city`, `method` and `group` are places in the atlas's cities, methods and groups.
ATLAS_BAR = np.dtype(
    [
        ("city", "<i4"),
        ("method", "<i2"),
        ("group", "<i2"),
        ("dim", "i1"),
        ("birth", "<f8"),
        ("death", "<f8"),
        ("essential", "?"),
    ]
)


@dataclass(frozen=True, eq=False, repr=False)
class Atlas:
    """Make one with `build_atlas`, `read_atlas` or `starter_atlas`."""

    provenance: Provenance
    methods: tuple[Method, ...]
    cities: pd.DataFrame  # by city, in order of name: lon, lat, units, total
    counts: pd.DataFrame  # by city: a column for each group
    indices: pd.DataFrame  # city, index, group, other_group, value, low, high, random
    records: np.ndarray  # of ATLAS_BAR, in order of city
    ratios: Floats  # shuffle ratios by [city, method, group], or NaN if they were not built
    rings: Ints  # by [city, ring], the place of the largest group
    derived: Memo = field(default_factory=lambda: Memo(96), init=False)

    def __repr__(self) -> str:
        return f"<Atlas {self.provenance.title}: {len(self.cities)} cities>"

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cities.index)

    @cached_property
    def groups(self) -> tuple[str, ...]:
        return tuple(self.counts.columns)

    @property
    def population(self) -> pd.Series:
        return self.cities["total"]

    def places(self, names: Iterable[str] | None = None) -> Ints:
        """Where the named cities, or all of them, stand in the atlas: ascending, each once."""
        if names is None:
            return np.arange(len(self.names))
        place = {name: number for number, name in enumerate(self.names)}
        found = [
            place[name if name in place else resolve_name(name, place, "city")] for name in names
        ]
        return np.unique(np.array(found, dtype=np.int64))

    def require(self, method: Method) -> None:
        if method not in self.methods:
            majority = f" from {method.majority}%" if method.filtration == "level-set" else ""
            raise NeedsUnitsError(
                f"the {method.filtration} filtration{majority} under the {method.preset} preset "
                f"needs the tracts: the atlas “{self.provenance.title}” does not hold it"
            )

    def _records(self, method: Method, group: str) -> np.ndarray:
        self.require(method)
        wanted = self.methods.index(method), self.groups.index(group)
        records = self.records
        return records[(records["method"] == wanted[0]) & (records["group"] == wanted[1])]

    def points(self, method: Method, group: str, dim: int) -> tuple[Floats, Ints]:
        """Every city's (birth, death) rows, and for each row its city's place."""

        def select() -> tuple[Floats, Ints]:
            records = self._records(method, group)
            records = records[records["dim"] == dim]
            return np.column_stack([records["birth"], records["death"]]), records["city"]

        return self.derived.get(("points", method, group, dim), select)

    def diagrams(self, method: Method, group: str, dim: int) -> list[Floats]:
        """Each city's (birth, death) rows."""
        points, owner = self.points(method, group, dim)
        return np.split(points, np.searchsorted(owner, np.arange(1, len(self.names))))

    def bars(self, city: str, method: Method, group: str) -> pd.DataFrame:
        """One diagram, with the columns `dim`, `birth`, `death` and `essential`."""
        records = self._records(method, resolve_name(group, self.groups, "group"))
        records = records[records["city"] == self.places([city])[0]]
        return pd.DataFrame(
            {name: records[name] for name in ("dim", "birth", "death", "essential")}
        )

    def total_persistence(self, method: Method, groups: Sequence[str]) -> pd.Series:
        """For each city, the summed length of these groups' bars."""
        total = np.zeros(len(self.names))
        for group in groups:
            for dim in method.dims:
                points, owner = self.points(method, group, dim)
                total += np.bincount(owner, points[:, 1] - points[:, 0], len(total))
        return pd.Series(total, index=self.cities.index, name="total_persistence")

    def index(self, name: str, group: str = "", other_group: str = "") -> pd.Series:
        """One classical index for every city."""
        wide = self.derived.get(
            "indices",
            lambda: self.indices.pivot(
                index="city", columns=["index", "group", "other_group"], values="value"
            ).reindex(self.cities.index),
        )
        return wide[name, group, other_group].rename(name)

    def extended(self, other: "Atlas", method: Method, groups: Sequence[str]) -> "Atlas":
        """These cities and then those of `other`, numbered in place of their names, for distances."""
        records, indices = [], []
        for first, atlas in ((0, self), (len(self.names), other)):
            numbers = (atlas.cities.index.get_indexer(atlas.indices["city"]) + first).astype(str)
            indices.append(atlas.indices.assign(city=numbers))
            for group in groups:
                records.append(own := atlas._records(method, group))
                own["city"], own["method"], own["group"] = (
                    own["city"] + first,
                    0,
                    self.groups.index(group),
                )
        cities, counts = (
            pd.concat(tables, ignore_index=True).rename(index=str).rename_axis("city")
            for tables in ((self.cities, other.cities), (self.counts, other.counts))
        )
        bars = np.concatenate(records)
        bars = bars[np.argsort(bars["city"], kind="stable")]
        return replace(
            self,
            methods=(method,),
            cities=cities,
            counts=counts,
            indices=pd.concat(indices),
            records=bars,
        )

    def save(self, path: str | Path) -> None:
        from segtopo.atlas_file import write_atlas

        write_atlas(self, path)
