"""Links between a city and its metro area."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import streamlit as st

from segtopo.data import areas
from segtopo.figures import words
from segtopo.sources.related import cities_within, metro_around
from segtopo.ui.shared import pickers, shell

if TYPE_CHECKING:
    from segtopo.data.city import City


def related(name: str, units: "City | None", available: Collection[str]) -> None:
    if own := areas.metro_named(name):
        st.caption(
            shell.plain(f"{own.title}: {words.counted(len(own.counties), 'county', 'counties')}.")
        )
        for city in cities_within(name):
            shell.link("City", f"The city of {city}", pickers.showing(city))
    elif metro := metro_around(name, units):
        if metro.place.name in available:
            shell.link(
                "City", f"Its metro area: {metro.place.name}", pickers.showing(metro.place.name)
            )
        else:
            shell.link(
                "Data",
                f"Fetch its metro area, {metro.place.name}",
                {"tab": "fetch", "metro": metro.place.name},
            )
