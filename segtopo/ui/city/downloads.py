"""The city's bars, cores and dividing lines as files."""

import streamlit as st

from segtopo.figures import city_exports
from segtopo.figures.study import Study
from segtopo.sources.catalogue import Source
from segtopo.ui.shared import elements


def downloads(study: Study, step: int, source: Source, caption: str, selected: int | None) -> None:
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
        elements.download_shapes(
            "Cores as GeoJSON", f"{name} cores", lambda: city_exports.cores(study)
        )
        elements.download_shapes(
            "Dividing lines as GeoJSON",
            f"{name} lines",
            lambda: city_exports.dividing_lines(study.lines(step)),
        )
        elements.download(
            "Web map as HTML",
            elements.file_name(name, "map", suffix=".html"),
            lambda: city_exports.web_map(study, study.lines(step), caption, selected),
        )
    st.caption(
        "The figure, with its caption and source, is saved by the button under the barcode. The "
        "web map needs the internet to open. This page's address restores the whole view."
    )
