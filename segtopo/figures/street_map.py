"""One feature over a street map, whose tiles come from OpenFreeMap, which needs no key."""

from typing import Any

import numpy as np
import pydeck
import shapely

from segtopo.base.arrays import Ints
from segtopo.data.city import City
from segtopo.figures import palette
from segtopo.figures.deck import CompactDeck, layer
from segtopo.topology.diagram import Bar

LIGHT_STYLE, DARK_STYLE = (
    f"https://tiles.openfreemap.org/styles/{name}" for name in ("positron", "dark")
)
TILE_CREDIT = "Streets: OpenFreeMap, © OpenMapTiles, data from OpenStreetMap."


def street_map(city: City, bar: Bar, dark: bool = False) -> pydeck.Deck:
    def polygons(units: Ints) -> list[dict[str, Any]]:
        joined = shapely.union_all(shapely.make_valid(city.shapes[units]))
        parts = shapely.get_parts(shapely.simplify(joined, 2e-5))
        return [
            {
                "rings": [
                    shapely.get_coordinates(ring).round(5).tolist()
                    for ring in shapely.get_rings(part)
                ]
            }
            for part in parts
        ]

    colour = palette.rgb(palette.SELECTED)
    outline = {"get_polygon": "rings", "get_line_color": colour}
    west, south, east, north = shapely.total_bounds(
        city.shapes[np.append(bar.core_positions, bar.heart_position)]
    ).tolist()
    span = max(east - west, (north - south) / np.cos(np.radians(north)), 0.01)
    return CompactDeck(
        [
            layer(
                "PolygonLayer",
                "reach",
                polygons(bar.reach_positions),
                filled=False,
                line_width_min_pixels=1,
                **outline,
            ),
            layer(
                "PolygonLayer",
                "core",
                polygons(bar.core_positions),
                get_fill_color=[*colour, 70],
                line_width_min_pixels=2,
                **outline,
            ),
        ],
        initial_view_state=pydeck.ViewState(
            (west + east) / 2, (south + north) / 2, float(np.log2(220 / span))
        ),
        map_provider="maplibre",
        map_style=DARK_STYLE if dark else LIGHT_STYLE,
        tooltip=False,
    )
