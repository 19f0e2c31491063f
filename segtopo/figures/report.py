"""A clustering as one HTML file with no script, which opens offline and prints."""

from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from segtopo.atlas.model import Atlas
from segtopo.base.arrays import Floats
from segtopo.base.version import VERSION
from segtopo.compare.clustering import Clustering
from segtopo.compare.makeup import makeup
from segtopo.data import gazetteer
from segtopo.figures import cluster_cards, cluster_words, trait_chart
from segtopo.figures.cluster_map import LABEL_HEIGHT, city_dots, city_labels, layout_of
from segtopo.figures.markup import render
from segtopo.figures.national import HEIGHT, WIDTH
from segtopo.sources import catalogue
from segtopo.sources.samples import STATE_OUTLINES_SOURCE

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

_PIXELS = 300  # to each unit of the layout


def report(clustering: Clustering, earlier: "Dataset | Atlas | None" = None) -> str:
    """The map, the clusters, what they are made of, the settings and the sources, as HTML.

    `earlier` is the same cities at the census before. The starter atlas finds its own.
    """
    if earlier is None:
        earlier = catalogue.census_before(clustering.atlas.provenance)
    found = makeup(clustering, earlier)
    standings = cluster_words.standings(clustering, found)
    _, layout = layout_of(clustering)
    return render(
        "report",
        clustering=clustering,
        title=cluster_words.title(clustering),
        lead=cluster_words.lead(clustering),
        ties=cluster_words.ties(clustering),
        makeup=Markup(cluster_cards.makeup_table(found)),
        not_firm=standings[~found.refits.firm],
        labels=[
            (label.text, *(_pixels(point) for point in label[1:]))
            for label in city_labels(clustering).values()
        ],
        label_height=LABEL_HEIGHT * _PIXELS,
        chart=trait_chart,
        box=_pixels(np.array([(-WIDTH / 2, HEIGHT / 2), (WIDTH, -HEIGHT)])),
        states="".join(f"M{_pixels(ring)}z" for ring in layout.states),
        dots=[dot | {"at": _pixels(dot["place"])} for dot in city_dots(clustering)],
        radius=layout.radius * _PIXELS,
        legend=Markup(cluster_cards.legend(clustering)),
        cards=Markup(cluster_cards.cards(clustering, opened=True)),
        medoid_grid=Markup(cluster_cards.medoid_grid(clustering)),
        profile=Markup(cluster_cards.profile_heatmap(clustering)),
        outlines_source=f"{STATE_OUTLINES_SOURCE} {gazetteer.CREDIT}",
        version=VERSION,
    )


def _pixels(points: Floats) -> str:
    return " ".join(map(str, (points * np.array([_PIXELS, -_PIXELS])).round(1).ravel()))
