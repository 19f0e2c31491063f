"""All the clustered cities by strength and pieces, for the page and for the report."""

from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from segtopo.base.arrays import Floats
from segtopo.compare.clustering import Clustering
from segtopo.figures import palette, trait_words
from segtopo.figures.charts import axis, chart, markers, text
from segtopo.figures.labels import Label, place_labels, worth_labelling

ACROSS, UP = "More strongly divided (strength) →", "More separate areas (pieces) →"
# The pixels that labels are fitted to.
SIZE, _RADIUS, _TEXT = np.array([370, 330]), 5, 11


class TraitPlot(NamedTuple):
    """Points and ticks are in pixels from the bottom left of a plot of `SIZE`."""

    dots: list[dict[str, Any]]
    labels: list[Label]
    ticks: list[dict[str, float]]  # across, then up


def trait_plot(clustering: Clustering, found: str | None = None) -> TraitPlot:
    assert clustering.traits is not None
    traits = clustering.traits.loc[clustering.labels.index]
    # A city whose groups are spread evenly has no pieces, and is drawn at 1.
    values = np.column_stack([traits["strength"].fillna(0), np.log(traits["pieces"].fillna(1))])
    low, high = values.min(axis=0), values.max(axis=0)
    margin = np.maximum(0.08 * (high - low), (2, 0.05))
    low, high = low - margin, high + margin

    def pixels(numbers: Floats, side: int) -> Floats:
        return (numbers - low[side]) / (high - low)[side] * SIZE[side]

    def ticks(marks: Floats, at: Floats, side: int) -> dict[str, float]:
        return {
            f"{mark:g}": float(place)
            for mark, place in zip(marks, pixels(at, side), strict=True)
            if 0 <= place <= SIZE[side]
        }

    points = np.column_stack([pixels(values[:, side], side) for side in (0, 1)])
    medoids = set(clustering.medoids)
    dots = [
        {
            "city": city,
            "cluster": number,
            "point": point,
            "figures": trait_words.figures(own),
            "medoid": city in medoids,
        }
        for (city, own), number, point in zip(
            traits.iterrows(), clustering.labels, points, strict=True
        )
    ]
    wanted = {
        city: name
        for city, name in worth_labelling(clustering, found).items()
        if city in traits.index
    }
    labels = place_labels(
        points,
        traits.index.get_indexer(list(wanted)),
        list(wanted.values()),
        _RADIUS,
        _TEXT,
        np.outer([0, 1], SIZE),
    )
    strengths, pieces = np.arange(0.0, 101, 10), np.array([1, 1.5, 2, 3, 4, 6, 10, 20, 50, 100])
    return TraitPlot(
        dots, labels, [ticks(strengths, strengths, 0), ticks(pieces, np.log(pieces), 1)]
    )


def trait_chart(clustering: Clustering, dark: bool = False, found: str | None = None) -> go.Figure:
    dots, labels, ticks = trait_plot(clustering, found)
    ink = "#f5f5f5" if dark else "#1c2430"
    ringed = [dot["medoid"] or dot["city"] == found for dot in dots]
    marker = {
        "color": [palette.cluster_colour(dot["cluster"]) for dot in dots],
        "size": [13 if ring else 9 for ring in ringed],
        "opacity": 0.9,
        "line": {
            "color": [palette.SELECTED if dot["city"] == found else ink for dot in dots],
            "width": [2.5 if ring else 0 for ring in ringed],
        },
    }
    x, y = np.transpose([dot["point"] for dot in dots])
    cities = markers(
        x,
        y,
        marker=marker,
        customdata=[
            [dot["city"], text(dot["city"]), dot["cluster"], dot["figures"]] for dot in dots
        ],
        hovertemplate="%{customdata[1]}, in cluster %{customdata[2]}<br>%{customdata[3]}<extra></extra>",
    )
    leaders = np.concatenate([[label.rim, label.edge, (np.nan, np.nan)] for label in labels])
    names = markers(
        [label.middle[0] for label in labels],
        [label.middle[1] for label in labels],
        marker={},
        mode="text",
        text=[text(label.text) for label in labels],
        textfont={"size": _TEXT, "color": ink},
        hoverinfo="skip",
        cliponaxis=False,
    )
    across, up = (
        axis(
            title,
            range=[0, int(size)],
            tickvals=list(own.values()),
            ticktext=list(own),
            zeroline=False,
            fixedrange=True,
        )
        for title, size, own in zip((ACROSS, UP), SIZE, ticks, strict=True)
    )
    lines = markers(
        leaders[:, 0],
        leaders[:, 1],
        marker={},
        mode="lines",
        line={"color": ink, "width": 0.7},
        hoverinfo="skip",
    )
    return chart(
        [cities, lines, names],
        375,
        xaxis=across,
        yaxis=up,
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
    )
