"""What the clusters are made of, and which cities are firm in them."""

import pandas as pd
import streamlit as st

from segtopo.compare.clustering import Clustering
from segtopo.compare.makeup import makeup
from segtopo.compare.stability import FIRM_FROM
from segtopo.figures import cluster_cards, cluster_charts, cluster_words, words
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import elements, shell


def made_of(clustering: Clustering, earlier: Source | None) -> None:
    with shell.progress_bar("Clustering again in other ways") as progress:
        found = makeup(clustering, earlier.load() if earlier else None, progress)
    st.html(cluster_cards.makeup_table(found))
    st.caption(words.AGREEMENT)
    refits = found.refits
    st.markdown(
        f"**{refits.firm.sum():,} of {words.counted(len(refits.firm), *clustering.nouns)}** are firm: they stay "
        f"in their cluster in at least {FIRM_FROM:.0%} of the refits, and are no nearer to another."
    )
    figure = cluster_charts.city_bars(clustering, refits.firmness, "Stays in its cluster", ".0%")
    elements.chart(figure, "How often each city stayed in its cluster", "firmness")
    table = pd.concat(
        [
            clustering.labels,
            cluster_words.standings(clustering, found),
            refits.firmness,
            refits.firm,
        ],
        axis=1,
    )
    st.dataframe(
        table.sort_values(["firm", "firmness"]).drop(columns="firm").reset_index(),
        hide_index=True,
        height=300,
        alt="Cities from the least firm to the most",
        column_config={
            "city": "City",
            "cluster": "Cluster",
            "standing": "Standing",
            "firmness": st.column_config.ProgressColumn(
                "Stays in its cluster", format="percent", min_value=0, max_value=1
            ),
        },
    )
