"""Cities ranked by how much they changed."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from segtopo.compare.change import change
from segtopo.data.groups import partner_of
from segtopo.figures import words
from segtopo.figures.compare_charts import change_bars
from segtopo.sources import catalogue
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import elements, pickers, shell

_SHOWN = 15


def decade(family: Sequence[Source]) -> None:
    if len(family) < 2:
        st.info("This data has one year only. Fetch or import the same cities for another year.")
        shell.link(
            "Compare",
            "See the 112 cities, 2010 to 2020",
            {"data": catalogue.CITIES, "tab": "change"},
        )
        return
    after, before = family[:2]
    with st.sidebar:
        available = after.load().groups
        group, settings, p = (
            pickers.group(available),
            pickers.method(before.load(), after.load()),
            pickers.exponent(),
        )
        cities = pickers.cities(after.load())
    with shell.progress_bar("Measuring both years") as progress:
        table = change(
            before.load(), after.load(), replace(settings, groups=[group], p=p), progress
        )
    table = table[table["city"].isin(cities)]
    st.markdown(
        shell.plain(
            f"Where the shape of {words.group_name(group)} neighbourhoods changed most, {before.year} to {after.year}. "
        )
        + " **Tracts are redrawn at each census, and that alone changes bars**, so check the tract counts. "
        "So does setting aside jails and campuses, which only the 2020 counts allow. "
        "A larger city also has more bars to change. Click a city to see both years."
    )
    left, right = st.columns([2, 3])
    with left:
        figure = change_bars(
            table.set_index("city")["distance"].head(_SHOWN),
            f"{p}-Wasserstein distance, in {settings.method.recipe.unit}",
        )
        if city := elements.clicked(figure, "The most changed cities", "changes"):
            years = {"year": before.year, "year2": after.year}
            shell.go("Compare", {"tab": "cities", "city": city[0], "city2": city[0], **years})
    with right:
        number = st.column_config.NumberColumn
        dissimilarity = words.figure_name(("dissimilarity", group, partner_of(group, available)))
        st.dataframe(
            table.drop(columns="group"),
            hide_index=True,
            height=430,
            alt="Every city's change",
            column_config={
                "city": "City",
                "distance": number("Distance", format="%.3g"),
                "total_persistence_change": number(
                    "Δ persistence", format="%+.3g", help=words.HELP["total_persistence"]
                ),
                "dissimilarity_change": number(
                    "Δ dissimilarity",
                    format="%+.1f",
                    help=shell.plain(f"The change in {dissimilarity}."),
                ),
                "units_before": f"Tracts, {before.year}",
                "units_after": f"Tracts, {after.year}",
            },
        )
    sources = {"before": before.provenance.title, "after": after.provenance.title}
    elements.download_table(
        "Change as CSV", "change", lambda: table, **sources, p=p, **settings.method._asdict()
    )
    elements.credits([before, after])
