"""Charts that say what a clustering means, and how far to trust it."""

import pandas as pd
import plotly.graph_objects as go

from segtopo.compare.clustering import Clustering
from segtopo.compare.profile import Profile
from segtopo.figures import palette, words
from segtopo.figures.charts import (
    DIMENSION_SYMBOLS,
    axis,
    chart,
    colour_scale,
    diagram_chart,
    markers,
    text,
    vertical_line,
)


def profile_heatmap(profile: Profile) -> go.Figure:
    """Mean z-scores, figure by cluster, beside the share of each figure that clusters explain."""
    figures = list(profile.z_scores.columns)
    names = [text(words.capitalised(name)) for name in map(words.figure_name, figures)]
    z_scores = profile.z_scores.T.to_numpy()
    heatmap = {
        "type": "heatmap",
        "x": [str(number) for number in profile.z_scores.index],
        "y": names,
        "z": z_scores,
        "zmin": -1.5,
        "zmax": 1.5,
        "colorscale": colour_scale(palette.DIVERGING),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "text": [
            ["" if pd.isna(z) else f"{z:+.1f}" for z in row] for row in z_scores.round(1) + 0.0
        ],
        "texttemplate": "%{text}",
        "textfont": {"color": "#111111"},
        "customdata": [
            [words.figure_value(each, mean) for mean in profile.means[each]] for each in figures
        ],
        "hovertemplate": "Cluster %{x}<br>%{y}: %{customdata} on average<extra></extra>",
    }
    bars = {
        "type": "bar",
        "orientation": "h",
        "xaxis": "x2",
        "x": profile.explained.to_numpy(),
        "y": names,
        "marker": {"color": palette.NEUTRAL},
        "texttemplate": "%{x:.0%}",
        "textposition": "outside",
        "cliponaxis": False,
        "hovertemplate": "Clusters explain %{x:.0%} of the variance of %{y}<extra></extra>",
    }
    return chart(
        [heatmap, bars],
        height=70 + 30 * len(figures),
        xaxis=axis("Cluster", domain=[0, 0.68], side="top", type="category"),
        xaxis2=axis(
            "Explained",
            domain=[0.72, 1],
            side="top",
            range=[0, 1.25],
            showticklabels=False,
            anchor="y",
        ),
        yaxis=axis(autorange="reversed", type="category"),
        showlegend=False,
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
