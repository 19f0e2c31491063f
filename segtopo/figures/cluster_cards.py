"""A clustering in HTML: its legend, a card for each cluster and the grid of medoid images."""

from collections.abc import Mapping
from html import escape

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
