"""The decennial censuses, and where the Bureau keeps each. This module imports nothing heavy."""

from collections.abc import Mapping
from typing import NamedTuple

from segtopo.base.errors import check_choice


class Census(NamedTuple):
    """Paths are filled in with a state's `fips`, `postal` code and `folder`, and a `layer`."""

    year: int
    outlines: str
    layers: Mapping[str, str]  # what the path calls each kind of outline
    id_columns: tuple[str, ...]  # of the outlines: one, or the parts of an id
    pl_archives: tuple[str, ...]
    # Where the fields stand in a PL 94-171 header of fixed widths. Later ones are delimited.
    pl_header: Mapping[str, tuple[int, int]] | None
    pl_sorted_by_level: bool  # so that the tracts can be had from the start of the archive
    api_group_quarters: str | None
    centres: str  # of population, by block group
    redrawn_counties: frozenset[str]  # those of today whose code or limits were different then


_HEADER_START = {"level": (8, 11), "component": (11, 13), "record": (18, 25)}
# Alaska's census areas, Oglala Lakota and Bedford; before that, Broomfield and Clifton Forge.
_SINCE_2010 = frozenset(["02063", "02066", "02105", "02158", "02195", "02198", "46102", "51019"])
_SINCE_2000 = _SINCE_2010 | {
    "02130",
    "02230",
    "02275",
    "08001",
    "08013",
    "08014",
    "08059",
    "08123",
    "51005",
}

CENSUSES = {
    census.year: census
    for census in (
        Census(
            2020,
            outlines="geo/tiger/GENZ2020/shp/cb_2020_{fips}_{layer}_500k.zip",
            layers={"tract": "tract", "block-group": "bg", "place": "place"},
            id_columns=("GEOID",),
            pl_archives=(
                "programs-surveys/decennial/2020/data/01-Redistricting_File--PL_94-171/"
                "{folder}/{postal}2020.pl.zip",
            ),
            pl_header=None,
            pl_sorted_by_level=True,
            api_group_quarters="P5_001N",
            centres="geo/docs/reference/cenpop2020/blkgrp/CenPop2020_Mean_BG{fips}.txt",
            redrawn_counties=frozenset(),
        ),
        Census(
            2010,
            outlines="geo/tiger/GENZ2010/gz_2010_{fips}_{layer}_00_500k.zip",
            layers={"tract": "140", "block-group": "150"},
            id_columns=("GEO_ID",),
            pl_archives=(
                "census_2010/01-Redistricting_File--PL_94-171/{folder}/{postal}2010.pl.zip",
            ),
            pl_header=_HEADER_START
            | {"county": (27, 32), "tract": (54, 60), "block group": (60, 61), "block": (61, 65)},
            pl_sorted_by_level=False,
            api_group_quarters=None,
            centres="geo/docs/reference/cenpop2010/blkgrp/CenPop2010_Mean_BG{fips}.txt",
            redrawn_counties=_SINCE_2010,
        ),
        Census(
            2000,
            outlines="geo/tiger/PREVGENZ/{layer}/{layer}00shp/{layer}{fips}_d00_shp.zip",
            layers={"tract": "tr", "block-group": "bg"},
            id_columns=("STATE", "COUNTY", "TRACT", "BLKGROUP"),
            pl_archives=(
                "census_2000/datasets/redistricting_file--pl_94-171/{folder}/{postal}geo.upl.zip",
                "census_2000/datasets/redistricting_file--pl_94-171/{folder}/{postal}00001.upl.zip",
            ),
            pl_header=_HEADER_START
            | {"county": (29, 34), "tract": (55, 61), "block group": (61, 62), "block": (62, 66)},
            pl_sorted_by_level=False,
            api_group_quarters=None,
            centres="geo/docs/reference/cenpop2000/blkgrp/bg_popcen.zip",
            redrawn_counties=_SINCE_2000,
        ),
    )
}
YEARS = tuple(CENSUSES)
DEFAULT_YEAR = max(YEARS)
# Every year takes its limits from this one, so that an annexation is not read as change.
LIMITS_YEAR = 2020


def census_of(year: int) -> Census:
    check_choice("year", year, YEARS)
    return CENSUSES[year]
