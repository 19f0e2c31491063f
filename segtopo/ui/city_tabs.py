"""The parts of the City page around the linked view."""

import numpy as np
import streamlit as st

from segtopo.build import atlas_for
from segtopo.compare.clustering import NO_BARS, cluster
from segtopo.compare.distances import nearest_cities
from segtopo.compare.placement import place_among
from segtopo.data import library
from segtopo.data.library import Source
from segtopo.data.states import state_of
from segtopo.figures import city_charts, city_exports, words
from segtopo.figures.cluster_cards import cluster_chip
from segtopo.figures.street_map import street_map
from segtopo.settings import ATLAS_YEARS, DEFAULT_YEAR, Settings
from segtopo.study import Study
from segtopo.topology.chance import CONFIDENCE
from segtopo.ui import data_tabs, elements, pickers, shell, visitor


def no_map(city: str, source: Source) -> None:
    """How to get a city's map, and one to try meanwhile."""
    with st.container(border=True):
        st.markdown(
            f"**No map yet.** The tracts of {shell.plain(city)} are not on this machine, so its "
            "bars cannot be shown on the ground."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if visitor.may_write() and state_of(city) and source.year in ATLAS_YEARS:
                if st.button("Fetch its tracts from the Census Bureau", type="primary"):
                    with shell.explained():
                        data_tabs.fetch_with_progress([city], source.year)
                        st.rerun()
            else:
                shell.link("Data", "Bring its tracts", {"tab": "import"})
            showcase = library.showcase(source, visitor.sources())
            shell.link("City", f"Try {showcase}, which has a map", {"city": None, "feature": None})


def among_cities(city: str, source: Source, settings: Settings) -> None:
    if len(source.names) == 1:
        st.markdown("This data holds no other city. The next tab places it among the 112.")
        return
    with shell.progress_bar("Measuring the other cities") as progress:
        atlas = atlas_for(source.load(), settings, progress=progress)
    settings = pickers.chosen_settings(settings, atlas.groups)
    left, right = st.columns([3, 2])
    with left:
        st.dataframe(
            city_charts.ranked_figures(atlas, city),
            hide_index=True,
            height="content",
            alt="The city's figures and ranks",
        )
        st.caption(words.INDEX_MEANINGS)
    with right:
        with shell.explained():
            clustering = cluster(atlas, settings, min(pickers.chosen_k(), len(atlas.names)))
            if number := clustering.labels.get(city):
                st.html(f"<b>{cluster_chip(number)} Cluster {number} of {clustering.k}</b>")
                summary = words.cluster_summary(clustering.profile, number)
                st.markdown(shell.plain(f"Like {clustering.medoids[number - 1]}. {summary}"))
            else:
                st.markdown(f"In no cluster: it has {NO_BARS}.")
        if nearest := list(nearest_cities(atlas, city, settings).index):
            st.markdown("**Most alike in shape**")
            _city_links(nearest, {})
    groups = settings.groups_among(atlas.groups)
    elements.credit(source, f"Settings: {words.settings_name(settings, groups)}.")


def among_the_112(city: str, source: Source, settings: Settings) -> None:
    reference = library.national(source.year if source.year in ATLAS_YEARS else DEFAULT_YEAR)
    settings = pickers.chosen_settings(settings, source.load().groups)
    with shell.progress_bar("Measuring the cities") as progress:
        placed = place_among(
            source.load(), reference.load(), settings, pickers.chosen_k(), [city], progress
        ).iloc[0]
    if placed["note"]:
        st.markdown(f"It cannot be placed: it has {NO_BARS}.")
        return
    st.html(f"<b>{cluster_chip(placed['cluster'])} Nearest to cluster {placed['cluster']}</b>")
    st.markdown(
        shell.plain(f"That cluster's most typical city is {placed['medoid']}. Most alike in shape:")
    )
    _city_links(placed["nearest"].split("; "), {"data": reference.family})
    st.caption(
        shell.plain(
            f"This compares two sources: “{source.provenance.title}” and “{reference.provenance.title}”. "
            "Units of another size, or groups defined another way, change a city's bars."
        )
    )


def _city_links(cities: list[str], changes: dict[str, str]) -> None:
    with st.container(gap="xsmall"):
        for city in cities:
            shell.link("City", city, {**changes, "city": city})


def chance(study: Study) -> None:
    kind = study.city.unit_kind
    with shell.progress_bar("Shuffling") as progress:
        test = study.shuffles(progress)
    st.markdown(city_charts.shuffle_verdict(test, kind))
    if not np.isnan(test.ratio):
        elements.chart(
            city_charts.shuffle_chart(test),
            "Total persistence of the city and of its shuffles",
            "shuffles",
        )
    st.caption(
        f"A shuffle deals the same {kind}s out to random places. Nearly every real city differs "
        "from its shuffles, so the ratio says more than the p-value. Both are seeded."
    )
    with shell.progress_bar("Redrawing the counts") as progress:
        noise = study.noise(progress)
    st.markdown(
        f"**{noise['could_be_noise'].sum():,} of {words.counted(len(noise), 'bar')}** could be "
        f"small-count noise. The rest outlast {CONFIDENCE:.0%} of random redraws of the counts."
    )


def streets(study: Study, selected: int | None) -> None:
    # Not kept in the URL: opening a link must not send anything to a third party.
    wanted = st.toggle("Show the selected feature over a street map", key="streets")
    st.caption(
        "This loads map tiles from CARTO, which then sees your address and the area you look at."
    )
    if wanted and selected is None:
        st.markdown("Click a bar above first.")
    elif wanted and selected is not None:
        deck = street_map(study.city, study.features[selected], shell.dark())
        st.pydeck_chart(deck, height=460, alt="The selected feature's core and reach, over streets")


def downloads(study: Study, source: Source, caption: str, selected: int | None) -> None:
    diagram = study.diagram
    name = f"{study.city.name} {diagram.group}"
    with st.container(horizontal=True):
        elements.download_table(
            "Bars as CSV",
            f"{name} bars",
            study.table,
            data=source.provenance.title,
            **diagram.method._asdict(),
        )
        elements.download(
            "Cores as GeoJSON",
            elements.file_name(name, "cores", suffix=".geojson"),
            lambda: city_exports.cores(diagram, study.features).to_json(),
        )
        elements.download(
            "Web map as HTML",
            elements.file_name(name, "map", suffix=".html"),
            lambda: city_exports.web_map(diagram, study.features, caption, selected),
        )
    st.caption(
        "The figure, with its caption and source, is saved by the button under the barcode. The "
        "web map needs the internet to open. This page's address restores the whole view."
    )
