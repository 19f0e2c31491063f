"""Whether the clusters outlast refits."""

import pandas as pd
import streamlit as st

from segtopo.compare.clustering import Clustering
from segtopo.compare.stability import KEPT_SHARE
from segtopo.figures import cluster_charts
from segtopo.ui.shared import elements, shell


def firmness(clustering: Clustering) -> None:
    with shell.progress_bar("Clustering again without some cities") as progress:
        stability = clustering.stability(progress=progress)
    st.markdown(
        f"The cities were clustered again {stability.refits} times, each time on a random {KEPT_SHARE:.0%} "
        f"of them. The results agree with this one at **{stability.mean_ari:.2f}** on average "
        "(adjusted Rand index: 1 is identical, 0 is chance). A city's firmness is how often it "
        "stayed in its cluster."
    )
    figure = cluster_charts.city_bars(clustering, stability.firmness, "Firmness", ".0%")
    elements.chart(figure, "How often each city stayed in its cluster", "firmness")
    table = pd.concat([clustering.labels, stability.firmness], axis=1).sort_values("firmness")
    st.dataframe(
        table.reset_index(),
        hide_index=True,
        height=300,
        alt="Cities from the least firm to the most",
        column_config={
            "city": "City",
            "cluster": "Cluster",
            "firmness": st.column_config.ProgressColumn(
                "Firmness", format="percent", min_value=0, max_value=1
            ),
        },
    )
