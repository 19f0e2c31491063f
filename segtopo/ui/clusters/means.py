"""Each cluster's Fréchet mean."""

import streamlit as st

from segtopo.compare.clustering import Clustering
from segtopo.figures import cluster_charts, words
from segtopo.ui.shared import elements, shell


def mean_diagrams(clustering: Clustering) -> None:
    st.header("Each cluster's average diagram")
    st.markdown(
        "Each dot is a bar of the cluster's centre (its Fréchet mean). A dot far from the diagonal "
        "is a strong feature that most of the cluster's cities have."
    )
    for number, group in enumerate(clustering.groups):
        if number % 4 == 0:
            columns = st.columns(4)
        with columns[number % 4]:
            st.markdown(f"**{shell.plain(words.group_name(group))}**")
            elements.chart(
                cluster_charts.mean_diagram(clustering, number),
                "Each cluster's mean diagram",
                f"mean {number}",
            )
