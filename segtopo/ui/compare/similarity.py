"""The similarity map, and what total persistence goes with."""

from collections.abc import Sequence

import streamlit as st

from segtopo.atlas.build import atlas_for
from segtopo.compare.clustering import cluster
from segtopo.compare.embedding import FEWEST_FOR_OUTLIERS, OUTLYING
from segtopo.compare.similarity import correlation, group_figures, similarity_map
from segtopo.data.groups import partner_of
from segtopo.figures import words
from segtopo.figures.compare_charts import city_scatter
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import elements, pickers, shell


def similarity(family: Sequence[Source]) -> None:
    with st.sidebar:
        source = pickers.year(family)
        data = source.load()
        settings, k = pickers.clustering(source)
        cities = pickers.cities(data)
    with shell.progress_bar("Comparing cities") as progress:
        atlas = atlas_for(data, settings, progress=progress)
        clustering = cluster(atlas, settings, k, cities, progress)
    table = similarity_map(clustering)
    outliers = table[table["outlier"]].sort_values("outlier_factor", ascending=False)
    left, right = st.columns([3, 1])
    with left:
        st.markdown(
            "Cities that are alike lie close together (multidimensional scaling). Directions mean "
            f"nothing, and flattening distorts distances by about {table.attrs['stress']:.0%}. Click a city to open it."
        )
        figure = city_scatter(
            table["x"],
            table["y"],
            ("", ""),
            table["cluster"],
            {city: city for city in outliers.index},
            480,
            to_scale=True,
        )
        elements.city_chart(
            figure, "Cities placed by similarity, coloured by cluster", "similarity"
        )
    with right:
        st.markdown("**Unusual cities (outliers)**", help=words.HELP["outlier"])
        if table["outlier_factor"].isna().all():
            st.markdown(f"Finding them takes at least {FEWEST_FOR_OUTLIERS} cities that differ.")
        elif outliers.empty:
            st.markdown(f"None has an outlier factor of {OUTLYING:g} or more. These come closest:")
        for city, factor in table["outlier_factor"].dropna().nlargest(len(outliers) or 3).items():
            shell.link("City", f"{city} ({factor:.1f})", {"city": city})
        elements.download_table(
            "Map as CSV", "similarity", table.reset_index, **clustering.described()
        )

    st.subheader("Does the amount of shape only reflect size?")
    with st.container(width=300):
        group = pickers.group(atlas.groups)
    st.caption(
        f"{words.HELP['total_persistence']} The closer r is to 1, the more it repeats the other figure."
    )
    figures, name = (
        group_figures(atlas, settings.method, group).loc[cities],
        words.group_name(group),
    )
    titles = {
        "population": "Population",
        "group_population": f"{name} population",
        "dissimilarity": words.figure_name(
            ("dissimilarity", group, partner_of(group, atlas.groups))
        ),
    }
    for column, (other, title) in zip(st.columns(3), titles.items(), strict=True):
        with column:
            st.markdown(f"**{correlation(figures[other], figures['total_persistence'])}**")
            figure = city_scatter(
                figures[other], figures["total_persistence"], (title, "Total persistence")
            )
            elements.city_chart(figure, f"Total persistence against {title}", other)
    described = {"data": source.provenance.title, "group": group, **settings.method._asdict()}
    elements.download_table(
        "These figures as CSV", "total persistence", figures.reset_index, **described
    )
    elements.credit(source, f"Settings: {words.settings_name(settings, clustering.groups)}.")
