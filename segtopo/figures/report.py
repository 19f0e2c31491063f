"""A clustering as one HTML file with no script, which opens offline and prints."""

import numpy as np
from markupsafe import Markup

from segtopo.base.arrays import Floats
from segtopo.base.version import VERSION
from segtopo.compare.clustering import Clustering
from segtopo.figures import cluster_cards
from segtopo.figures.cluster_map import city_dots, layout_of
from segtopo.figures.markup import render
from segtopo.figures.national import HEIGHT, WIDTH
from segtopo.sources.samples import STATE_OUTLINES_SOURCE

_PIXELS = 300  # to each unit of the layout


def report(clustering: Clustering) -> str:
    """The map, the clusters, their profile, the settings and the sources, as HTML."""
    _, layout = layout_of(clustering)
    return render(
        "report",
        clustering=clustering,
        box=_pixels(np.array([(-WIDTH / 2, HEIGHT / 2), (WIDTH, -HEIGHT)])),
        states="".join(f"M{_pixels(ring)}z" for ring in layout.states),
        dots=[dot | {"at": _pixels(dot["place"])} for dot in city_dots(clustering)],
        radius=layout.radius * _PIXELS,
        legend=Markup(cluster_cards.legend(clustering)),
        cards=Markup(cluster_cards.cards(clustering, opened=True)),
        medoid_grid=Markup(cluster_cards.medoid_grid(clustering)),
        profile=Markup(cluster_cards.profile_heatmap(clustering)),
        outlines_source=STATE_OUTLINES_SOURCE,
        version=VERSION,
    )


def _pixels(points: Floats) -> str:
    return " ".join(map(str, (points * np.array([_PIXELS, -_PIXELS])).round(1).ravel()))
