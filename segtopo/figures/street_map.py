"""One feature over a street map, whose tiles come from OpenFreeMap, which needs no key."""

import numpy as np
import pydeck
import shapely

from segtopo.figures import palette
from segtopo.figures.deck import CompactDeck, layer

LIGHT_STYLE, DARK_STYLE = (
    f"https://tiles.openfreemap.org/styles/{name}" for name in ("positron", "dark")
)
TILE_CREDIT = "Streets: OpenFreeMap, © OpenMapTiles, data from OpenStreetMap."


def street_map(shape: shapely.Geometry, dark: bool = False) -> pydeck.Deck:
    """The outline of an area, or a line."""
    west, south, east, north = shape.bounds
    span = max(east - west, (north - south) / np.cos(np.radians(north)), 0.01)
    edges = shape.boundary if shape.area else shape
    lines = [
        {"path": shapely.get_coordinates(part).round(5).tolist()}
        for part in shapely.get_parts(shapely.simplify(edges, 2e-5))
    ]
    colour = palette.rgb(palette.SELECTED)
    return CompactDeck(
        [
            layer(
                "PathLayer",
                "selected",
                lines,
                get_path="path",
                get_color=colour,
                width_min_pixels=3,
            )
        ],
        initial_view_state=pydeck.ViewState(
            (west + east) / 2, (south + north) / 2, float(np.log2(220 / span))
        ),
        map_provider="maplibre",
        map_style=DARK_STYLE if dark else LIGHT_STYLE,
        tooltip=False,
    )
