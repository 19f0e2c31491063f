"""Charts, tabs, downloads and credits, drawn the same way on every page."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from segtopo.base.output import slug, to_csv
from segtopo.compare.clustering import Clustering
from segtopo.data.shape_files import shape_bytes
from segtopo.figures.cluster_map import CITY_LAYER, cluster_map
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import shell, state

if TYPE_CHECKING:
    import geopandas as gpd


_CHART_CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d"]}


def chart(figure: go.Figure, alt: str, key: str) -> None:
    st.plotly_chart(figure, alt=alt, key=key, config=_CHART_CONFIG)


def clicked(figure: go.Figure, alt: str, key: str) -> Any:
    """Draw a chart, and return the `customdata` of the marker that was clicked, if one was."""
    event = st.plotly_chart(
        figure, alt=alt, key=key, config=_CHART_CONFIG, on_select="rerun", selection_mode="points"
    )
    return next(
        (point["customdata"] for point in event["selection"]["points"] if "customdata" in point),
        None,
    )


def city_chart(figure: go.Figure, alt: str, key: str) -> None:
    """A chart on which a click opens the city."""
    if city := clicked(figure, alt, key):
        shell.go("City", {"city": city[0]})


def drawn(html: Callable[[Clustering], str], clustering: Clustering) -> None:
    """Show a clustering's HTML, which is written once for all visitors."""
    st.html(clustering.derived.get(html, lambda: html(clustering)))


def city_map(
    clustering: Clustering,
    key: str,
    colours: Mapping[int, str] | None = None,
    found: str | None = None,
) -> None:
    """A national map on which a click opens the city."""
    dark = shell.dark()
    deck = clustering.derived.get(
        ("map", dark, str(colours), found), lambda: cluster_map(clustering, dark, colours, found)
    )
    event = st.container(key=f"national {key}").pydeck_chart(
        deck,
        key=key,
        on_select="rerun",
        alt="Map of cities, coloured and numbered by cluster. The lists on this page say the same.",
    )
    for dot in event["selection"]["objects"].get(CITY_LAYER, []):
        shell.go("City", {"city": dot["city"]})


def city_links(
    cities: Iterable[str], changes: Mapping[str, object], horizontal: bool = False
) -> None:
    with st.container(gap="xsmall", horizontal=horizontal):
        for city in cities:
            shell.link("City", city, {**changes, "city": city})


def tabs(views: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
    """Tabs by their name in the URL, each with its label and what draws it. One is drawn."""
    names = {label: name for name, (label, _) in views.items()}
    label, draw = views[state.one("tab", list(views), next(iter(views)))]
    key = f"tabs {' '.join(views)}"
    drawn = st.tabs(list(names), **state.bound(key, label, lambda picked: {"tab": names[picked]}))
    with drawn[list(names).index(label)], shell.explained():
        draw()


def file_name(*parts: object, suffix: str) -> str:
    return slug(" ".join(map(str, ("segtopo", *parts)))) + suffix


def download(label: str, name: str, make: Callable[[], str | bytes]) -> None:
    """A button whose file is made only when it is pressed."""
    st.download_button(
        label, make, name, on_click="ignore", icon=":material/download:", key=f"get {name}"
    )


def download_table(
    label: str, name: str, make: Callable[[], pd.DataFrame], **settings: object
) -> None:
    """A table as CSV, with a column for each of the settings that made it."""
    # The byte-order mark lets a spreadsheet read names that are not ASCII.
    download(
        label,
        file_name(name, suffix=".csv"),
        lambda: to_csv(make().assign(**settings)).encode("utf-8-sig"),
    )


def download_shapes(label: str, name: str, make: Callable[[], "gpd.GeoDataFrame"]) -> None:
    download(
        label, file_name(name, suffix=".geojson"), lambda: shape_bytes(make(), ".geojson", name)
    )


def opened_row(table: Any, key: str, **options: Any) -> int | None:
    """Draw a table, and return the position of the row that was clicked, if one was."""
    event = st.dataframe(table, key=key, on_select="rerun", selection_mode="single-cell", **options)
    return next((row for row, _ in event["selection"]["cells"]), None)


def credit(source: Source, more: str = "") -> None:
    provenance = source.provenance
    st.caption(shell.plain(f"Data: {provenance.title}. {provenance.source} {more}"))


def credits(sources: Iterable[Source]) -> None:
    """Name every source of a view, and say so if they are not one kind of data."""
    distinct = list({each.provenance: each for each in sources}.values())
    if len({(each.family, each.has_units) for each in distinct}) > 1:
        st.info(
            "This view mixes two sources, so some of the difference may come from the data and not the cities."
        )
    for source in distinct:
        credit(source)
