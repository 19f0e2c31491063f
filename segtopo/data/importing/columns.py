"""Which column is which: as the user says, or else as recognised."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from segtopo.base.errors import SegtopoError, resolve_name
from segtopo.data.groups import CENSUS_GROUPS
from segtopo.data.ids import join_keys, plain_ids
from segtopo.data.importing import variables
from segtopo.data.importing.numbers import parse_counts
from segtopo.data.importing.tables import plain_name

IDS = ("geoid", "geoid20", "geoid10", "geoidfq", "geocode", "gisjoin", "id", "fips", "tractid")
TOTALS = ("total", "totalpopulation", "totalpop", "population", "pop")
NAMES = ("name", "namelsad")
HEADINGS = (
    *IDS,
    *TOTALS,
    *CENSUS_GROUPS,
    *(each for table in variables.TABLES for each in table.columns),
)

# Whole numbers that describe a unit and count nobody.
_NOT_COUNTS = re.compile(
    r"((o?f|object|ogcf|geo|unit|area|zone|row)?id|index|unnamed|no|row|year|ward|district|zip|"
    r"(state|county|tract|block|blkgrp)(ce)?|a?land|a?water|lat|lon|lng|x|y|sumlev|lsad|name|"
    r"shape.*|.*(fp|code|fips|area|pct|percent))\d*"
)


class UnknownColumnsError(SegtopoError):
    """The columns were not recognised, so the user must say which is which."""


@dataclass(frozen=True)
class Columns:
    """The names of a user's columns. Whatever is left out is recognised, if it can be."""

    id: str | None = None
    shape_id: str | None = None
    total: str | None = None
    groups: Mapping[str, str] = field(default_factory=dict)  # from each group's name to its column
    city: str | None = None
    name: str | None = None
    group_quarters: str | None = None

    def given(self) -> list[str]:
        return [each for each in (self.id, self.total, self.city, *self.groups.values()) if each]


def find(table: pd.DataFrame, given: str | None, usual: Sequence[str] = ()) -> str | None:
    by_plain = {plain_name(column): str(column) for column in reversed(table.columns)}
    if given is None:
        return next((by_plain[name] for name in map(plain_name, usual) if name in by_plain), None)
    if given in table:
        return given
    return by_plain.get(plain_name(given)) or resolve_name(given, map(str, table.columns), "column")


def _unknown(what: str, table: pd.DataFrame) -> UnknownColumnsError:
    names = [str(column) for column in table.columns if column != "geometry"]
    shown = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    return UnknownColumnsError(f"say which column holds {what}; the columns are {shown}")


def id_columns(shapes: pd.DataFrame, counts: pd.DataFrame, given: Columns) -> tuple[str, str]:
    """Of the columns that might be ids, the pair that joins the most shapes."""

    def options(table: pd.DataFrame, named: str | None, other: pd.DataFrame) -> list[str]:
        if column := find(table, named):
            return [column]
        usual = [str(each) for name in IDS for each in table if plain_name(each) == name]
        common = set(map(plain_name, other)) - {"city", *TOTALS}
        return usual or [str(each) for each in table if plain_name(each) in common]

    ours, theirs = options(shapes, given.shape_id, counts), options(counts, given.id, shapes)
    if not theirs:
        raise _unknown("the table's ids (--id)", counts)
    keys = {column: join_keys(plain_ids(counts[column])) for column in theirs}
    candidates = ours or [str(column) for column in shapes if column != "geometry"]
    matches = {
        (own, other): join_keys(plain_ids(shapes[own])).drop_duplicates().isin(keys[other]).sum()
        for own in candidates
        for other in theirs
    }
    # A column that only happens to match, such as a row number, must not be taken for the id.
    best = [pair for pair, count in matches.items() if count == max(matches.values())]
    if not ours and (len(best) != 1 or matches[best[0]] < len(shapes)):
        raise _unknown("the shapes' ids (--shape-id)", shapes)
    return best[0]


def count_columns(
    table: pd.DataFrame, given: Columns, taken: set[str | None]
) -> tuple[dict[str, str], variables.Table | None]:
    """From `total` and each group to its column, and the published table that they come from."""
    if not given.groups:
        for published in variables.TABLES:
            found = [find(table, None, [column]) for column in published.columns]
            if None not in found:
                return dict(zip(variables.COUNTS, map(str, found), strict=True)), published
    total = find(table, given.total, TOTALS)
    groups = {name: str(find(table, column)) for name, column in given.groups.items()}
    if total and not groups:
        groups = _plain_groups(table, total, taken)
    if not groups:
        raise _unknown(
            "each group (--group)" if total else "the total (--total) and each group (--group)",
            table,
        )
    return ({"total": total} if total else {}) | groups, None


def _plain_groups(table: pd.DataFrame, total: str, taken: set[str | None]) -> dict[str, str]:
    """The Census groups by name, and any other column that mostly looks like a part of the total."""
    decimal, groups = table.attrs.get("decimal", "."), {}
    people = parse_counts(table[total], decimal)
    for column in map(str, table.columns):
        name = plain_name(column)
        if column in (total, "geometry", *taken) or _NOT_COUNTS.fullmatch(name):
            continue
        if name in (*CENSUS_GROUPS, "other"):
            groups[name] = column
        elif not pd.api.types.is_bool_dtype(table[column]):
            try:
                numbers = parse_counts(table[column], decimal)
            except SegtopoError:
                continue
            if (
                numbers.between(0, people) & (numbers == numbers.round())
            ).sum() > people.count() / 2:
                groups[column] = column
    return groups
