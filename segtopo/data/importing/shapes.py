"""Shapes from a user's file, read as data only.

GDAL follows what a file says: a virtual layer, a linked CRS or a database view can name any
path or address. So it sees only formats that cannot, or files that were written again without links.
"""

import io
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio
import shapely

from segtopo.base.errors import SegtopoError
from segtopo.data import limits
from segtopo.data.crs import inert_crs
from segtopo.data.dataset import read_geoparquet
from segtopo.data.files import ParquetFile
from segtopo.data.importing import gdal_formats
from segtopo.data.importing.uploads import InputFile, blaming, only

SUFFIXES = (
    ".shp",
    ".geojson",
    ".json",
    ".gpkg",
    ".parquet",
    ".geoparquet",
    ".topojson",
    ".kml",
    ".kmz",
    ".fgb",
)
_SHAPEFILE_MARK = (9994).to_bytes(4, "big")
_ENVELOPE_BYTES = (0, 32, 48, 48, 64, 0, 0, 0)
_UNREADABLE = (
    ValueError, SyntaxError, LookupError, TypeError, AttributeError, RecursionError,
    sqlite3.Error, pd.errors.DatabaseError,
    pa.ArrowException, shapely.errors.ShapelyError, pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError,
)  # fmt: skip


def read_shapes(file: InputFile, layer: str | None = None) -> gpd.GeoDataFrame:
    with blaming(file.name):
        try:
            shapes = _read(file, layer)
        except SegtopoError:
            raise
        except _UNREADABLE as error:
            cause = str(error).split("\n")[0][:100]
            raise SegtopoError(
                f"its shapes cannot be read ({type(error).__name__}: {cause})"
            ) from error
        limits.check(len(shapes), limits.MAX_UNITS, "units")
        limits.check(int(shapes.count_coordinates().sum()), limits.MAX_VERTICES, "vertices")
        return shapes


def _read(file: InputFile, layer: str | None) -> gpd.GeoDataFrame:
    if file.is_zip and not file.members(*SUFFIXES) and file.members(".zip"):
        file = file.member(only(file.members(".zip"), "archive"))  # NHGIS zips its zips.
    if file.is_zip and file.members(".gdbtable"):
        return gdal_formats.geodatabase(file, layer)
    if file.is_zip:
        names = file.members(".shp") or file.members(*SUFFIXES)
        # A KMZ with layers has an index that only links to them.
        names = [name for name in names if name != "doc.kml"] or names
        if len(names) > 1 or file.members(".shp"):
            names, layer = [only(names, "layer", layer)], None
        if (name := only(names, "layer")).lower().endswith(".shp"):
            return _shapefile(file, name[:-4])
        file = file.member(name)
    if file.content.startswith(b"SQLite format 3"):
        return _geopackage(file.content, layer)
    if file.suffix == ".kml":
        return gdal_formats.kml(file.content, layer)
    if file.suffix in (".geojson", ".json", ".topojson"):
        return _json(file.content, layer)
    _refuse_layer(layer)
    if file.content.startswith(b"PAR1"):
        return read_geoparquet(ParquetFile(io.BytesIO(file.content)))
    if file.content.startswith(gdal_formats.FLATGEOBUF_MARK):
        return gdal_formats.flatgeobuf(file.content)
    raise SegtopoError(
        "it is not a zipped shapefile or geodatabase, GeoJSON, TopoJSON, KML, FlatGeobuf, a GeoPackage or GeoParquet"
    )


def _refuse_layer(layer: str | None) -> None:
    if layer:
        raise SegtopoError("it has no layers, so it takes no --layer")


def _shapefile(file: InputFile, stem: str) -> gpd.GeoDataFrame:
    archive = file.archive()
    parts = {
        name[-3:].lower(): archive.getinfo(name) for name in archive.namelist() if name[:-4] == stem
    }
    if missing := [f".{part}" for part in ("shx", "dbf") if part not in parts]:
        raise SegtopoError(f"its shapefile lacks the {' and '.join(missing)} part")
    limits.check((parts["shx"].file_size - 100) // 8, limits.MAX_UNITS, "units")
    # A point takes at most 32 bytes, so this refuses a huge file without reading it.
    limits.check(parts["shp"].file_size // 32, limits.MAX_VERTICES, "vertices or more")
    with archive.open(parts["shp"]) as stream:
        if stream.read(4) != _SHAPEFILE_MARK:
            raise SegtopoError("its .shp part is not a shapefile")
    with tempfile.TemporaryDirectory() as folder:
        for part in parts.keys() & {"shp", "shx", "dbf", "cpg"}:
            Path(folder, f"shapes.{part}").write_bytes(archive.read(parts[part]))
        shapes = pyogrio.read_dataframe(Path(folder, "shapes.shp"))
    if not isinstance(shapes, gpd.GeoDataFrame):
        raise SegtopoError("its shapefile holds no shapes")
    return (
        shapes.set_crs(inert_crs(archive.read(parts["prj"]).decode("latin-1")))
        if "prj" in parts
        else shapes
    )


def _json(content: bytes, layer: str | None) -> gpd.GeoDataFrame:
    # Counted before parsing, which takes ten times the file's size in memory.
    units = max(content.count(b'"Feature"'), content.count(b'"arcs"') - 1)
    limits.check(units, limits.MAX_UNITS, "units")
    document = json.loads(content)
    named = document.get("crs") or {"type": "name", "properties": {"name": "EPSG:4326"}}
    if named["type"] != "name":
        raise SegtopoError("its CRS is a link, which is not followed; save it in EPSG:4326")
    crs = inert_crs(named["properties"]["name"])
    if document["type"] == "Topology":
        return gdal_formats.topojson(document, layer).set_crs(crs, allow_override=True)
    _refuse_layer(layer)
    lone = document if document["type"] == "Feature" else {"geometry": document}
    features = document.get("features", [lone])
    rows = [
        ({"id": each["id"]} if "id" in each else {}) | (each.get("properties") or {})
        for each in features
    ]
    shapes = [
        shapely.geometry.shape(each["geometry"]) if each["geometry"] else None for each in features
    ]
    return gpd.GeoDataFrame(pd.DataFrame(rows), geometry=shapes, crs=crs)


def _geopackage(content: bytes, layer: str | None) -> gpd.GeoDataFrame:
    with closing(sqlite3.connect(":memory:")) as database:
        # Bytes 18 and 19 may ask for a write-ahead log, which a database in memory cannot have.
        database.deserialize(content[:18] + b"\x01\x01" + content[20:])
        tables = {
            name
            for (name,) in database.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"
            )
        }
        if not {"gpkg_geometry_columns", "gpkg_spatial_ref_sys"} <= tables:
            raise SegtopoError("it is a database, but not a GeoPackage")
        found = database.execute(
            "SELECT table_name, geometry_type_name, column_name, organization, organization_coordsys_id, definition "
            "FROM gpkg_geometry_columns JOIN gpkg_spatial_ref_sys USING (srs_id) "
            "WHERE geometry_type_name NOT LIKE '%POINT'"
        ).fetchall()
        # Lines count only where there are no areas, as in a boundary.
        found = [row for row in found if "LINE" not in row[1]] or found
        layers = {name: rest for name, _, *rest in found if name in tables}
        name = only(sorted(layers), "layer", layer)
        column, authority, code, definition = layers[name]
        quoted = '"' + name.replace('"', '""') + '"'
        limits.check(
            database.execute(f"SELECT count(*) FROM {quoted}").fetchone()[0],
            limits.MAX_UNITS,
            "units",
        )
        table = pd.read_sql(f"SELECT * FROM {quoted}", database)
    blobs = [
        blob[8 + _ENVELOPE_BYTES[blob[3] >> 1 & 7] :] if blob else None
        for blob in table.pop(column)
    ]
    if authority.upper() == "EPSG":
        definition = f"EPSG:{code}"
    crs = None if definition == "undefined" or "Undefined" in definition else inert_crs(definition)
    return gpd.GeoDataFrame(table, geometry=shapely.from_wkb(blobs), crs=crs)
