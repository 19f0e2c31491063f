"""What the total and the four groups are called. The spellings are data, in `spellings.csv`.

A row with a table's name has that table's codes. Summary File 1's P5 comes first, since its P002005
exists too, but counts rural residents. A row with no name has patterns for plain headings, the surer first.
"""

import csv
import re
from typing import NamedTuple

import pandas as pd

from segtopo.base.paths import BUNDLED
from segtopo.data.groups import CENSUS_GROUPS
from segtopo.data.years import YEARS

COUNTS = ("total", *CENSUS_GROUPS)


class Table(NamedTuple):
    name: str
    year: int | None
    columns: tuple[str, ...]  # in the order of COUNTS
    not_hispanic: str


with (BUNDLED / "spellings.csv").open(encoding="utf-8", newline="") as _file:
    _ROWS = list(csv.DictReader(_file))

TABLES = tuple(
    Table(
        row["table"],
        int(row["year"] or 0) or None,
        tuple(row[each] for each in COUNTS),
        row["not_hispanic"],
    )
    for row in _ROWS
    if row["table"]
)
_BY_NAME = {table.name: table for table in TABLES}
API = {year: _BY_NAME[f"{year} Census table P2"] for year in YEARS}
PL, _ACS = _BY_NAME["PL 94-171 table P2"], _BY_NAME["American Community Survey table B03002"]

# tidycensus ends an estimate's name in E.
USUAL = {
    name: [
        re.compile(rf"(pop|num|total)?({row[name]})(pop|population|count|total)?(e|est|estimate)?")
        for row in _ROWS
        if not row["table"]
    ]
    for name in COUNTS
}
NHGIS_ESTIMATE = re.compile(r"([a-z][a-z0-9]{2,3})e0(0[12346]|12)")


def nhgis_survey(code: str) -> Table:
    """NHGIS gives table B03002 a new code in each release."""
    *columns, not_hispanic = (f"{code}E{each[-3:]}" for each in (*_ACS.columns, _ACS.not_hispanic))
    return Table(f"{_ACS.name}, as NHGIS's {code}", None, tuple(columns), not_hispanic)


def with_other(counts: pd.DataFrame) -> pd.DataFrame:
    """These groups do not overlap, so everyone else is what is left of the total."""
    return counts.assign(
        other=(counts["total"] - counts[list(CENSUS_GROUPS)].sum(axis=1)).clip(lower=0)
    )
