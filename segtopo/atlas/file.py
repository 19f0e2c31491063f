"""An atlas on disk: one Parquet file, a row for each city, with its lists nested in the row."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from segtopo.atlas.contents import ATLAS_BAR, SUMMARY, Contents
from segtopo.base.arrays import Floats, Ints
from segtopo.base.errors import SegtopoError
from segtopo.base.output import replacing
from segtopo.data.files import ATLAS_VERSION_KEY, ATTRS_KEY, Provenance, parquet_file
from segtopo.data.place import places_as_attrs, places_from_attrs
from segtopo.topology.methods import Method
from segtopo.topology.traits import TRAITS

# Format 1 has no traits or enclaves. Its methods name nothing to set aside, which `Method` reads as nothing.
FORMAT_VERSION = 2

_CITY_COLUMNS = ["lon", "lat", "units", "total"]
_OVER_TIME = ("changes", "histories")
_BAR_COLUMNS = ["dim", "birth", "death", "essential"]


def write_contents(atlas: Contents, path: str | Path) -> None:
    cities, groups, records = len(atlas.names), pa.array(atlas.groups), atlas.records
    methods = pa.Table.from_pylist([method._asdict() for method in atlas.methods])
    bars = methods.take(records["method"]).append_column("group", groups.take(records["group"]))
    for column in _BAR_COLUMNS:
        bars = bars.append_column(column, pa.array(records[column]))
    city, group = np.divmod(np.arange(atlas.counts.size), len(groups))
    counts = pa.table({"group": groups.take(group), "count": atlas.counts.to_numpy().ravel()})
    indices = pa.Table.from_pandas(atlas.indices.drop(columns="city"), preserve_index=False)
    rated, method, rated_group = np.indices(atlas.ratios.shape).reshape(3, -1)
    keys = methods.take(method).append_column("group", groups.take(rated_group))
    ratios = keys.append_column("ratio", pa.array(atlas.ratios.ravel()))
    table = pa.table(
        {
            "city": atlas.names,
            **{column: atlas.cities[column].to_numpy() for column in _CITY_COLUMNS},
            "counts": _nested(counts, city, cities),
            "indices": _nested(
                indices, atlas.cities.index.get_indexer(atlas.indices["city"]), cities
            ),
            "bars": _nested(bars, records["city"], cities),
            "shuffle_ratios": _nested(ratios, rated, cities),
            "rings": np.array(atlas.groups)[atlas.rings].tolist(),
        }
    )
    if atlas.traits is not None:
        for name, values in zip(TRAITS, atlas.traits.reshape(-1, len(TRAITS)).T, strict=True):
            keys = keys.append_column(name, pa.array(values))
        table = table.append_column("traits", _nested(keys, rated, cities))
    if (enclaves := atlas.enclaves) is not None:
        keys = methods.take(enclaves["method"].to_numpy())
        keys = keys.append_column("group", groups.take(enclaves["group"].to_numpy()))
        for name in SUMMARY:
            keys = keys.append_column(name, pa.array(enclaves[name]))
        table = table.append_column("enclaves", _nested(keys, enclaves["city"].to_numpy(), cities))
    for name in _OVER_TIME:
        if (results := getattr(atlas, name)) is not None:
            city = atlas.cities.index.get_indexer(results["city"])
            order = np.argsort(city, kind="stable")
            rows = pa.Table.from_pandas(
                results.drop(columns="city").iloc[order], preserve_index=False
            )
            table = table.append_column(name, _nested(rows, city[order], cities))
    attrs = {
        ATLAS_VERSION_KEY: FORMAT_VERSION,
        **atlas.provenance.as_attrs(),
        "groups": atlas.groups,
        "methods": methods.to_pylist(),
        "method_version": atlas.method_version,
        **places_as_attrs(atlas.places),
    }
    table = table.replace_schema_metadata({ATTRS_KEY: json.dumps(attrs)})
    with replacing(path) as scratch:
        pq.write_table(table, scratch, compression="zstd")


def read_contents(path: str | Path) -> Contents:
    with parquet_file(path) as file:
        if not file.is_atlas:
            raise SegtopoError("it is not an atlas; `segtopo build` makes one from a dataset")
        if (version := file.attrs[ATLAS_VERSION_KEY]) not in (1, FORMAT_VERSION):
            raise SegtopoError(f"its atlas format is {version}, which needs a newer segtopo")
        table = file.parquet.read()
        groups = file.attrs["groups"]
        methods = tuple(Method(**method) for method in file.attrs["methods"])
        cities = table.select(["city", *_CITY_COLUMNS]).to_pandas().set_index("city")
        counts = _flat(table["counts"])[0]["count"].to_numpy().reshape(len(cities), len(groups))
        flat_indices, city = _flat(table["indices"])
        indices = flat_indices.to_pandas()
        indices.insert(0, "city", cities.index[city])
        return Contents(
            Provenance.from_attrs(file.attrs, Path(path).stem),
            methods,
            file.attrs["method_version"],
            places_from_attrs(file.attrs, cities.index),
            cities,
            pd.DataFrame(counts, index=cities.index, columns=groups),
            indices,
            _records(table["bars"], methods, groups),
            _flat(table["shuffle_ratios"])[0]["ratio"]
            .to_numpy()
            .reshape(len(cities), len(methods), len(groups)),
            pc.index_in(pc.list_flatten(table["rings"]), pa.array(groups))
            .to_numpy()
            .reshape(len(cities), -1),
            _traits(table, len(groups)),
            _enclaves(table, methods, groups),
            *(_by_city(table, name, cities.index) for name in _OVER_TIME),
        )


def _records(column: pa.ChunkedArray, methods: tuple[Method, ...], groups: list[str]) -> np.ndarray:
    bars, city = _flat(column)
    records = np.zeros(len(city), dtype=ATLAS_BAR)
    records["city"] = city
    records["method"], records["group"] = _positions(bars, methods, groups)
    for name in _BAR_COLUMNS:
        records[name] = bars[name].to_numpy()
    return records


def _enclaves(
    table: pa.Table, methods: tuple[Method, ...], groups: list[str]
) -> pd.DataFrame | None:
    if "enclaves" not in table.column_names:
        return None
    rows, city = _flat(table["enclaves"])
    method, group = _positions(rows, methods, groups)
    summaries = rows.select(list(SUMMARY)).to_pandas().astype({"within_rank": "Int64"})
    return summaries.assign(city=city, method=method, group=group)


def _by_city(table: pa.Table, name: str, cities: pd.Index) -> pd.DataFrame | None:
    if name not in table.column_names:
        return None
    rows, city = _flat(table[name])
    results = rows.to_pandas(types_mapper={pa.bool_(): pd.BooleanDtype()}.get)
    results.insert(0, "city", cities[city])
    return results


def _positions(rows: pa.Table, methods: tuple[Method, ...], groups: list[str]) -> tuple[Ints, Ints]:
    """Of each row's method and group."""
    method_of_row = np.zeros(len(rows), dtype=np.int64)
    for number, method in enumerate(methods):
        matches = [
            pc.equal(rows[name], value).to_numpy()
            for name, value in method._asdict().items()
            if name in rows.column_names
        ]
        method_of_row[np.all(matches, axis=0)] = number
    return method_of_row, pc.index_in(rows["group"], pa.array(groups)).to_numpy()


def _traits(table: pa.Table, groups: int) -> Floats | None:
    if "traits" not in table.column_names:
        return None
    values = _flat(table["traits"])[0].select(TRAITS).to_pandas().to_numpy()
    return values.reshape(len(table), -1, groups, len(TRAITS))


def _nested(rows: pa.Table, city: Ints, cities: int) -> pa.ListArray:
    offsets = pa.array(np.searchsorted(city, np.arange(cities + 1)), pa.int32())
    columns = [column.combine_chunks() for column in rows.columns]
    return pa.ListArray.from_arrays(offsets, pa.StructArray.from_arrays(columns, rows.column_names))


def _flat(column: pa.ChunkedArray) -> tuple[pa.Table, Ints]:
    lists = column.combine_chunks()
    return pa.Table.from_struct_array(lists.flatten()), pc.list_parent_indices(lists).to_numpy()
