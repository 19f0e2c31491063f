"""The selected feature over a street map."""

import streamlit as st

from segtopo.figures.street_map import TILE_CREDIT, street_map
from segtopo.figures.study import Study
from segtopo.ui.shared import shell


def streets(study: Study, step: int, selected: int | None) -> None:
    # Not kept in the URL: opening a link must not send anything to a third party.
    wanted = st.toggle("Show the selected feature over a street map", key="streets")
    st.caption(
        "This loads map tiles from OpenFreeMap, which then sees your address and the area you look at. "
        + TILE_CREDIT
    )
    if wanted and selected is None:
        st.markdown("Click a bar or a dividing line above first.")
    elif wanted and selected is not None:
        deck = street_map(study.shape(selected, step), shell.dark())
        st.pydeck_chart(deck, height=460, alt="The selected core or line, over streets")
