"""The Bureau's centres of population: where each block group's residents live, on average."""

import zipfile
from pathlib import Path

import pandas as pd

from segtopo.base.errors import SegtopoError
from segtopo.data.ids import joined_id

# The same in every year, though their headings are not.
_ID, _NUMBERS = ["state", "county", "tract", "block group"], ["people", "lat", "lon"]


def read_centres(file: Path) -> pd.DataFrame:
    """`geoid`, `people`, `lon` and `lat`."""
    try:
        table = pd.read_csv(
            file,
            header=0,
            names=[*_ID, *_NUMBERS],
            usecols=range(7),
            dtype="str",
            encoding="latin-1",
            compression="zip" if zipfile.is_zipfile(file) else None,
        )
        # In 2000, a block group where nobody lives has no point.
        table = table[~table["lat"].str.strip().isin(["+.", "-."])]
        centres = table[_NUMBERS].astype(float)
    except ValueError as error:
        raise SegtopoError("it is not a table of centres of population") from error
    if centres.empty or centres.isna().any(axis=None):
        raise SegtopoError("its centres of population are cut short")
    return centres.assign(geoid=joined_id([table[part] for part in _ID]))


def centres_in(centres: pd.DataFrame, geoids: pd.Series) -> pd.DataFrame:
    """The centres of these tracts or block groups, each with the position of its `unit`."""
    unit = pd.Index(geoids).get_indexer(centres["geoid"].str[: len(geoids.iloc[0])])
    return centres.assign(unit=unit)[unit >= 0]
