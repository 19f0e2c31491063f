"""Charts and tables of the classical indices, emergent classes and sequences."""

from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from segtopo.compare.profile import partner_of
from segtopo.figures import palette, words
from segtopo.figures.charts import axis, chart, heatmap, heatmap_chart, markers, text
from segtopo.figures.city_plan import Plan
from segtopo.figures.cluster_cards import chip
from segtopo.figures.scene import Scene, map_part
from segtopo.indices.catalogue import INDICES
from segtopo.indices.classes import CategoryTree, representation
from segtopo.sequences.clustering import Sequences


def ranking_columns(group: str, available: tuple[str, ...]) -> dict[str, tuple[str, str, str]]:
    """For each column of a ranking: its heading, its meaning and its number format."""
    name, partner = (
        words.group_name(group),
        words.group_name(partner_of(group, available)) or "the rest",
    )
    columns = {
        "population": ("Population", words.HELP["size"], "localized"),
        "share": (f"{name} share", "The group's percent of the city.", "%.1f"),
        "total_persistence": ("Total persistence", words.HELP["total_persistence"], "%.3g"),
        "shuffle_ratio": ("Shuffle ratio", words.HELP["shuffle_ratio"], "%.2f"),
    }
    headings = {
        "dissimilarity": f" from {partner}",
        "exposure": f" to {partner}",
        "theil_all_groups": ", all groups",
    }
    for column in (*INDICES, "theil_all_groups"):
        entry = INDICES[column.removesuffix("_all_groups")]
        form = "%.2f" if column in ("moran", "divergence") else "%.1f"
        columns[column] = (
            words.capitalised(entry.name) + headings.get(column, ""),
            f"{entry.meaning} ({entry.citation})",
            form,
        )
    return columns


def doubts_table(indices: pd.DataFrame, group: str) -> str:
    """One group's indices in one city, and those of all groups, as HTML."""

    def row(
        index: str, own: str, other: str, value: float, low: float, high: float, random: float
    ) -> dict[str, str]:
        entry, digits = INDICES[index], 3 if index in ("moran", "divergence") else 1
        whom = (
            f" {'to' if index == 'exposure' else 'from'} {words.group_name(other)}"
            if other
            else ""
            if own
            else ", all groups"
        )

        def shown(number: float) -> str:
            return "" if pd.isna(number) else f"{round(number, digits) + 0:.{digits}f}"

        return {
            "Index": words.capitalised(entry.name) + whom,
            "Value": shown(value) or "not defined",
            "95% interval": shown(low) and f"{shown(low)} to {shown(high)}",
            "If placed at random": shown(random),
            "Meaning": entry.meaning,
            "Source": entry.citation,
        }

    own = indices[indices["group"].isin([group, ""])].drop(columns="city")
    table = pd.DataFrame([row(*each) for each in own.itertuples(index=False)]).to_html(
        index=False, border=0, justify="left"
    )
    return f'<div class="plain" tabindex="0" role="group" aria-label="Indices">{table}</div>'


def exposure_heatmap(exposure: pd.DataFrame) -> go.Figure:
    named = exposure.rename(index=words.group_name, columns=words.group_name)
    cells = heatmap(
        named, palette.DIVERGING, 0.5, 1.5, ".2f", xgap=1, ygap=1, textfont={"color": "#000"}
    )
    return heatmap_chart([cells], 420)


def tree_chart(tree: CategoryTree, accepted: int) -> go.Figure:
    """The merges from left to right in the order they were made."""
    from scipy.cluster.hierarchy import leaves_list

    order = leaves_list(tree.linkage)
    x, y, traces = [0.0] * len(order), np.argsort(order).astype(float).tolist(), []
    for step, (first, second) in enumerate(tree.linkage[:, :2].astype(int)):
        x.append(step + 1)
        y.append((y[first] + y[second]) / 2)
        kept = step < accepted
        line = {
            "color": palette.CLUSTERS[0] if kept else palette.NEUTRAL,
            "width": 3 if kept else 1.5,
            "dash": "solid" if kept else "dot",
        }
        traces.append(
            markers(
                [x[first], x[-1], x[-1], x[second]],
                [y[first], y[first], y[second], y[second]],
                {},
                mode="lines",
                line=line,
                name="Accepted" if kept else "Not clearly above chance",
                showlegend=step in (0, accepted),
                hoverinfo="skip",
            )
        )
    labels = [f" {each:.2f}" for each in tree.exposure]
    traces.append(
        markers(
            x[len(order) :],
            y[len(order) :],
            {},
            mode="text",
            text=labels,
            textposition="top right",
            showlegend=False,
            hoverinfo="skip",
        )
    )
    names = [text(words.group_name(tree.categories[leaf])) for leaf in order]
    return chart(
        traces,
        420,
        xaxis=axis(
            "Order of merging, with each merge's exposure",
            dtick=1,
            range=[0, len(order) + 0.2],
            zeroline=False,
        ),
        yaxis=axis(
            tickvals=list(range(len(order))), ticktext=names, showgrid=False, zeroline=False
        ),
    )


def class_scene(plan: Plan, counts: pd.DataFrame) -> Scene:
    """Where each class is over-represented. `counts` has a column for each class."""
    estimate, names = representation(counts), [words.group_name(each) for each in counts]
    signs = estimate.sign.reindex(counts.index, fill_value=0).to_numpy()
    strongest = np.where(signs > 0, estimate.value.reindex(counts.index).to_numpy(), 0)
    colours = (palette.DIVERGING[2], *palette.GROUPS)
    most = plan.classed(
        "Most over-represented class",
        np.where(strongest.any(axis=1), strongest.argmax(axis=1) + 1, 0),
        ["None", *names],
        colours,
    )
    levels = ["Under-represented", "As expected", "Over-represented"]
    each = [
        plan.classed(name, own + 1, levels, palette.DIVERGING[::2])
        for name, own in zip(names, signs.T, strict=True)
    ]
    return Scene.of({"map": map_part(plan, [most, *each])})


def strips(sequences: Sequences, labels: pd.Series, colours: dict[str, str]) -> str:
    """Each city's rings as a strip, under its cluster."""

    def strip(city: str) -> str:
        codes = sequences.codes[sequences.ids.get_loc(city)]
        ends = np.flatnonzero(np.diff(codes.astype(int), append=-1))
        stops = ",".join(
            f"{colours[sequences.states[codes[end]]]} 0 {100 * (end + 1) / len(codes):.1f}%"
            for end in ends
        )
        said = escape(", ".join(words.group_name(sequences.states[codes[end]]) for end in ends))
        style = f"background:linear-gradient(90deg,{stops})"
        return f'<span>{escape(city)}</span><i role="img" aria-label="{said}" style="{style}"></i>'

    key = "".join(
        f"<span>{chip('', colour)} {escape(words.group_name(state))}</span>"
        for state, colour in colours.items()
    )
    blocks = "".join(
        f'<div class="card"><b>Cluster {number}: {words.counted(len(cities), "city", "cities")}</b>'
        f'<div class="strips"><span></span><span class="ends"><span>centre</span><span>edge</span></span>'
        f"{''.join(map(strip, cities))}</div></div>"
        for number, cities in labels.index.groupby(labels).items()
    )
    return f'<div class="legend">{key}</div><div class="cards top">{blocks}</div>'
