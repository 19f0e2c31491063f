"""Fetching from the Census Bureau."""

from typing import TYPE_CHECKING

import streamlit as st

from segtopo.data import areas
from segtopo.data.units import LEVELS
from segtopo.data.years import LIMITS_YEAR, YEARS
from segtopo.figures import words
from segtopo.sources import catalogue
from segtopo.ui.data.parts import open_links, report, rule_picker
from segtopo.ui.shared import state, visitor
from segtopo.ui.shared.fetching import fetch_with_progress

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


def census() -> None:
    st.markdown(
        "Get exact counts and outlines for any U.S. city, town, county or metro area. No key is needed. "
        f"Every year uses the limits of {LIMITS_YEAR}. The size of the download is shown first, and an "
        "interrupted run goes on where it stopped."
    )
    if not visitor.may_write():
        st.info(
            "This server is shared, so only its operator can fetch data. You can still bring your own files."
        )
        return
    with st.form("fetch"):
        first, second, third = st.columns(3)
        cities = first.text_area(
            "Cities and towns, one on each line, with their states",
            placeholder="st louis mo\nEvanston, IL",
            key="fetch cities",
        )
        counties = second.text_area(
            "Counties, likewise", placeholder="Cook County, IL", key="fetch counties"
        )
        titles = {metro.place.name: metro.title for metro in areas.metros().values()}
        metros = third.multiselect(
            "Metro areas",
            list(titles),
            state.many("metro", list(titles)),
            format_func=titles.__getitem__,
            key="fetch metros",
        )
        with st.container(horizontal=True, gap="large"):
            year = st.radio("Year", YEARS, key="fetch year")
            level = st.radio(
                "Units", LEVELS, format_func=words.LEVELS.__getitem__, key="fetch level"
            )
            rule = rule_picker("fetch rule")
        named = {"cities": _lines(cities), "counties": _lines(counties), "metros": metros}
        with st.container(horizontal=True):
            pressed = [
                places
                for label, places in (
                    ("Fetch these places", named),
                    ("Fetch all 112 cities", {"cities": list(areas.starter_cities())}),
                    ("Fetch all 100 metro areas", {"metros": list(areas.starter_metros())}),
                )
                if st.form_submit_button(label, type="primary" if places is named else "secondary")
            ]
        st.caption(
            "For 2020 a state is a few megabytes. Earlier years need its whole archive, unless "
            "`CENSUS_API_KEY` is set. A fetched place has a map, and takes the place of its bundled twin."
        )
    if pressed and not any(pressed[0].values()):
        st.warning("Name at least one place.")
    elif pressed:
        from segtopo.data.census.fetch import IncompleteFetchError

        try:
            _result(fetch_with_progress(**pressed[0], years=[year], level=level, rule=rule))
        except IncompleteFetchError as error:
            if error.dataset is not None:
                _result(error.dataset)
            raise


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def _result(dataset: "Dataset") -> None:
    st.success("Fetched, and kept in your data folder.")
    report(dataset)
    year, place = dataset.provenance.year, dataset.places[0]
    kind = dataset[place.name].unit_kind
    holding = [
        each
        for each in catalogue.saved()[0]
        if each.year == year and place.name in each.names and kind in each.label
    ]
    source = min(holding, key=lambda each: each.provenance != dataset.provenance)
    twins = catalogue.national(
        year or 0, catalogue.METROS if place.kind == "metro" else catalogue.CITIES
    )
    is_twin = place.name in twins.names and catalogue.home_of(
        place.name, twins, visitor.sources()
    ) in (source, twins)
    open_links(twins if is_twin else source, place.name)
