"""KML, TopoJSON, FlatGeobuf and File Geodatabases, read through pyogrio.

GDAL picks its driver by a file's content, and some drivers follow links. So each file is first checked,
or written again with only its data, in a folder of its own.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any
from xml.etree import ElementTree

import geopandas as gpd
import pandas as pd
import pyogrio

from segtopo.base.errors import SegtopoError
from segtopo.data import limits
from segtopo.data.crs import inert_crs
from segtopo.data.importing.uploads import InputFile, only

FLATGEOBUF_MARK = b"fgb\x03fgb"
_KML_DATA = {
    "Document", "Folder", "Placemark", "name", "Schema", "SimpleField", "ExtendedData", "Data", "value",
    "SchemaData", "SimpleData", "MultiGeometry", "Polygon", "outerBoundaryIs", "innerBoundaryIs",
    "LinearRing", "LineString", "coordinates",
}  # fmt: skip
# What the driver adds to every placemark.
_KML_FIELDS = [
    "description",
    "timestamp",
    "begin",
    "end",
    "altitudeMode",
    "tessellate",
    "extrude",
    "visibility",
    "drawOrder",
    "icon",
]
_LINKED = "it links to another file, which is not followed; save the shapes themselves"
_SNIFFED_BYTES = 2**16


@contextmanager
def _folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def _layer(path: str, layer: str | None) -> gpd.GeoDataFrame:
    found = {name: kind for name, kind in pyogrio.list_layers(path) if kind and "Point" not in kind}
    sizes = {
        name: pyogrio.read_info(path, layer=name, force_feature_count=True)["features"]
        for name in found
    }
    areas = [name for name, kind in found.items() if sizes[name] and "Line" not in kind]
    name = only(areas or [name for name in found if sizes[name]], "layer", layer)
    limits.check(sizes[name], limits.MAX_UNITS, "units")
    shapes = pyogrio.read_dataframe(path, layer=name, force_2d=True)
    return (
        shapes.set_crs(inert_crs(shapes.crs.to_wkt()), allow_override=True)
        if shapes.crs
        else shapes
    )


def flatgeobuf(content: bytes) -> gpd.GeoDataFrame:
    if b"\0" not in content[:12]:
        raise SegtopoError("its header is not that of FlatGeobuf")
    with _folder() as folder:
        (path := folder / "shapes.fgb").write_bytes(content)
        return _layer(str(path), None)


def geodatabase(file: InputFile, layer: str | None) -> gpd.GeoDataFrame:
    names = file.members(".gdbtable", ".gdbtablx")
    only(sorted({str(PurePosixPath(name).parent) for name in names}), "geodatabase")
    with _folder() as folder:
        (path := folder / "shapes.gdb").mkdir()
        for name in names:
            if re.fullmatch(r"a[0-9a-f]{8}\.gdbtabl[ex]", own := PurePosixPath(name).name):
                (path / own).write_bytes(file.member(name).content)
        return _layer(str(path), layer)


def topojson(document: dict[str, Any], layer: str | None) -> gpd.GeoDataFrame:
    """With no CRS, which the caller sets."""
    data = {
        key: document[key] for key in ("type", "transform", "objects", "arcs") if key in document
    }
    with _folder() as folder:
        (path := folder / "shapes.topojson").write_text(json.dumps(data))
        return _layer(f"TopoJSON:{path}", layer)


def kml(content: bytes, layer: str | None) -> gpd.GeoDataFrame:
    limits.check(content.count(b"<Placemark"), limits.MAX_UNITS, "units")
    root = ElementTree.fromstring(content, ElementTree.XMLParser(target=_WithoutEntities()))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.tag == "NetworkLink" or not element.get("schemaUrl", "#").startswith("#"):
            raise SegtopoError(_LINKED)
        element.attrib = {
            key: value
            for key, value in element.items()
            if key in ("name", "type", "id", "schemaUrl")
        }
    for element in root.iter():
        element[:] = [child for child in element if child.tag in _KML_DATA]
    # Only this opening is left for GDAL to judge the file by.
    root.tag, root.attrib, root.text = (
        "kml",
        {"xmlns": "http://www.opengis.net/kml/2.2"},
        " " * _SNIFFED_BYTES,
    )
    with _folder() as folder:
        ElementTree.ElementTree(root).write(
            path := folder / "shapes.kml", "utf-8", xml_declaration=True
        )
        shapes = _layer(str(path), layer).drop(columns=_KML_FIELDS, errors="ignore")
    return shapes.loc[:, pd.notna(shapes).any()]


class _WithoutEntities(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise SegtopoError(_LINKED)
