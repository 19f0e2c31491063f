"""City: a barcode and a map that explain each other."""

from functools import partial

import streamlit as st

from segtopo.atlas.model import Atlas
from segtopo.data.place import nouns
from segtopo.figures import words
from segtopo.figures.scene import atlas_scene
from segtopo.figures.set_aside import summary
from segtopo.figures.study import Study
from segtopo.sources import catalogue
from segtopo.ui.city import chance, downloads, no_map, peers, related, streets, traits
from segtopo.ui.shared import elements, pickers, shell, state, visitor
from segtopo.ui.shared.linked import FULL_HEIGHT, linked_view

with shell.page("City"):
    with st.sidebar:
        city, source, picked = pickers.city(pickers.family())
        data = source.load()
        units = None if isinstance(data, Atlas) else data[city]
        related.related(city, units, [name for each in visitor.sources() for name in each.names])
        group = pickers.group(data.groups)
        settings = pickers.method(data)
    st.title(shell.plain(f"{city}: the shape of its {words.group_name(group)} neighbourhoods"))
    caption = (
        f"{city}. {words.settings_name(settings, [group])}. "
        f"Data: {source.provenance.title}. {source.provenance.source}"
    )
    others = picked if city in picked.names else source
    place = data.places[data.names.index(city)]
    tabs = {
        "cities": (
            f"Among other {nouns([place])[1]}",
            partial(peers.among_cities, city, group, others, settings),
        )
    }
    if others.family not in (catalogue.CITIES, catalogue.METROS, *catalogue.SAMPLES):
        label, places = (
            ("100", catalogue.METROS) if place.kind == "metro" else ("112", catalogue.CITIES)
        )
        tabs["placed"] = (
            f"Among the {label}",
            partial(peers.among_the_starters, city, others, places, settings),
        )

    if isinstance(data, Atlas):
        no_map.no_map(place, source)
        if data.has_traits(settings.method):
            own = data.group_traits(settings.method, group).loc[city]
            traits.traits(
                own,
                data.counts.at[city, group],
                *data.cities.loc[city, ["total", "units"]].astype(int),
            )
        bars = data.bars(city, settings.method, group)
        scene = atlas_scene(bars, settings.method, city, group, caption)
        selected = pickers.feature(scene.bars)
    else:
        with st.sidebar:
            quick = settings.method.recipe.draws.quick
            noise = pickers.toggle(
                "Mark bars that could be noise", "noise", quick, words.HELP["noise"]
            )
        with st.spinner("Measuring the city"), shell.progress_bar("Redrawing counts") as progress:
            study = Study.of(data, city, group, settings)
            scene = study.scene(caption, noise, progress)
        if settings.method.recipe.has_traits:
            traits.traits(
                study.traits(),
                study.city.count(group).sum(),
                study.city.total.sum(),
                len(study.city),
            )
        selected = pickers.feature(scene.bars, None if state.text("city") else study.headline)
        tabs["chance"] = ("Is it more than chance?", partial(chance.chance, study))
        tabs["streets"] = ("Street map", partial(streets.streets, study, selected))
        tabs["downloads"] = (
            "Downloads",
            partial(downloads.downloads, study, source, caption, selected),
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
    elif set_aside := summary(study.city, settings.method):
        st.caption(shell.plain(set_aside))
    elements.credit(source)
    elements.tabs(tabs)
