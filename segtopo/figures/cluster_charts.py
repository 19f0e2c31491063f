"""Charts that say what a clustering means, and how far to trust it."""

import pandas as pd
import plotly.graph_objects as go

from segtopo.compare.clustering import Clustering
from segtopo.figures import palette, words
from segtopo.figures.charts import (
    DIMENSION_SYMBOLS,
    axis,
    chart,
    diagram_chart,
    markers,
    text,
    vertical_line,
)


def elbow_chart(scores: pd.Series, k: int, title: str) -> go.Figure:
    """A score for each K, with the chosen K marked."""
    line = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": scores.index.to_numpy(),
        "y": scores.to_numpy(),
        "line": {"color": palette.CLUSTERS[0]},
        "hovertemplate": "K = %{x}: %{y:.3~f}<extra></extra>",
    }
    return chart(
        [line],
        height=280,
        xaxis=axis("Number of clusters (K)", dtick=1),
        yaxis=axis(title),
        shapes=[vertical_line(k, palette.NEUTRAL)],
    )


def city_bars(clustering: Clustering, scores: pd.Series, title: str, form: str) -> go.Figure:
    """A bar for each city, cluster after cluster, highest first."""
    traces, start = [], 0
    for number, own in scores.groupby(clustering.labels):
        ranked = own.sort_values(ascending=False)
        traces.append(
            {
                "type": "bar",
                "name": f"Cluster {number}",
                "x": list(range(start, start + len(own))),
                "y": ranked.to_numpy(),
                "customdata": [text(city) for city in ranked.index],
                "marker": {"color": palette.cluster_colour(number)},
                "hovertemplate": f"%{{customdata}}: %{{y:{form}}}<extra></extra>",
            }
        )
        start += len(own) + 1
    return chart(
        traces,
        height=280,
        xaxis=axis("One bar for each city", showticklabels=False),
        yaxis=axis(title, tickformat=form),
    )


def mean_diagram(clustering: Clustering, group: int) -> go.Figure:
    """Every cluster's Fréchet mean for one group, without the dust along the diagonal."""
    method, traces = clustering.settings.method, []
    for number, centre in enumerate(clustering.fit.means, start=1):
        for dim in method.dims:
            points = centre[group * len(method.dims) + dim]
            points = points[points[:, 1] - points[:, 0] > method.cap / 100]
            name = f"Cluster {number}, {words.DIMENSIONS[dim].lower()}"
            marker = {
                "color": palette.cluster_colour(number),
                "symbol": DIMENSION_SYMBOLS[dim],
                "size": 7,
            }
            traces.append(
                markers(
                    points[:, 0],
                    points[:, 1],
                    marker,
                    name=name,
                    hovertemplate=f"{name}<extra></extra>",
                )
            )
    traces.sort(key=lambda trace: -len(trace["x"]))  # The fullest lie underneath.
    return diagram_chart(traces, method, height=280, showlegend=False)
