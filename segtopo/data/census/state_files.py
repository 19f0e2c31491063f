"""One state's outlines, centres of population and counts in one year, from the Bureau's files."""

from pathlib import Path

import geopandas as gpd
import pandas as pd

from segtopo.base.errors import SegtopoError
from segtopo.data.census.centres import read_centres
from segtopo.data.census.download import Bureau, start_name
from segtopo.data.census.transfer import BadRequest
from segtopo.data.ids import joined_id, plain_ids
from segtopo.data.importing import variables
from segtopo.data.importing.pl_file import read_pl
from segtopo.data.importing.shapes import read_shapes
from segtopo.data.importing.uploads import InputFile
from segtopo.data.states import State
from segtopo.data.validation import GROUP_QUARTERS
from segtopo.data.years import LIMITS_YEAR, census_of


def outline_path(year: int, state: State, layer: str) -> str:
    census = census_of(year)
    return census.outlines.format(fips=state.fips, layer=census.layers[layer])


def centres_path(year: int, state: State) -> str:
    return census_of(year).centres.format(fips=state.fips)


def pl_paths(year: int, state: State) -> list[str]:
    folder = state.name.replace(" ", "_")
    return [
        path.format(folder=folder, postal=state.code.lower())
        for path in census_of(year).pl_archives
    ]


def outlines(bureau: Bureau, year: int, state: State, layer: str) -> gpd.GeoDataFrame:
    """A row for each `geoid`."""

    def read(file: Path) -> gpd.GeoDataFrame:
        shapes = read_shapes(InputFile(file.name, file.read_bytes()))
        columns = census_of(year).id_columns[: 3 if layer == "tract" else 4]
        names = ("NAME", "NAMELSAD") if layer == "place" else ()
        if missing := [column for column in (*columns, *names) if column not in shapes]:
            raise SegtopoError(f"it has no {missing[0]} column, so it is not the Bureau's file")
        if len(columns) == 1:
            return shapes.assign(geoid=plain_ids(shapes[columns[0]]))
        # The older files have a row for each polygon, and name no CRS.
        parts = gpd.GeoDataFrame(
            {"geoid": joined_id([shapes[column] for column in columns])},
            geometry=shapes.make_valid(),
        )
        return parts.set_crs(4269, allow_override=True).dissolve("geoid", as_index=False)

    return bureau.read([outline_path(year, state, layer)], read)


def place_limits(bureau: Bureau, state: State) -> gpd.GeoDataFrame:
    """Each Census place's `code`, `name`, `kind` and shape."""
    shapes = outlines(bureau, LIMITS_YEAR, state, "place")
    kinds = [
        full.removeprefix(name).strip()
        for full, name in zip(shapes["NAMELSAD"], shapes["NAME"], strict=True)
    ]
    return gpd.GeoDataFrame(
        {"code": shapes["geoid"], "name": shapes["NAME"], "kind": kinds}, geometry=shapes.geometry
    )


def centres(bureau: Bureau, year: int, state: State) -> pd.DataFrame:
    return bureau.read([centres_path(year, state)], read_centres)


def counts(bureau: Bureau, year: int, state: State, kind: str) -> pd.DataFrame:
    """From whichever is least to download: an archive at hand, the API, an archive's start or all of it."""
    paths = pl_paths(year, state)
    if not all(map(bureau.find, paths)):
        if bureau.has_key and not has_counts(bureau, year, state, kind):
            try:
                return _from_api(bureau, year, state, kind)
            except BadRequest as refusal:
                bureau.tell(
                    f"Asked for the {kind}s of {state.name}, {refusal}. Using the archive instead."
                )
        if (
            census_of(year).pl_sorted_by_level
            and (found := bureau.start_of(paths[0], kind)) is not None
        ):
            return found
    return bureau.read(paths, lambda *files: read_pl(files, kind))


def has_counts(bureau: Bureau, year: int, state: State, kind: str) -> bool:
    paths = pl_paths(year, state)
    return all(map(bureau.find, paths)) or bureau.find(start_name(paths[0], kind)) is not None


def _from_api(bureau: Bureau, year: int, state: State, kind: str) -> pd.DataFrame:
    columns = dict(zip(variables.API[year].columns, variables.COUNTS, strict=True))
    if quarters := census_of(year).api_group_quarters:
        columns[quarters] = GROUP_QUARTERS
    within = f"state:{state.fips}" + ("" if kind == "tract" else " county:*")
    query = {"get": ",".join(columns), "for": f"{kind}:*", "in": within}
    name = f"api-{year}-{state.fips}-{kind.replace(' ', '-')}-{len(columns)}.json"
    header, *rows = bureau.table(f"data/{year}/dec/pl", query, name)
    table = pd.DataFrame(rows, columns=header)
    geoid = joined_id([table[part] for part in dict.fromkeys(["state", "county", "tract", kind])])
    numbers = table[list(columns)].rename(columns=columns).apply(pd.to_numeric, errors="coerce")
    return numbers.assign(geoid=geoid)
