"""Writing a table with shapes, in the format that a file's suffix names."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from segtopo.base.errors import OutputError
from segtopo.base.output import replacing

if TYPE_CHECKING:
    import geopandas as gpd

Writer = Callable[["gpd.GeoDataFrame", io.BytesIO, str], object]

_WRITERS: dict[str, Writer] = {
    ".geojson": lambda frame, file, layer: file.write(frame.to_json(drop_id=True).encode()),
    ".gpkg": lambda frame, file, layer: frame.to_file(file, driver="GPKG", layer=layer),
    ".parquet": lambda frame, file, layer: frame.to_parquet(file, index=False),
}
_SAME_AS = {".json": ".geojson", ".geoparquet": ".parquet"}


def shape_format(path: str | Path) -> str:
    suffix = Path(path).suffix.lower()
    if (suffix := _SAME_AS.get(suffix, suffix)) not in _WRITERS:
        raise OutputError(f"{path}: the name must end in one of {', '.join(_WRITERS)}")
    return suffix


def shape_bytes(frame: "gpd.GeoDataFrame", suffix: str, layer: str) -> bytes:
    _WRITERS[suffix](frame, file := io.BytesIO(), layer)
    return file.getvalue()


def write_shapes(frame: "gpd.GeoDataFrame", path: str | Path, layer: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(shape_bytes(frame, shape_format(path), layer))
