"""The map, and beside it the same cities by strength and pieces."""

import streamlit as st

from segtopo.compare.clustering import Clustering
from segtopo.figures import cluster_cards
from segtopo.figures.trait_chart import trait_chart
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import elements, shell


def overview(clustering: Clustering, source: Source, found: str | None) -> None:
    cards = clustering.derived.get("cards", lambda: cluster_cards.cards(clustering, source.load()))
    left, right = st.columns([3, 2])
    with left:
        st.html(cluster_cards.legend(clustering))
        elements.city_map(clustering, "map", found=found)
    with right:
        if clustering.traits is None:
            st.html(cards)
            return
        dark = shell.dark()
        figure = clustering.derived.get(
            ("traits", dark, found), lambda: trait_chart(clustering, dark, found)
        )
        elements.city_chart(
            figure, "A dot for each city, by strength and pieces, coloured by cluster", "continuum"
        )
        st.caption("The third trait, centring, is not drawn, so clusters can overlap here.")
    st.html(cards)
