"""A clustering as one HTML file with no script, which opens offline and prints."""

from html import escape
from pathlib import Path

import numpy as np

from segtopo.compare.clustering import Clustering
from segtopo.data.samples import STATE_OUTLINES_SOURCE
from segtopo.figures import cluster_cards, palette, words
from segtopo.figures.cluster_map import city_dots, layout_of
from segtopo.figures.national import HEIGHT, WIDTH
from segtopo.version import VERSION

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; max-width: 68rem; margin: 1.5rem auto; padding: 0 1rem; }
svg { width: 100%; }
th, td { padding: 0.2rem 0.7rem; text-align: left; }
.image-row, .card { break-inside: avoid; }
"""
_PIXELS = 300  # to each unit of the layout


def report(clustering: Clustering) -> str:
    provenance = clustering.atlas.provenance
    title = escape(f"The shape of segregation: {provenance.title}")
    settings = "".join(
        f"<tr><th>{name}</th><td>{escape(str(value))}</td></tr>"
        for name, value in clustering.described().items()
    )
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>{_STYLE}{Path(__file__).with_name("style.css").read_text(encoding="utf-8")}</style></head><body><main>
<h1>{title}</h1>
<p>{words.CAUTION} The mean silhouette is {clustering.silhouettes.mean():.2f}: near 1 clusters stand
apart, and near 0 they run together.</p>
{cluster_cards.legend(clustering)}
{_map(clustering)}{cluster_cards.cards(clustering, opened=True)}
<h2>The shape of each cluster's most typical city</h2>{cluster_cards.medoid_grid(clustering)}
<h2>What sets clusters apart</h2>
<p>{words.PROFILE} {words.INDEX_MEANINGS}</p>
{cluster_cards.profile_heatmap(clustering)}
<h2>Settings</h2><table>{settings}</table>
<h2>Sources</h2><p>{escape(provenance.title)}. {escape(provenance.source)}</p>
<p>State outlines: {STATE_OUTLINES_SOURCE} Close dots are moved apart.</p>
<p>Made with segtopo {VERSION}, after Friesen and Ziegelmeier (arXiv 2410.10886) and Kauba and
Weighill (arXiv 2310.08334).</p></main></body></html>
"""


def _map(clustering: Clustering) -> str:
    _, layout = layout_of(clustering)
    flip, radius = np.array([_PIXELS, -_PIXELS]), layout.radius * _PIXELS
    states = "".join(
        f"M{' '.join(map(str, (ring * flip).round(1).ravel()))}z" for ring in layout.states
    )
    dots = [
        f'<g transform="translate({" ".join(map(str, (dot["place"] * flip).round(1)))})">'
        f"<title>{escape(dot['city'])}: {dot['note']}</title>"
        f'<circle r="{radius:.1f}" fill="{dot["colour"]}" stroke="#111" stroke-width="{4 * dot["medoid"]}"/>'
        f'<text dy=".35em" fill="{palette.ink_on(dot["colour"])}">{dot["mark"]}</text></g>'
        for dot in city_dots(clustering)
    ]
    box = " ".join(f"{side * _PIXELS:.0f}" for side in (-WIDTH / 2, -HEIGHT / 2, WIDTH, HEIGHT))
    return (
        f'<svg viewBox="{box}" role="img" aria-label="Map of cities by cluster" text-anchor="middle" '
        f'font-size="{1.2 * radius:.1f}"><path d="{states}" fill="#e3e6ea" stroke="#fff"/>{"".join(dots)}</svg>'
    )
