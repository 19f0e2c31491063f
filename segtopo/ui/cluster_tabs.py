"""The tabs under the Clusters map."""

import pandas as pd
import streamlit as st

from segtopo.compare.clustering import Clustering
from segtopo.compare.stability import KEPT_SHARE
from segtopo.figures import cluster_cards, cluster_charts, words
from segtopo.ui import elements, pickers, shell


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


def how_many(clustering: Clustering) -> None:
    with shell.progress_bar("Trying each K") as progress:
        elbow = clustering.elbow(pickers.LARGEST_K, progress)
    left, right = st.columns(2)
    with left:
        st.markdown("**Elbow.** More clusters always fit better. A sharp bend would suggest a K.")
        figure = cluster_charts.elbow_chart(
            elbow["distortion"],
            clustering.k,
            "Sum of distances to medoids"
            if clustering.settings.algorithm == "k-medoids"
            else "Sum of squared distances to means",
        )
        elements.chart(figure, "The sum of distances to centres for each K", "elbow")
    with right:
        st.markdown("**Silhouette.** Near 1, clusters stand apart. Near 0, they run together.")
        figure = cluster_charts.elbow_chart(elbow["silhouette"], clustering.k, "Mean silhouette")
        elements.chart(figure, "The mean silhouette for each K", "mean silhouette")
    st.markdown(
        f"At K = {clustering.k} the mean silhouette is **{clustering.silhouettes.mean():.2f}**. "
        "A city below zero is, on average, nearer to another cluster than to its own."
    )
    figure = cluster_charts.city_bars(clustering, clustering.silhouettes, "Silhouette", ".2f")
    elements.chart(figure, "Each city's silhouette, by cluster", "silhouettes")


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
