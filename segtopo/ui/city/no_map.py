"""Above the sketch of a city whose tracts are not at hand."""

import streamlit as st

from segtopo.data.place import Place
from segtopo.data.years import YEARS
from segtopo.sources import catalogue
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import shell, visitor
from segtopo.ui.shared.fetching import fetch_with_progress

_ASKED_AS = {"city": "cities", "area": "cities", "county": "counties", "metro": "metros"}


def no_map(place: Place, source: Source, sketched: bool) -> None:
    """How to get a city's map, and one to try meanwhile."""
    # An area with no code is asked for as a city of that name, which must lie in one state.
    fetchable = source.year in YEARS and (bool(place.codes) or len(place.states) == 1)
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center"):
            lead = "This map is a sketch." if sketched else "No map yet."
            st.markdown(f"**{lead}** Its tracts are not on this machine.", width="content")
            if asked := visitor.may_write() and fetchable:
                asked = st.button("Fetch its tracts from the Census Bureau", type="primary")
            else:
                shell.link("Data", "Bring its tracts", {"tab": "import"})
            showcase = catalogue.showcase(source)
            shell.link(
                "City",
                f"Try {showcase}, which has its tracts",
                {"city": None, "places": None, "feature": None},
            )
        if asked:
            with shell.explained():
                fetch_with_progress(**{_ASKED_AS[place.kind]: [place.name]}, year=source.year)
                st.rerun()
