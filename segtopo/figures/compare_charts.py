"""Charts that set clusterings, or cities, beside each other."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from segtopo.compare.methods import Comparison
from segtopo.figures import palette
from segtopo.figures.charts import axis, chart, heatmap, heatmap_chart, markers, text

_BLUES = ("#ffffff", "#c6dbef", "#85bcdb", "#4292c6")


def matched_colours(comparison: Comparison) -> dict[int, str]:
    return {
        number: palette.cluster_colour(other) for number, other in comparison.counterparts.items()
    }


def sankey(comparison: Comparison) -> go.Figure:
    flows = comparison.table.reset_index().groupby(["first", "second"])["city"].agg(list)
    first, second = (flows.index.get_level_values(side).to_numpy() for side in ("first", "second"))
    left, right = range(1, first.max() + 1), matched_colours(comparison)
    trace = {
        "type": "sankey",
        "valueformat": "d",
        "node": {
            "label": [*(f"A {number}" for number in left), *(f"B {number}" for number in right)],
            "color": [*map(palette.cluster_colour, left), *right.values()],
            "line": {"width": 0},
        },
        "link": {
            "source": (first - 1).tolist(),
            "target": (second - 1 + len(left)).tolist(),
            "value": flows.map(len).tolist(),
            "color": [
                "rgba({},{},{},0.35)".format(*palette.rgb(palette.cluster_colour(each)))
                for each in first
            ],
            "customdata": [
                "<br>".join(map(text, cities[:12])) + "<br>…" * (len(cities) > 12)
                for cities in flows
            ],
            "hovertemplate": "%{customdata}",
        },
    }
    return chart([trace], height=380)


def agreement_heatmap(table: pd.DataFrame) -> go.Figure:
    """A heatmap reports no clicks, so unseen markers lie over its cells."""
    cells = heatmap(
        table,
        _BLUES,
        0,
        1,
        ".2f",
        xgap=2,
        ygap=2,
        textfont={"color": "#000"},
        hoverinfo="skip",
        hovertemplate=None,
    )
    row, column = np.indices(table.shape).reshape(2, -1)
    targets = markers(
        np.array(cells["x"])[column],
        np.array(cells["y"])[row],
        {"symbol": "square", "size": 44, "opacity": 0},
        customdata=np.column_stack([row, column]).tolist(),
        hovertemplate="%{y}<br>%{x}<br>Click to compare them<extra></extra>",
    )
    # Columns carry only the rows' numbers, which leaves the cells room on a phone.
    numbers, last = list(range(1, len(table) + 1)), len(table) - 0.5
    rows = [f"{name} · {number}" for name, number in zip(cells["y"], numbers, strict=True)]
    plain = {"type": "category", "showgrid": False, "fixedrange": True, "tickvals": cells["y"]}
    return chart(
        [cells, targets],
        80 + 44 * len(table),
        xaxis=axis(ticktext=numbers, range=[-0.5, last], tickangle=0, **plain),
        yaxis=axis(ticktext=rows, range=[last, -0.5], **plain),
        showlegend=False,
    )


def consensus_heatmap(together: pd.DataFrame) -> go.Figure:
    cells = heatmap(
        together.astype("float32"),
        _BLUES,
        0,
        1,
        hovertemplate="%{y}<br>%{x}<br>Together in %{z:.0%} of settings<extra></extra>",
        colorbar={"thickness": 12, "len": 0.6, "tickformat": ".0%"},
    )
    return heatmap_chart([cells], 460, showticklabels=False)


def city_scatter(
    x: pd.Series,
    y: pd.Series,
    titles: tuple[str, str],
    clusters: pd.Series | None = None,
    ringed: Mapping[str, str] | None = None,
    height: int = 320,
    to_scale: bool = False,
) -> go.Figure:
    """A dot for each city, coloured by cluster if given. `ringed` cities are marked and labelled."""
    sets = x.index.groupby(clusters) if clusters is not None else {0: x.index}
    traces = [
        markers(
            x[cities],
            y[cities],
            {
                "color": palette.cluster_colour(number or 1),
                "size": 10 if number else 8,
                "opacity": 0.85,
            },
            name=f"Cluster {number}",
            customdata=[[city, text(city)] for city in cities],
            hovertemplate="%{customdata[1]}"
            + ("" if to_scale else "<br>%{x:,.3~r}, %{y:,.3~r}")
            + "<extra></extra>",
        )
        for number, cities in sets.items()
    ]
    if ringed:
        rings = {
            "symbol": "circle-open",
            "size": 17,
            "color": palette.SELECTED,
            "line": {"width": 2},
        }
        labels = {
            "mode": "markers+text",
            "text": list(map(text, ringed.values())),
            "textposition": "top center",
        }
        traces.append(
            markers(
                x[list(ringed)],
                y[list(ringed)],
                rings,
                hoverinfo="skip",
                showlegend=False,
                cliponaxis=False,
            )
            | labels
        )
    bare = {"showticklabels": False, "showgrid": False, "zeroline": False} if to_scale else {}
    return chart(
        traces,
        height,
        xaxis=axis(text(titles[0]), **bare),
        yaxis=axis(text(titles[1]), **bare, **({"scaleanchor": "x"} if to_scale else {})),
        showlegend=clusters is not None,
    )
