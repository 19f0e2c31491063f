"""Which units belong to a city. A unit belongs whole or not at all."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from segtopo.base.arrays import Bools
from segtopo.base.errors import check_choice
from segtopo.data.units import RULES, Rule

_OF_THE_UNIT, _OF_THE_CITY = 0.05, 0.02


def belonging(
    units: gpd.GeoSeries, limits: gpd.GeoSeries, rule: Rule, centres: pd.DataFrame | None = None
) -> Bools:
    """Whether each unit is in the city that has these limits.

    `majority`: most of its residents are inside or, if `centres` places none, most of its area.
    `share`: 5% of it is inside, or it covers 2% of the city. `intersects`: they meet.

    `centres` has the `people` at each `lon` and `lat`, and the position of their `unit`.
    """
    check_choice("rule", rule, RULES)
    city = shapely.union_all(shapely.make_valid(limits.to_crs(units.crs).to_numpy()))
    shapely.prepare(city)
    shapes = units.to_numpy()
    member = shapely.intersects(city, shapes)
    if rule == "intersects":
        return member
    # Each test compares nearby areas, so the CRS's own units serve.
    edge = np.flatnonzero(member & ~shapely.contains(city, shapes))
    whole = shapely.make_valid(shapes[edge])
    inside, area = shapely.area(shapely.intersection(whole, city)), shapely.area(whole)
    if rule == "share":
        member[edge] = (inside >= _OF_THE_UNIT * area) | (inside >= _OF_THE_CITY * city.area)
        return member
    member[edge] = inside > area / 2
    if centres is None:
        return member
    points = gpd.GeoSeries.from_xy(centres["lon"], centres["lat"], crs=4269).to_crs(units.crs)
    within = shapely.contains(city, points.to_numpy())
    people, people_inside = (
        np.bincount(centres["unit"], centres["people"] * counted, len(units))
        for counted in (1, within)
    )
    return np.where(people > 0, people_inside > people / 2, member)
