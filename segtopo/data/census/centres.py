"""The Bureau's centres of population: where each block group's residents live, on average."""

from pathlib import Path

import pandas as pd

_ID = ["STATEFP", "COUNTYFP", "TRACTCE", "BLKGRPCE"]
_NUMBERS = {"POPULATION": "people", "LONGITUDE": "lon", "LATITUDE": "lat"}


def read_centres(file: Path) -> pd.DataFrame:
    """`geoid`, `people`, `lon` and `lat`. A file in any other layout raises `ValueError`."""
    table = pd.read_csv(file, usecols=[*_ID, *_NUMBERS], dtype="str", encoding="utf-8-sig")
    centres = table[list(_NUMBERS)].rename(columns=_NUMBERS).astype(float)
    if centres.empty or centres.isna().any(axis=None):
        raise ValueError("it is cut short")
    return centres.assign(geoid=table[_ID[0]].str.cat(table[_ID[1:]]))


def centres_in(centres: pd.DataFrame, geoids: pd.Series) -> pd.DataFrame:
    """The centres of these tracts or block groups, each with the position of its `unit`."""
    unit = pd.Index(geoids).get_indexer(centres["geoid"].str[: len(geoids.iloc[0])])
    return centres.assign(unit=unit)[unit >= 0]
