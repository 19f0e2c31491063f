"""Tables that are not yet a row for each unit with its id: labels, split ids and the long form."""

import re

import pandas as pd

from segtopo.base.errors import SegtopoError
from segtopo.data.ids import joined_id
from segtopo.data.importing.tables import headings_of, plain_name

LONG_FORM = ("variable", "estimate", "value")
ID_PART = re.compile(r"(state|county|tract|blockgroup|blkgrp)(fp|ce)?(00|10|20)?")
# The 2000 census cuts a tract's last zeros, and a spreadsheet its first. Whichever joins is used.
JOINED_IDS = ("state + county + tract", "state + county + tract number")


def without_labels(table: pd.DataFrame) -> pd.DataFrame:
    """A first row with no number in it is moved to `attrs["labels"]`."""
    first = table.iloc[0] if len(table) > 1 else None
    if first is None or first.str.fullmatch(r"[-+\d][\d., ]*").any():
        return table
    rest = table.iloc[1:]
    rest.attrs["labels"] = first.to_dict()
    return rest


def widened(table: pd.DataFrame) -> pd.DataFrame:
    """tidycensus's long form, with a column for each variable."""
    by_name = {plain_name(column): column for column in table}
    variable, value = by_name.get("variable"), by_name.get("estimate") or by_name.get("value")
    if not (variable and value):
        return table
    keys = [column for column in table if column not in (variable, value)]
    rows = table[table[variable] != ""]
    spellings = {plain_name(each): each for each in rows[variable].unique()}
    spelt = {each: spellings[plain_name(each)] for each in rows[variable].unique()}
    rows = rows.assign(**{variable: rows[variable].map(spelt)}).drop_duplicates()
    if not keys or (twice := rows.duplicated([*keys, variable])).any():
        raise SegtopoError(
            f"line {twice.idxmax()} gives a variable again" if keys else "it has no column of ids"
        )
    wide = rows.pivot(index=keys, columns=variable, values=value).rename_axis(columns=None)
    wide = rows.drop_duplicates(keys)[keys].join(wide, on=keys)
    wide.attrs = table.attrs | {"headings": list(wide.columns)}
    return wide


def with_joined_ids(table: pd.DataFrame) -> pd.DataFrame:
    """With columns of whole ids, if it has a state, a county and a tract."""
    parts = {
        found[1]: table[column].astype("str").str.strip().str.removesuffix(".0")
        for column in table
        if (found := ID_PART.fullmatch(plain_name(column)))
    }
    if not {"state", "county", "tract"} <= set(parts):
        return table
    state, county, tract = (parts[name] for name in ("state", "county", "tract"))
    rest = [parts[name] for name in ("blockgroup", "blkgrp") if name in parts][:1]
    if rest and not rest[0].str.fullmatch(r"\d").any():
        rest = []
    ids = [joined_id([state, county, own, *rest]) for own in (tract, tract.str.zfill(6))]
    whole = table.assign(**dict(zip(JOINED_IDS, ids, strict=True)))
    whole.attrs["headings"] = headings_of(table)
    return whole
