"""Shapes and boundaries, placed on the globe."""

import geopandas as gpd
import numpy as np
import shapely

from segtopo.base.errors import SegtopoError
from segtopo.data.crs import inert_crs
from segtopo.data.importing.shapes import read_shapes
from segtopo.data.importing.uploads import InputFile


def located(file: InputFile, layer: str | None, crs: str | None) -> gpd.GeoDataFrame:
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


def city_limits(file: InputFile, crs: str | None) -> gpd.GeoSeries:
    """The area that a boundary encloses. `crs` is the units', and serves only if its own cannot."""
    drawn = read_shapes(file)
    if drawn.crs is None or (drawn.crs.is_geographic and (np.abs(drawn.total_bounds) > 360).any()):
        drawn = located(file, None, crs)
    parts = shapely.get_parts(shapely.get_parts(drawn.geometry.to_numpy()))
    dimensions = shapely.get_dimensions(parts)
    enclosed = shapely.build_area(shapely.union_all(parts[dimensions == 1]))
    areas = gpd.GeoSeries([*parts[dimensions == 2], enclosed], crs=drawn.crs)
    if areas.is_empty.all():
        raise SegtopoError(
            f"{file.name}: it encloses no area; a boundary is polygons or closed lines"
        )
    return areas[~areas.is_empty]
