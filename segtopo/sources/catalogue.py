"""Every dataset and atlas that the app can show."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from segtopo.atlas.model import Atlas
from segtopo.base.errors import NeedsUnitsError, SegtopoError
from segtopo.base.output import slug
from segtopo.base.paths import DATA_FILES_VARIABLE
from segtopo.data import store
from segtopo.data.files import Provenance, parquet_file
from segtopo.data.units import DEFAULT_RULE
from segtopo.data.years import STARTER_YEARS
from segtopo.sources import samples

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

STARTER = "cities"
NEW_YORK = "new-york"
INCOME = "new-york-income"
SAMPLES = (NEW_YORK, INCOME)
_PAIRS = ("Chicago, IL", "Milwaukee, WI", "Brooklyn (adults), NY", "Queens (adults), NY")
_SHOWCASES = ("Chicago, IL", "New York (adults), NY")


@dataclass(frozen=True)
class Source:
    """Sources with one `family` are the same cities in different years."""

    family: str
    label: str  # the family's name in a picker
    provenance: Provenance
    has_units: bool
    names: tuple[str, ...]
    load: Callable[[], "Dataset | Atlas"]
    rebuild: str = ""  # the command that makes a bundled file

    @property
    def year(self) -> int | None:
        return self.provenance.year

    def dataset(self) -> "Dataset":
        data = self.load()
        if isinstance(data, Atlas):
            raise NeedsUnitsError(f"this needs the tracts, which “{self.provenance.title}” lacks")
        return data


def sources(uploads: Iterable[Source] = ()) -> list[Source]:
    """Files named at the start, what is bundled, the data folder, then one visitor's uploads.

    The first is the default.
    """
    names = filter(None, os.environ.get(DATA_FILES_VARIABLE, "").split(os.pathsep))
    found = [from_file(Path(name), "file") for name in names]
    found += [
        *map(national, STARTER_YEARS),
        *bundled()[len(STARTER_YEARS) :],
        *saved()[0],
        *uploads,
    ]
    taken: Counter[tuple[str, int | None]] = Counter()
    for place, source in enumerate(found):
        taken[source.family, source.year] += 1
        if (number := taken[source.family, source.year]) > 1:
            found[place] = replace(
                source, family=f"{source.family}-{number}", label=f"{source.label} {number}"
            )
    return found


def saved() -> tuple[list[Source], list[str]]:
    """The data folder's datasets, and what is wrong with any that cannot be read."""
    found, faults = [], []
    for path in store.stored():
        try:
            found.append(
                from_file(path, "fetched" if path.name.startswith("census.") else "imported")
            )
        except SegtopoError as error:
            faults.append(str(error))
    return found, faults


def national(year: int) -> Source:
    """The 112 cities: with their tracts once they have all been fetched, and until then the starter atlas."""
    starter, path = (
        bundled()[STARTER_YEARS.index(year)],
        store.census_path(year, "tract", DEFAULT_RULE),
    )
    with suppress(SegtopoError):
        if path.exists() and set(starter.names) <= set(
            (fetched := from_file(path, "fetched")).names
        ):
            title = f"112 U.S. cities, as fetched, {year}"
            return replace(
                starter,
                provenance=replace(fetched.provenance, title=title),
                has_units=True,
                load=partial(_narrowed, fetched, starter.names, title),
                rebuild="",
            )
    return starter


@lru_cache(maxsize=2)
def _narrowed(source: Source, names: tuple[str, ...], title: str) -> "Dataset":
    return source.dataset().only(names, title)


def earlier(provenance: Provenance, everything: Sequence[Source]) -> Source | None:
    """The same cities in the latest year before this data's, if any source holds them."""
    family = next((each.family for each in everything if each.provenance == provenance), None)
    before = [
        each
        for each in everything
        if each.family == family and 0 < (each.year or 0) < (provenance.year or 0)
    ]
    return max(before, key=lambda each: each.year or 0, default=None)


def from_upload(dataset: "Dataset") -> Source:
    family, label = _named(dataset.provenance, "upload")
    return Source(family, label, dataset.provenance, True, dataset.names, lambda: dataset)


def _named(provenance: Provenance, kind: str) -> tuple[str, str]:
    title = provenance.title.removesuffix(f", {provenance.year}")
    return slug(f"{kind} {title.replace('.', '')}"), f"{title} ({kind})"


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


def pair_to_show(chosen: Source, city: str | None) -> tuple[str, str]:
    """Two cities to open on: with maps if none is chosen, and from one source."""
    own = (
        chosen.names
        if (chosen.has_units and not city) or city in chosen.names
        else bundled()[len(STARTER_YEARS)].names
    )
    first, *others = dict.fromkeys(
        [*filter(None, [city]), *(name for name in _PAIRS if name in own), *own]
    )
    return first, others[0] if others and first in own else first


def check_comparable(chosen: Sequence[tuple[str, Source]]) -> None:
    families = {source.family in SAMPLES for _, source in chosen}
    if len(families) > 1 and any(city == "New York, NY" for city, _ in chosen):
        raise SegtopoError(
            "the New York samples do not count everyone, so they cannot be set beside New York as a whole"
        )


@lru_cache(maxsize=1)
def bundled() -> list[Source]:
    atlases = [
        replace(
            from_file(samples.starter_path(year), ""),
            family=STARTER,
            label="112 U.S. cities",
            load=partial(samples.starter_atlas, year),
            rebuild=samples.REBUILD_ATLAS,
        )
        for year in STARTER_YEARS
    ]
    new_york = replace(
        from_file(samples.NEW_YORK, ""),
        family=NEW_YORK,
        label="New York boroughs (adults only)",
        load=samples.new_york,
        rebuild=samples.REBUILD_SAMPLES,
    )
    income = replace(
        from_file(samples.NEW_YORK_INCOME, ""),
        family=INCOME,
        label="New York by income",
        load=samples.new_york_income,
        rebuild=samples.REBUILD_SAMPLES,
    )
    return [*atlases, new_york, income]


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
    names = tuple(sorted({str(city).strip() for city in cities}))
    return Source(
        *_named(provenance, kind), provenance, has_units, names, partial(_read, path, modified)
    )


@lru_cache(maxsize=6)
def _read(path: Path, modified: int) -> "Dataset | Atlas":
    return samples.read_data(path)
