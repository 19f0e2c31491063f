"""What sets the clusters apart."""

import pandas as pd
import streamlit as st

from segtopo.compare.clustering import Clustering
from segtopo.figures import cluster_cards, words
from segtopo.ui.shared import elements


def profile(clustering: Clustering) -> None:
    st.markdown(words.PROFILE)
    elements.drawn(cluster_cards.profile_heatmap, clustering)
    size = clustering.profile.explained_log_population
    st.caption(
        words.INDEX_MEANINGS
        + (
            ""
            if pd.isna(size)
            else f" Clusters explain {size:.0%} of the variance of log population."
        )
    )
    elements.download_table(
        "Profile as CSV", "profile", clustering.profile.table, **clustering.described()
    )
