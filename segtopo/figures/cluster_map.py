"""The national map of a clustering."""

from collections.abc import Mapping
from typing import Any

import pydeck
from pydeck.types import String

from segtopo.compare.clustering import NO_BARS, Clustering
from segtopo.figures import palette
from segtopo.figures.deck import CompactDeck, layer
from segtopo.figures.national import HEIGHT, WIDTH, Layout, lay_out

CITY_LAYER = "cities"
_METRES = 111_320  # The layout's units are drawn as degrees at the equator.


def layout_of(clustering: Clustering) -> tuple[list[str], Layout]:
    names = sorted([*clustering.labels.index, *clustering.without_bars])
    cities = clustering.atlas.cities
    return names, clustering.atlas.derived.get(
        ("layout", *names), lambda: lay_out(cities.loc[names, ["lon", "lat"]].to_numpy())
    )


def city_dots(
    clustering: Clustering, colours: Mapping[int, str] | None = None
) -> list[dict[str, Any]]:
    """What any drawing of the map needs to know about each city."""
    names, layout = layout_of(clustering)
    labels, medoids = clustering.labels.to_dict(), set(clustering.medoids)
    dots = []
    for name, place in zip(names, layout.dots.round(4).tolist(), strict=True):
        if number := labels.get(name):
            colour = colours[number] if colours else palette.cluster_colour(number)
            note = f"Cluster {number}" + (", its most typical city" if name in medoids else "")
        else:
            colour, note = palette.NEUTRAL, NO_BARS.capitalize()
        dots.append(
            {
                "city": name,
                "place": place,
                "mark": str(number or "×"),
                "note": note,
                "colour": colour,
                "medoid": name in medoids,
            }
        )
    return dots


def cluster_map(
    clustering: Clustering, dark: bool = False, colours: Mapping[int, str] | None = None
) -> pydeck.Deck:
    """A numbered dot for each city, ringed if it is a medoid. It asks for no map tiles."""
    _, layout = layout_of(clustering)
    ink, paper = ([245, 245, 245], [14, 17, 23]) if dark else ([28, 36, 48], [255, 255, 255])
    dots = [
        dot
        | {
            "colour": palette.rgb(dot["colour"]),
            "ink": palette.rgb(palette.ink_on(dot["colour"])),
            "ring": ink if dot["medoid"] else paper,
        }
        for dot in sorted(city_dots(clustering, colours), key=lambda dot: dot["medoid"])
    ]
    radius = layout.radius * _METRES
    lettering = {"get_position": "place", "font_family": String("sans-serif"), "font_weight": 700}
    layers = [
        layer(
            "PolygonLayer",
            "states",
            [{"ring": ring.round(3).tolist()} for ring in layout.states],
            get_polygon="ring",
            get_fill_color=[138, 147, 160, 70],
            get_line_color=paper,
            line_width_min_pixels=0.5,
        ),
        layer(
            "ScatterplotLayer",
            CITY_LAYER,
            dots,
            get_position="place",
            get_radius=f"medoid ? {1.25 * radius:.0f} : {radius:.0f}",
            get_fill_color="colour",
            get_line_color="ring",
            get_line_width=f"medoid ? {0.35 * radius:.0f} : {0.1 * radius:.0f}",
            radius_max_pixels=16,
            line_width_max_pixels=3,
            stroked=True,
            pickable=True,
            auto_highlight=True,
        ),
        layer(
            "TextLayer",
            "numbers",
            [{key: dot[key] for key in ("place", "mark", "ink")} for dot in dots],
            get_text="mark",
            get_color="ink",
            get_size=1.25 * radius,
            size_units=String("meters"),
            size_max_pixels=16,
            character_set=String("0123456789×"),
            font_settings={"fontSize": 28},
            **lettering,
        ),
    ]
    # Held inside its bounds, the map fills its frame at any screen width.
    bounds = [[-WIDTH / 2, -HEIGHT / 2], [WIDTH / 2, HEIGHT / 2]]
    controller = {"maxBounds": bounds, "scrollZoom": False, "dragRotate": False}
    return CompactDeck(
        layers,
        views=[pydeck.View("MapView", controller=controller)],
        initial_view_state=pydeck.ViewState(longitude=0, latitude=0, zoom=5),
        map_provider=None,
        tooltip={"text": "{city}\n{note}"},
    )
