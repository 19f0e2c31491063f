"""Every dataset and atlas that the app can show."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from segtopo.atlas import Atlas
from segtopo.data import samples
from segtopo.data.files import Provenance, parquet_file
from segtopo.errors import NeedsUnitsError
from segtopo.paths import DATA_FILES_VARIABLE
from segtopo.settings import ATLAS_YEARS

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

STARTER = "cities"
NEW_YORK = "new-york"
_SHOWCASES = ("Chicago, IL", "New York (adults), NY")


@dataclass(frozen=True)
class Source:
    """Sources with one `family` are the same cities in different years."""

    family: str
    label: str  # the family's name in a picker
    provenance: Provenance
    has_units: bool
    names: tuple[str, ...]
    load: Callable[[], "Dataset | Atlas"] = field(compare=False)
    rebuild: str = ""  # the command that makes a bundled file

    @property
    def year(self) -> int | None:
        return self.provenance.year

    def dataset(self) -> "Dataset":
        data = self.load()
        if isinstance(data, Atlas):
            raise NeedsUnitsError(f"this needs the tracts, which “{self.provenance.title}” lacks")
        return data


def sources() -> list[Source]:
    """The files that the app was started with, then what is bundled. The first is the default."""
    found: list[Source] = []
    for name in filter(None, os.environ.get(DATA_FILES_VARIABLE, "").split(os.pathsep)):
        source = from_file(Path(name), "file")
        if any((source.family, source.year) == (each.family, each.year) for each in found):
            number = len(found) + 1
            label = f"{source.label} ({number}: {Path(name).name})"
            source = replace(source, family=f"{source.family}-{number}", label=label)
        found.append(source)
    return [*found, *bundled()]


def home_of(city: str, chosen: Source, everything: list[Source]) -> Source | None:
    """Where to find a city: in the chosen year if possible, with its units if possible."""
    holding = [each for each in (chosen, *everything) if city in each.names]
    return min(
        holding, key=lambda each: (each.year != chosen.year, not each.has_units), default=None
    )


def showcase(chosen: Source, everything: list[Source]) -> str:
    """A city with a map to open on: the chosen data's own if it has one, else New York."""
    mapped = (
        chosen if chosen.has_units else next(each for each in everything if each.family == NEW_YORK)
    )
    return next((name for name in _SHOWCASES if name in mapped.names), mapped.names[0])


@lru_cache(maxsize=1)
def bundled() -> list[Source]:
    atlases = [
        replace(
            from_file(samples.starter_path(year), ""),
            family=STARTER,
            label="112 U.S. cities (estimated)",
            load=partial(samples.starter_atlas, year),
            rebuild=f"segtopo build cities-{year}.parquet "
            f"--out segtopo/data/bundled/atlas-{year}.parquet",
        )
        for year in ATLAS_YEARS
    ]
    new_york = replace(
        from_file(samples.NEW_YORK, ""),
        family=NEW_YORK,
        label="New York boroughs (adults only)",
        load=samples.new_york,
        rebuild=samples.REBUILD_SAMPLES,
    )
    return [*atlases, new_york]


def from_file(path: Path, kind: str) -> Source:
    return _described(path, kind, path.stat().st_mtime_ns if path.exists() else 0)


@lru_cache(maxsize=256)
def _described(path: Path, kind: str, modified: int) -> Source:
    """What a picker needs to know, without reading any shape."""
    with parquet_file(path) as file:
        provenance = Provenance.from_attrs(file.attrs, path.stem)
        columns = [
            name for name in file.parquet.schema_arrow.names if name.strip().lower() == "city"
        ]
        cities = file.parquet.read(columns[:1]).column(0).drop_null().unique() if columns else []
        has_units = not file.is_atlas
    title = provenance.title.removesuffix(f", {provenance.year}")
    family = "-".join([kind, *re.findall(r"\w+", title.lower().replace(".", ""))])
    names = tuple(sorted({str(city).strip() for city in cities}))
    load = partial(_read, path, modified)
    return Source(family, f"{title} (your {kind})", provenance, has_units, names, load)


@lru_cache(maxsize=6)
def _read(path: Path, modified: int) -> "Dataset | Atlas":
    return samples.read_data(path)
