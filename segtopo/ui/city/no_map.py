"""In place of the map of a city whose tracts are not at hand."""

import streamlit as st

from segtopo.data.place import Place
from segtopo.data.years import YEARS
from segtopo.sources import catalogue
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import shell, visitor
from segtopo.ui.shared.fetching import fetch_with_progress


def no_map(place: Place, source: Source) -> None:
    """How to get a city's map, and one to try meanwhile."""
    city = place.name
    # The Bureau is asked for a city by its name, which must lie in one state.
    fetchable = place.kind in ("city", "area") and len(place.states) == 1
    with st.container(border=True):
        st.markdown(
            f"**No map yet.** The tracts of {shell.plain(city)} are not on this machine, so its "
            "bars cannot be shown on the ground."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if visitor.may_write() and fetchable and source.year in YEARS:
                if st.button("Fetch its tracts from the Census Bureau", type="primary"):
                    with shell.explained():
                        fetch_with_progress([city], source.year)
                        st.rerun()
            else:
                shell.link("Data", "Bring its tracts", {"tab": "import"})
            showcase = catalogue.showcase(source, visitor.sources())
            shell.link("City", f"Try {showcase}, which has a map", {"city": None, "feature": None})
