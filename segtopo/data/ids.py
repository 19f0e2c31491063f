"""Unit ids as the Census Bureau, NHGIS and spreadsheets write them, brought to one form."""

import pandas as pd

from segtopo.base.arrays import Floats
from segtopo.base.errors import SegtopoError

KINDS = {11: "tract", 12: "block group", 15: "block"}


def plain_ids(values: pd.Series) -> pd.Series:
    """`1400000US17031010100`, `G1700310010100` and `17031010100.0` all give `17031010100`."""
    ids = values.astype("str").str.strip()
    if (rounded := ids.str.fullmatch(r"\d([.,]\d+)?[Ee]\+\d\d")).any():
        raise SegtopoError(
            f"the id {ids[rounded].iloc[0]} was rounded by a spreadsheet and has lost digits; "
            "export the ids again as text"
        )
    for pattern, plain in (
        (r"""^(?:'|=")(\d+)"?$""", r"\1"),
        (r"^\d{3}(?:\w{2}|\w{4})US(\d+)$", r"\1"),
        (r"^G(\d{2})0(\d{3})0(\d{6}(?:\d|\d{4})?)$", r"\1\2\3"),
        (r"^(\d+)[.,]0+$", r"\1"),
    ):
        ids = ids.str.replace(pattern, plain, regex=True)
    return ids.mask(ids == "")


def joined_id(parts: list[pd.Series]) -> pd.Series:
    """From a state, county, tract and perhaps block group. Some tables cut a tract's "00" off."""
    state, county, tract, *rest = (part.astype("str").str.strip() for part in parts)
    return state.str.zfill(2).str.cat([county.str.zfill(3), tract.str.ljust(6, "0"), *rest])


def join_keys(ids: pd.Series) -> pd.Series:
    """Equal for two ids that differ only by leading zeros."""
    return ids.str.replace(r"^0+(\d+)$", r"\1", regex=True)


def with_lost_zeros(ids: pd.Series, lon: Floats, lat: Floats) -> pd.Series:
    """Census ids of the seven states whose code starts with a zero, with that zero put back."""
    short = ids.str.fullmatch(r"[1245689](\d{9}|\d{13})")
    # A block group without its zero looks like a tract of another state, so ask where it is.
    elsewhere = {"1[01]": lat < 36, "2[012]": lat > 50, "40": lon < -108, "5[01]": lon < -89}
    for start, place in (*elsewhere.items(), ("[689][01]", lon < -70)):
        short |= ids.str.fullmatch(start + r"\d{9}") & place
    return ids.mask(short & (lon < -70) & (lat > 30), "0" + ids)


def unit_kind(geoid: str) -> str:
    """What to call a unit, going by the length of a Census id."""
    return KINDS.get(len(geoid), "unit") if geoid.isdecimal() else "unit"
