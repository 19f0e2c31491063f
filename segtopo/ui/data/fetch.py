"""Fetching from the Census Bureau."""

from typing import TYPE_CHECKING

import streamlit as st

from segtopo.data.units import LEVELS
from segtopo.data.years import YEARS
from segtopo.figures import words
from segtopo.sources import catalogue
from segtopo.ui.data.parts import open_links, report, rule_picker
from segtopo.ui.shared import visitor
from segtopo.ui.shared.fetching import fetch_with_progress

if TYPE_CHECKING:
    pass


def census() -> None:
    st.markdown(
        "Get exact counts and outlines for any U.S. city or town. No key is needed. Each state's "
        "files are downloaded once, and an interrupted run goes on where it stopped."
    )
    if not visitor.may_write():
        st.info(
            "This server is shared, so only its operator can fetch data. You can still bring your own files."
        )
        return
    with st.form("fetch"):
        typed = st.text_area(
            "Places, one on each line, with their states",
            placeholder="st louis mo\nEvanston, IL",
            key="places",
        )
        with st.container(horizontal=True, gap="large"):
            year = st.radio("Year", YEARS, key="fetch year")
            level = st.radio(
                "Units", LEVELS, format_func=words.LEVELS.__getitem__, key="fetch level"
            )
            rule = rule_picker("fetch rule")
        with st.container(horizontal=True):
            some = st.form_submit_button("Fetch these places", type="primary")
            everything = st.form_submit_button("Fetch all 112 cities")
        st.caption(
            "The 112 need the files of dozens of states, which is a large download; with `CENSUS_API_KEY` "
            "set it is far smaller. Each city then has a map, and any setting can be used."
        )
    names = [line for line in typed.splitlines() if line.strip()]
    if some and not names:
        st.warning("Name at least one place.")
    elif some or everything:
        dataset = fetch_with_progress(names if some else None, year, level, rule)
        st.success("Fetched, and kept in your data folder.")
        report(dataset)
        open_links(
            next(each for each in catalogue.saved()[0] if each.provenance == dataset.provenance),
            dataset.names[0],
        )
