"""Clusters, the home page: which cities are segregated in a similar shape."""

from functools import partial

import streamlit as st

from segtopo.atlas.build import atlas_for
from segtopo.compare.clustering import cluster
from segtopo.figures import cluster_cards, words
from segtopo.figures.report import report
from segtopo.sources import catalogue
from segtopo.sources.samples import STATE_OUTLINES_SOURCE
from segtopo.ui.clusters import firmness, how_many, means, profile
from segtopo.ui.shared import elements, pickers, shell, visitor

with shell.page("Clusters"):
    st.title("Which cities are segregated in a similar shape?")
    with st.sidebar:
        source = pickers.source()
        data = source.load()
        settings, k = pickers.clustering(source)
        cities = pickers.cities(data)

    with shell.progress_bar("Measuring the shape of each city") as progress:
        atlas = atlas_for(data, settings, progress=progress)
        clustering = cluster(atlas, settings, k, cities, progress)
    st.markdown(words.clustering_lead(len(cities), k, settings))

    left, right = st.columns([2, 1])
    with left:
        st.html(cluster_cards.legend(clustering))
        elements.city_map(clustering, "map")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Click a city to open it.", width="content")
            shell.link("Learn", "What is a shape?", {})
            showcase = catalogue.showcase(source, visitor.sources())
            shell.link(
                "City", f"See the neighbourhoods of {showcase}", {"city": None, "feature": None}
            )
    with right:
        elements.drawn(cluster_cards.cards, clustering)
        with st.container(horizontal=True):
            elements.download_table(
                "Clusters as CSV", "clusters", clustering.table, **clustering.described()
            )
            elements.download("Report", "segtopo-report.html", lambda: report(clustering))
    st.markdown(f":material/info: {words.CAUTION}")
    st.caption(words.INDEX_MEANINGS)
    elements.credit(
        source,
        f"Settings: {words.settings_name(settings, clustering.groups)}. Close dots are moved "
        f"apart. State outlines: {STATE_OUTLINES_SOURCE}",
    )

    if clustering.fit.means:
        means.mean_diagrams(clustering)
    st.header("The shape of each cluster's most typical city")
    elements.drawn(cluster_cards.medoid_grid, clustering)

    elements.tabs(
        {
            "profile": ("What sets clusters apart?", partial(profile.profile, clustering)),
            "k": ("How many clusters?", partial(how_many.how_many, clustering)),
            "firmness": ("How firm are they?", partial(firmness.firmness, clustering)),
        }
    )
