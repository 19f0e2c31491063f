"""Which units belong to a city. A unit belongs whole or not at all."""

import geopandas as gpd
import numpy as np
import shapely

from segtopo.base.arrays import Bools
from segtopo.base.errors import check_choice
from segtopo.data.units import RULES, Rule

_OF_THE_UNIT, _OF_THE_CITY = 0.05, 0.02


def belonging(units: gpd.GeoSeries, limits: gpd.GeoSeries, rule: Rule) -> Bools:
    """`share`: 5% of the unit is inside, or it covers 2% of the city. `intersects`: they meet."""
    check_choice("rule", rule, RULES)
    city = shapely.union_all(shapely.make_valid(limits.to_crs(units.crs).to_numpy()))
    shapely.prepare(city)
    shapes = units.to_numpy()
    member = shapely.intersects(city, shapes)
    if rule == "share":
        # Both tests compare nearby areas, so the CRS's own units serve.
        edge = np.flatnonzero(member & ~shapely.contains(city, shapes))
        whole = shapely.make_valid(shapes[edge])
        inside = shapely.area(shapely.intersection(whole, city))
        member[edge] = (inside >= _OF_THE_UNIT * shapely.area(whole)) | (
            inside >= _OF_THE_CITY * city.area
        )
    return member
