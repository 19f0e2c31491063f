"""A clustering in HTML: its legend, a card for each cluster and the grid of medoid images."""

from collections.abc import Mapping
from html import escape

import numpy as np

from segtopo.compare.clustering import NO_BARS, Clustering
from segtopo.figures import palette, words
from segtopo.figures.image_grid import image_key, image_row


def chip(mark: object, colour: str) -> str:
    style = f"background:{colour};color:{palette.ink_on(colour)}"
    return f'<span class="chip" style="{style}">{mark}</span>'


def cluster_chip(cluster: int) -> str:
    return chip(cluster, palette.cluster_colour(cluster))


def legend(clustering: Clustering, colours: Mapping[int, str] | None = None) -> str:
    entries = [
        f"{chip(number, colours[number]) if colours else cluster_chip(number)} "
        + words.counted(size, "city", "cities")
        for number, size in clustering.labels.value_counts().sort_index().items()
    ]
    if clustering.without_bars:
        entries.append(
            f"{chip('×', palette.NEUTRAL)} {len(clustering.without_bars)} with {NO_BARS}"
        )
    entries.append('<span class="chip ringed"></span> most typical (medoid)')
    return f'<div class="legend">{"".join(f"<span>{entry}</span>" for entry in entries)}</div>'


def cards(clustering: Clustering, opened: bool = False) -> str:
    """Each cluster's medoid, description and members, and then the cities without bars."""
    parts = [
        _card(
            f"{cluster_chip(number)} Like {escape(medoid)}",
            words.cluster_summary(clustering.profile, number),
            clustering.members(number),
            "most typical first",
            opened,
        )
        for number, medoid in enumerate(clustering.medoids, start=1)
    ]
    if clustering.without_bars:
        parts.append(
            _card(
                f"{chip('×', palette.NEUTRAL)} {NO_BARS.capitalize()}",
                "The chosen groups give these cities no feature at all, so they have no shape "
                "to compare and are in no cluster.",
                list(clustering.without_bars),
                "by name",
                opened,
            )
        )
    return f'<div class="cards">{"".join(parts)}</div>'


def _card(heading: str, summary: str, members: list[str], order: str, opened: bool) -> str:
    return (
        f'<div class="card"><b>{heading}</b><p>{escape(summary)}</p><details{" open" * opened}><summary>'
        f"{words.counted(len(members), 'city', 'cities')}, {order}</summary>"
        f"<p>{' · '.join(map(escape, members))}</p></details></div>"
    )


def medoid_grid(clustering: Clustering) -> str:
    """The medoids' persistence images: cluster by group by dimension, on one scale."""
    images, method = clustering.medoid_images(), clustering.settings.method
    rows = [
        f'<div class="image-row"><b>{cluster_chip(number)} {escape(medoid)}</b>'
        f"{image_row(own, medoid, clustering.groups, method, images.max())}</div>"
        for number, (medoid, own) in enumerate(
            zip(clustering.medoids, images, strict=True), start=1
        )
    ]
    width = f"min(100%, {17 * len(clustering.groups)}rem)"
    return (
        f'{image_key(method)}<div class="image-rows" style="--width:{width}">{"".join(rows)}</div>'
    )


def profile_heatmap(clustering: Clustering) -> str:
    """Mean z-scores, figure by cluster, beside the share of each figure that clusters explain."""
    profile = clustering.profile
    heads = "".join(
        f'<th scope="col">{cluster_chip(number)}</th>' for number in profile.z_scores.index
    )
    rows = []
    for figure, z_scores, means, explained in zip(
        profile.z_scores.columns,
        profile.z_scores.T.to_numpy(),
        profile.means.T.to_numpy(),
        profile.explained,
        strict=True,
    ):
        shades = palette.shades(palette.DIVERGING, np.nan_to_num(z_scores) / 3 + 0.5)
        cells = "".join(
            f'<td style="background:{shade}">{"" if np.isnan(z_score) else f"{round(z_score, 1) + 0:+.1f}"} '
            f"<small>({words.figure_value(figure, mean)})</small></td>"
            for shade, z_score, mean in zip(shades, z_scores, means, strict=True)
        )
        bar = (
            ""
            if np.isnan(explained)
            else f'<i style="width:{70 * explained:.0f}%"></i> {explained:.0%}'
        )
        name = escape(words.capitalised(words.figure_name(figure)))
        rows.append(f'<tr><th scope="row">{name}</th>{cells}<td class="explained">{bar}</td></tr>')
    return (
        '<div class="profile" tabindex="0" role="group" aria-label="Cluster profiles"><table><tr><th>Cluster</th>'
        f'{heads}<th scope="col">Variance explained</th></tr>{"".join(rows)}</table></div>'
    )
