"""What each published table calls the total and the four groups."""

from typing import NamedTuple

import pandas as pd

from segtopo.data.groups import CENSUS_GROUPS
from segtopo.data.years import CENSUSES

COUNTS = ("total", *CENSUS_GROUPS)


class Table(NamedTuple):
    name: str
    year: int | None
    columns: tuple[str, ...]  # in the order of COUNTS


def _table(name: str, year: int | None, pattern: str, numbers: tuple[int, ...]) -> Table:
    return Table(name, year, tuple(pattern.format(number) for number in numbers))


_P2, _P5 = (1, 5, 6, 8, 2), (1, 3, 4, 6, 10)

API = {
    year: _table(f"{year} Census table P2", year, census.api_variable, _P2)
    for year, census in CENSUSES.items()
}
PL = _table("PL 94-171 table P2", None, "P002{:04}", _P2)
# Summary File 1 comes first: its P002005 exists too, but counts rural residents.
TABLES = (
    _table("2010 Census table P5", 2010, "P005{:03}", _P5),
    *API.values(),
    _table("2020 Census table P9", 2020, "P9_{:03}N", _P2),
    PL,
    _table("American Community Survey table B03002", None, "B03002_{:03}E", (1, 3, 4, 6, 12)),
    _table("NHGIS 2020 table U7C", 2020, "U7C{:03}", _P2),
    _table("NHGIS 2010 table H7Z", 2010, "H7Z{:03}", _P5),
)


def with_other(counts: pd.DataFrame) -> pd.DataFrame:
    """These groups do not overlap, so everyone else is what is left of the total."""
    return counts.assign(
        other=(counts["total"] - counts[list(CENSUS_GROUPS)].sum(axis=1)).clip(lower=0)
    )
