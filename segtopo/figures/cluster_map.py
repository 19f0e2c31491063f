"""The national map of a clustering."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pydeck
from pydeck.types import String

from segtopo.compare.clustering import Clustering
from segtopo.figures import palette
from segtopo.figures.deck import CompactDeck, layer
from segtopo.figures.labels import Label, place_labels, worth_labelling
from segtopo.figures.national import HEIGHT, WIDTH, Layout, lay_out

CITY_LAYER = "cities"
LABEL_HEIGHT = 0.06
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
            note = f"Cluster {number}" + (
                f", its most typical {clustering.nouns[0]}" if name in medoids else ""
            )
        else:
            colour, note = palette.NEUTRAL, clustering.why_unplaced.capitalize()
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


def city_labels(clustering: Clustering, found: str | None = None) -> dict[str, Label]:
    (names, layout), wanted = layout_of(clustering), worth_labelling(clustering, found)
    frame = np.outer([-0.5, 0.5], [WIDTH, HEIGHT])
    placed = place_labels(
        layout.dots,
        map(names.index, wanted),
        list(wanted.values()),
        layout.radius,
        LABEL_HEIGHT,
        frame,
    )
    return dict(zip(wanted, placed, strict=True))


def cluster_map(
    clustering: Clustering,
    dark: bool = False,
    colours: Mapping[int, str] | None = None,
    found: str | None = None,
) -> pydeck.Deck:
    """A numbered dot for each city, ringed if it is a medoid or was `found`. It asks for no map tiles."""
    _, layout = layout_of(clustering)
    ink, paper = ([245, 245, 245], [14, 17, 23]) if dark else ([28, 36, 48], [255, 255, 255])
    dots = [
        dot
        | {
            "colour": palette.rgb(dot["colour"]),
            "ink": palette.rgb(palette.ink_on(dot["colour"])),
            "ring": palette.rgb(palette.SELECTED)
            if dot["city"] == found
            else ink
            if dot["medoid"]
            else paper,
            "medoid": dot["medoid"] or dot["city"] == found,
        }
        for dot in sorted(city_dots(clustering, colours), key=lambda dot: dot["medoid"])
    ]
    radius = layout.radius * _METRES
    lettering = {"get_position": "place", "font_family": String("sans-serif"), "font_weight": 700}
    # A name takes its dot's colours, so that it cannot be read as a neighbour's.
    by_city = {dot["city"]: dot for dot in dots}
    labels = [
        {
            "text": label.text,
            "colour": by_city[city]["colour"],
            "ink": by_city[city]["ink"],
            "place": label.middle.round(3).tolist(),
            "line": np.round([label.rim, label.edge], 3).tolist(),
        }
        for city, label in city_labels(clustering, found).items()
    ]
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
        layer("PathLayer", "leaders", labels, get_path="line", get_color=ink, width_min_pixels=1),
        layer(
            "TextLayer",
            "names",
            labels,
            get_text="text",
            get_color="ink",
            get_size=LABEL_HEIGHT * _METRES,
            size_units=String("meters"),
            size_min_pixels=8,
            size_max_pixels=14,
            character_set=String("auto"),
            font_settings={"fontSize": 28},
            background=True,
            get_background_color="colour",
            background_padding=[2, 0],
            background_border_radius=3,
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
