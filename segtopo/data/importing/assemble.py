"""From a user's shapes and counts to a dataset, with a report of what was done."""

import io
from collections.abc import Iterable
from pathlib import Path

import geopandas as gpd
import pandas as pd

from segtopo.base.errors import SegtopoError, some
from segtopo.data.crs import inert_crs
from segtopo.data.dataset import Dataset
from segtopo.data.files import Provenance
from segtopo.data.ids import plain_ids, unit_kind, with_lost_zeros
from segtopo.data.importing import columns as recognise
from segtopo.data.importing import variables
from segtopo.data.importing.columns import Columns, find
from segtopo.data.importing.join import joined, keys
from segtopo.data.importing.numbers import parse_counts
from segtopo.data.importing.pl_file import pl_year, read_pl
from segtopo.data.importing.shapes import read_shapes
from segtopo.data.importing.tables import read_table
from segtopo.data.importing.uploads import InputFile, blaming
from segtopo.data.membership import belonging
from segtopo.data.units import DEFAULT_RULE, Rule
from segtopo.data.validation import GROUP_QUARTERS, NOT_GROUPS

File = str | Path | InputFile
_RECOGNISED = Columns()


def import_files(
    shapes: File,
    counts: File | None = None,
    name: str | None = None,
    boundary: File | None = None,
    *,
    columns: Columns = _RECOGNISED,
    rule: Rule = DEFAULT_RULE,
    crs: str | None = None,
    layer: str | None = None,
    year: int | None = None,
    skip_unmatched: bool = False,
) -> Dataset:
    """A dataset from shapes that hold their counts, or from shapes and a table.

    The result's `notes` report what was joined, repaired and left out.
    """
    shape_file, count_file = InputFile.of(shapes), counts and InputFile.of(counts)
    notes: list[str] = []
    units = _located(shape_file, layer, crs)
    year = year or Provenance.from_attrs(units.attrs, "").year
    inside = pd.Series(True, units.index)
    if boundary:
        inside[:] = belonging(
            units.geometry, _located(InputFile.of(boundary), None, crs).geometry, rule
        )
        if not inside.any():
            raise SegtopoError(f"{shape_file.name}: no shape lies inside the boundary; see --rule")
        notes.append(f"Left out {(~inside).sum():,} shapes outside the boundary.")

    table_id: str | None
    table = count_table(count_file, units, columns.given()) if count_file else units
    with blaming((count_file or shape_file).name):
        if count_file:
            shape_id, table_id = recognise.id_columns(units, table, columns)
            ids, table_ids = plain_ids(units[shape_id]), plain_ids(table[table_id])
            own, theirs = keys(ids, table_ids)
            wanted = theirs.isin(own[inside])
        else:
            table_id = find(units, columns.shape_id or columns.id, recognise.IDS)
            ids = table_ids = plain_ids(units[table_id] if table_id else pd.Series(units.index + 1))
            wanted = inside
        usual = [] if name else ["city"]
        city = _from_either(units, table, columns.city, usual)
        label = _from_either(table, units, columns.name, recognise.NAMES)
        taken = {table_id, *(each[1] for each in (city, label) if each)}
        rows, published = _counts(table, table_ids[wanted], columns, taken, notes)
        rows["geoid"] = table_ids
        frame = gpd.GeoDataFrame({"geoid": ids}, geometry=units.geometry.array)
        for heading, found in (("city", city), ("name", label)):
            if found:
                (rows if found[0] is table else frame)[heading] = found[0][found[1]]
        if count_file:
            if ids[inside].isna().any():
                raise SegtopoError(
                    f"shape {ids[inside].isna().idxmax() + 1} has no id in column {shape_id}"
                )
            elsewhere = theirs.isin(own) & ~wanted
            frame = joined(
                frame[inside], rows[~elsewhere & table_ids.notna()], notes, skip_unmatched
            )
            notes.insert(
                0, f"Joined {len(frame):,} shapes to the table, by {shape_id} and {table_id}."
            )
        else:
            frame = frame.join(rows.drop(columns="geoid"))[inside]
        if city is None:
            frame["city"] = name or shape_file.stem
        year = year or table.attrs.get("year") or (published.year if published else None)
        files = " and ".join(Path(each.name).name for each in (shape_file, count_file) if each)
        origin = f", as {published.name}" if published else ""
        title = name or shape_file.stem
        frame.attrs = Provenance(
            f"{title}, {year}" if year else title, year, f"Imported from {files}{origin}."
        ).as_attrs()
        dataset = Dataset(frame)
    dataset.notes = [*notes, *dataset.notes]
    return dataset


def count_table(
    file: InputFile, units: gpd.GeoDataFrame, headings: Iterable[str] = ()
) -> pd.DataFrame:
    """The cells of a table or, from a PL 94-171 archive, the rows of the shapes' own level."""
    with blaming(file.name):
        if file.is_zip and (year := pl_year(file.archive().namelist())):
            column = find(units, None, recognise.IDS)
            first = units.dropna(subset=column).head(1) if column else units.head(0)
            ids = (
                with_lost_zeros(
                    plain_ids(first[column]), *first.to_crs(4326).bounds.to_numpy().T[:2]
                )
                if len(first)
                else []
            )
            if (kind := unit_kind(next(iter(ids), ""))) == "unit":
                raise SegtopoError("it is a PL 94-171 file, which needs shapes with a GEOID column")
            rows = read_pl([io.BytesIO(file.content)], kind)
            table = rows.rename(
                columns=dict(zip(variables.COUNTS, variables.PL.columns, strict=True))
            )
            table.attrs["year"] = year
            return table
    return read_table(file, [*recognise.HEADINGS, *headings])


def _located(file: InputFile, layer: str | None, crs: str | None) -> gpd.GeoDataFrame:
    shapes = read_shapes(file, layer).reset_index(drop=True)
    if shapes.empty:
        raise SegtopoError(f"{file.name}: it holds no shapes")
    if crs:
        shapes = shapes.set_crs(inert_crs(crs), allow_override=True)
    if shapes.crs is None:
        raise SegtopoError(
            f"{file.name}: it has no coordinate reference system (CRS); name one with --crs"
        )
    return shapes


def _from_either(
    first: pd.DataFrame, second: pd.DataFrame, given: str | None, usual: Iterable[str]
) -> tuple[pd.DataFrame, str] | None:
    """The table that has the column, and the column."""
    for table in (first, second):
        if column := find(table, None, [given] if given else list(usual)):
            return table, column
    find(first, given)  # A name that neither has is an error, with suggestions.
    return None


def _counts(
    table: pd.DataFrame, ids: pd.Series, given: Columns, taken: set[str | None], notes: list[str]
) -> tuple[pd.DataFrame, variables.Table | None]:
    """Every row's counts as numbers. Only the rows of `ids` need to be sound."""
    wanted = table.index.isin(ids.index)
    quarters = find(table, given.group_quarters, [GROUP_QUARTERS])
    found, published = recognise.count_columns(
        table[wanted] if wanted.any() else table, given, {*taken, quarters}
    )
    if quarters:
        found[GROUP_QUARTERS] = quarters
    if reserved := set(given.groups) & set(NOT_GROUPS):
        raise SegtopoError(f"a group cannot be named {some(reserved)}")
    decimal = table.attrs.get("decimal", ".")
    rows = pd.DataFrame(
        {name: parse_counts(table[column], decimal) for name, column in found.items()}
    )
    for name, column in found.items():
        typed = table[column].astype("str").fillna("").str.strip()
        if (bad := wanted & rows[name].isna() & (typed != "")).any():
            raise SegtopoError(
                f"line {bad.idxmax()} (unit {ids[bad.idxmax()]}) has “{typed[bad].iloc[0]}” in column "
                f"{column}, which is not a count"
            )
    if "total" not in rows:
        rows["total"] = rows.drop(columns=GROUP_QUARTERS, errors="ignore").sum(axis=1, skipna=False)
        notes.append("There is no total column, so each total is the sum of the groups.")
    pairs = [name if name == column else f"{name} = {column}" for name, column in found.items()]
    notes.append(f"Read {published.name if published else 'the counts'}: {', '.join(pairs)}.")
    unused = [
        str(column) for column in table if column not in {*found.values(), *taken, "geometry"}
    ]
    if unused and not published:
        notes.append(f"Columns not used: {some(unused, 12)}.")
    return variables.with_other(rows) if published else rows, published
