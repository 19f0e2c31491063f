"""The decennial censuses, and where the Bureau keeps each. This module imports nothing heavy."""

from collections.abc import Mapping
from typing import NamedTuple

from segtopo.base.errors import check_choice


class Census(NamedTuple):
    """Paths are filled in with a state's `fips`, `postal` code and `folder`, and a `layer` or `level`."""

    year: int
    outlines: str
    id_column: str  # of the outlines
    pl_archive: str
    # Where the fields stand in a PL 94-171 header of fixed widths. Later ones are delimited.
    pl_header: Mapping[str, tuple[int, int]] | None
    api_variable: str  # filled in with the number of a line of table P2
    api_group_quarters: str | None
    centres: str  # of population, by block group


CENSUSES = {
    census.year: census
    for census in (
        Census(
            2020,
            outlines="geo/tiger/GENZ2020/shp/cb_2020_{fips}_{layer}_500k.zip",
            id_column="GEOID",
            pl_archive="programs-surveys/decennial/2020/data/01-Redistricting_File--PL_94-171/"
            "{folder}/{postal}2020.pl.zip",
            pl_header=None,
            api_variable="P2_{:03}N",
            api_group_quarters="P5_001N",
            centres="geo/docs/reference/cenpop2020/blkgrp/CenPop2020_Mean_BG{fips}.txt",
        ),
        Census(
            2010,
            outlines="geo/tiger/GENZ2010/gz_2010_{fips}_{level}_00_500k.zip",
            id_column="GEO_ID",
            pl_archive="census_2010/01-Redistricting_File--PL_94-171/{folder}/{postal}2010.pl.zip",
            pl_header={
                "level": (8, 11),
                "component": (11, 13),
                "record": (18, 25),
                "county": (27, 32),
                "tract": (54, 60),
                "block group": (60, 61),
                "block": (61, 65),
            },
            api_variable="P002{:03}",
            api_group_quarters=None,
            centres="geo/docs/reference/cenpop2010/blkgrp/CenPop2010_Mean_BG{fips}.txt",
        ),
    )
}
YEARS = tuple(CENSUSES)
STARTER_YEARS = (*YEARS, 2000)
DEFAULT_YEAR = max(YEARS)


def census_of(year: int) -> Census:
    check_choice("year", year, YEARS)
    return CENSUSES[year]
