"""City: a barcode and a map that explain each other."""

from functools import partial

import streamlit as st

from segtopo.atlas import Atlas
from segtopo.data import library
from segtopo.figures import words
from segtopo.figures.scene import atlas_scene
from segtopo.study import Study
from segtopo.ui import city_tabs, elements, pickers, shell, state
from segtopo.ui.linked import FULL_HEIGHT, linked_view

with shell.page("City"):
    with st.sidebar:
        city, source, picked = pickers.city(pickers.family())
        data = source.load()
        group = pickers.group(data.groups)
        settings = pickers.method()
    st.title(shell.plain(f"{city}: the shape of its {words.group_name(group)} neighbourhoods"))
    caption = (
        f"{city}. {words.settings_name(settings, [group])}. "
        f"Data: {source.provenance.title}. {source.provenance.source}"
    )
    peers = picked if city in picked.names else source
    tabs = {
        "cities": ("Among other cities", partial(city_tabs.among_cities, city, peers, settings))
    }
    if peers.family not in (library.STARTER, *library.SAMPLES):
        tabs["placed"] = ("Among the 112", partial(city_tabs.among_the_112, city, peers, settings))

    if isinstance(data, Atlas):
        city_tabs.no_map(city, picked)
        bars = data.bars(city, settings.method, group)
        scene = atlas_scene(bars, settings.method, city, group, caption)
        selected = pickers.feature(scene.bars)
    else:
        with st.sidebar:
            quick = settings.filtration != "level-set"
            noise = pickers.toggle(
                "Mark bars that could be noise", "noise", quick, words.HELP["noise"]
            )
        with st.spinner("Measuring the city"), shell.progress_bar("Redrawing counts") as progress:
            study = Study.of(data, city, group, settings)
            scene = study.scene(caption, noise, progress)
        selected = pickers.feature(scene.bars, None if state.text("city") else study.headline)
        tabs["chance"] = ("Is it more than chance?", partial(city_tabs.chance, study))
        tabs["streets"] = ("Street map", partial(city_tabs.streets, study, selected))
        tabs["downloads"] = (
            "Downloads",
            partial(city_tabs.downloads, study, source, caption, selected),
        )

    linked_view(
        scene,
        "linked",
        selected,
        lambda bar: state.choose({"feature": "none" if bar is None else bar}, pin={"city": city}),
        height=FULL_HEIGHT if source.has_units else "480px",
        file_name=elements.file_name(city, group, suffix=".svg"),
    )
    if isinstance(data, Atlas):
        described = {"city": city, "group": group, **settings.method._asdict()}
        elements.download_table("Bars as CSV", f"{city} {group} bars", lambda: bars, **described)
    elements.credit(source)
    elements.tabs(tabs)
