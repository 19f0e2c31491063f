"""Exact counts and outlines for any Census place."""

from collections.abc import Iterable

import geopandas as gpd
import pandas as pd

from segtopo.base.errors import SegtopoError, check_choice
from segtopo.base.progress import Progress, tracked
from segtopo.data import store
from segtopo.data.census import places
from segtopo.data.census.centres import centres_in
from segtopo.data.census.download import Bureau, FileProgress
from segtopo.data.dataset import Dataset
from segtopo.data.files import Provenance
from segtopo.data.ids import plain_ids
from segtopo.data.importing import variables
from segtopo.data.importing.join import joined
from segtopo.data.importing.pl_file import read_pl
from segtopo.data.importing.shapes import read_shapes
from segtopo.data.importing.uploads import InputFile, blaming
from segtopo.data.membership import belonging
from segtopo.data.place import Place, places_as_attrs
from segtopo.data.states import State
from segtopo.data.units import DEFAULT_RULE, LEVELS, RULES, Level, Rule
from segtopo.data.validation import GROUP_QUARTERS
from segtopo.data.years import DEFAULT_YEAR, YEARS, census_of

_LAYERS = {"tract": ("tract", 140), "block-group": ("bg", 150), "place": ("place", 160)}
# What each rule adds to a dataset's title, and when it counts a unit in.
_RULES = {
    "majority": ("", "if most of its residents live inside the limits"),
    "share": (
        " under the 5% rule",
        "if 5% of it lies inside the limits or it covers 2% of the city",
    ),
    "intersects": (" that intersect each city", "if it meets the city's limits at all"),
}


def outline_path(year: int, state: State, layer: str) -> str:
    name, level = _LAYERS[layer]
    return census_of(year).outlines.format(fips=state.fips, layer=name, level=level)


def pl_path(year: int, state: State) -> str:
    folder = state.name.replace(" ", "_")
    return census_of(year).pl_archive.format(folder=folder, postal=state.code.lower())


def fetch(
    cities: Iterable[str] | None = None,
    year: int = DEFAULT_YEAR,
    level: Level = "tract",
    rule: Rule = DEFAULT_RULE,
    mirror: str | None = None,
    keep: bool = True,
    progress: Progress | None = None,
    file_progress: FileProgress | None = None,
) -> Dataset:
    """Download the named places, or the 112 cities. This is the only use of the network.

    With `keep`, they are added to the user's data folder, where the app finds them.
    """
    check_choice("year", year, YEARS)
    check_choice("level", level, LEVELS)
    check_choice("rule", rule, RULES)
    bureau, kind = Bureau(mirror, file_progress), level.replace("-", " ")
    queries: dict[State, list[str]] = {}
    for query in list(cities or ()) or places.atlas_places():
        queries.setdefault(places.split(query)[1], []).append(query)
    # Every name is checked before the first large download.
    limits = {state: _limits(bureau, year, state, names) for state, names in queries.items()}
    frames = []
    notes: list[str] = []
    for state, own in tracked(limits.items(), progress):
        units = _outlines(bureau, year, state, level)
        centres = None
        if rule == "majority":
            path = census_of(year).centres.format(fips=state.fips)
            centres = centres_in(bureau.centres(path), units["geoid"])
        members = {
            place.name: units[belonging(units.geometry, shape, rule, centres)]
            for place, shape in own.items()
        }
        if empty := [name for name, found in members.items() if found.empty]:
            raise SegtopoError(
                f"no {kind} belongs to {empty[0]} under the {rule} rule; try smaller units (--level) or a looser --rule"
            )
        chosen = pd.concat([found.assign(city=name) for name, found in members.items()])
        counts = _counts(bureau, year, state, kind)
        # Units that have shapes, but in other cities, are not lost.
        counts = counts[
            counts["geoid"].isin(chosen["geoid"]) | ~counts["geoid"].isin(units["geoid"])
        ]
        frames.append(
            joined(chosen[["city", "geoid", "geometry"]], variables.with_other(counts), notes)
        )
    frame = pd.concat(frames, ignore_index=True)
    frame.attrs = Provenance(
        f"Census {kind}s{_RULES[rule][0]}, {year}",
        year,
        f"U.S. Census Bureau, {year}: exact counts and 1:500,000 outlines. "
        f"A {kind} belongs to a city {_RULES[rule][1]}.",
    ).as_attrs() | places_as_attrs(place for own in limits.values() for place in own)
    dataset = Dataset(frame)
    dataset.notes = [*notes, *dataset.notes]
    if keep:
        store.add_cities(dataset, store.census_path(year, level, rule))
    return dataset


def _outlines(bureau: Bureau, year: int, state: State, layer: str) -> gpd.GeoDataFrame:
    file = bureau.archive(outline_path(year, state, layer))
    shapes = read_shapes(InputFile.of(file))
    column = census_of(year).id_column
    if column not in shapes:
        raise SegtopoError(f"{file} has no {column} column, so it is not the Bureau's file")
    return shapes.assign(geoid=plain_ids(shapes[column]))


def _limits(
    bureau: Bureau, year: int, state: State, queries: list[str]
) -> dict[Place, gpd.GeoSeries]:
    shapes = _outlines(bureau, year, state, "place")
    if "NAMELSAD" in shapes:
        kinds = [
            full.removeprefix(name).strip()
            for full, name in zip(shapes["NAMELSAD"], shapes["NAME"], strict=True)
        ]
    else:
        kinds = shapes["LSAD"].fillna("")
    table = pd.DataFrame({"code": shapes["geoid"], "name": shapes["NAME"], "kind": kinds})
    found = {}
    for query in queries:
        place = places.resolve(query, table)
        found[place] = shapes.geometry[shapes["geoid"].isin(place.codes)]
        if found[place].empty:
            raise SegtopoError(f"{place.name} is not among the Bureau's places for {year}")
    return found


def _counts(bureau: Bureau, year: int, state: State, kind: str) -> pd.DataFrame:
    if not bureau.has_key or bureau.find(pl_path(year, state)):
        file = bureau.archive(pl_path(year, state))
        with blaming(str(file)):
            return read_pl(file, kind)
    columns = dict(zip(variables.API[year].columns, variables.COUNTS, strict=True))
    if quarters := census_of(year).api_group_quarters:
        columns[quarters] = GROUP_QUARTERS
    within = f"state:{state.fips}" + ("" if kind == "tract" else " county:*")
    query = {"get": ",".join(columns), "for": f"{kind}:*", "in": within}
    name = f"api-{year}-{state.fips}-{kind.replace(' ', '-')}-{len(columns)}.json"
    header, *rows = bureau.table(f"data/{year}/dec/pl", query, name)
    table = pd.DataFrame(rows, columns=header)
    geoid = (
        table["state"]
        + table["county"]
        + table["tract"].str.ljust(6, "0")
        + table.get("block group", "")
    )
    counts = table[list(columns)].rename(columns=columns).apply(pd.to_numeric, errors="coerce")
    return counts.assign(geoid=geoid)
