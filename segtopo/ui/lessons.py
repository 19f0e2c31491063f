"""The steps of the Learn page."""

import streamlit as st

from segtopo.compare.clustering import cluster
from segtopo.data import invented, library, samples
from segtopo.figures import cluster_cards, words
from segtopo.figures.lesson import lesson
from segtopo.figures.scene import atlas_scene
from segtopo.settings import FILTRATIONS, Settings
from segtopo.study import Study
from segtopo.ui import elements, pickers, shell, state
from segtopo.ui.linked import linked_view

_PRESETS = {
    "line": "A dividing line",
    "enclave": "One enclave",
    "ring": "A ring",
    "checkerboard": "A checkerboard",
}
_STORIES = {
    "cubical": "Think of the Black share as the height of land, and drain the water. Each hilltop that "
    "appears starts a bar, and the bar ends when its hill joins a higher one. A lake left inside dry "
    "land is a hole.",
    "level-set": "Start from the tracts that are at least half Black, and let them spread like ink. "
    "A bar ends when its blot meets a larger one, so a long bar is a remote enclave.",
    "graph": "The same draining as in the first, but tracts join only along shared borders, shares "
    "are not rounded, and holes are not counted.",
}


def paint() -> None:
    painting = state.text("grid") or ""
    painting = painting if invented.is_painting(painting) else invented.PRESETS["ring"]
    shown = lesson(painting)
    st.markdown(
        "This city is **invented**. Every cell has the same number of people, who are Green or Violet. "
        "Pick a pattern, or click cells to paint your own."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        current = next((name for name, each in invented.PRESETS.items() if each == painting), None)
        st.pills(
            "Pattern",
            list(_PRESETS),
            format_func=_PRESETS.__getitem__,
            **state.bound(
                "pattern", current, lambda name: {"grid": invented.PRESETS.get(name, painting)}
            ),
        )
        mixing = pickers.toggle("Paint cells half and half", "mixing")
    grid, *sides = st.columns(3)
    with grid:
        st.markdown(f"**Dissimilarity: {shown.score}**", help=words.INDEX_MEANINGS)
        linked_view(
            shown.grid,
            "grid",
            on_paint=lambda cell: state.choose({"grid": invented.painted(painting, cell, mixing)}),
            height="300px",
        )
    for column, (group, (has, scene)) in zip(sides, shown.barcodes.items(), strict=True):
        with column:
            st.markdown(f"**{group}** has {has}")
            linked_view(
                scene,
                f"bars {group}",
                without=("sentence", "threshold", "at", "small", "folding", "more", "table"),
                height="385px",
            )
    st.markdown(
        "- The usual index, dissimilarity, is **100 for all four patterns**. "
        "It cannot tell them apart. The barcodes can.\n"
        "- Each **blue bar is an enclave**: a separate area of the group. Each **orange bar is a hole**: "
        "an area that the group surrounds. Cells that touch at a corner count as joined.\n"
        "- A bar starts at the group's share in that place, and **the longer it is, the more the place stands "
        "out**. Paint a half-and-half cell on its own to make a short one."
    )
    shell.link("Learn", "Next: a real city", {"tab": "city"})


def real_city() -> None:
    names = sorted(FILTRATIONS, key=lambda name: name != "cubical")
    filtration = pickers.switch(
        "Three ways to measure (filtrations)",
        "filtration",
        names,
        text=words.FILTRATIONS.__getitem__,
    )
    st.markdown(f"{_STORIES[filtration]} **Press Play**, then click a bar.")
    source = next(each for each in library.bundled() if each.family == library.NEW_YORK)
    with st.spinner("Measuring New York"):
        scene = Study.of(
            samples.new_york(), "New York (adults), NY", "black", Settings(filtration)
        ).scene()
    linked_view(
        scene,
        "new york",
        without=("small", "more", "table"),
        height="clamp(380px, 100vh - 440px, 640px)",
    )
    elements.credit(source)
    shell.link("Learn", "Next: from bars to clusters", {"tab": "clusters"})


def to_clusters() -> None:
    clustering = cluster(samples.starter_atlas(), Settings(groups=["black"]), 3)
    left, right = st.columns(2)
    left.markdown(
        "1. **Bars become dots.** Here are the bars of Milwaukee's Black neighbourhoods. Click one to "
        "find its dot in the diagram under them.\n"
        "2. **Dots become a picture.** Each is blurred, and longer bars get more ink. Every city now has "
        "pictures of one size, however many bars it had.\n"
        "3. **Like pictures make a cluster.** Below, 112 cities fall into three clusters, each shown by "
        "its most typical city."
    )
    with right:
        city, method = "Milwaukee, WI", clustering.settings.method
        scene = atlas_scene(clustering.atlas.bars(city, method, "black"), method, city, "black", "")
        linked_view(
            scene,
            "milwaukee",
            without=("sentence", "threshold", "at", "folding", "more", "table"),
            height="440px",
        )
    st.html(cluster_cards.medoid_grid(clustering))
    st.markdown(words.CAUTION)
    elements.credit(library.bundled()[0])
    shell.link("Clusters", "See all the cities on the map", {})


def limits() -> None:
    st.subheader("What a barcode cannot tell you")
    st.markdown(
        "- **Tract borders matter.** A tract is a census area of about 4,000 people. Anything smaller is "
        "invisible, and other borders would give other bars.\n"
        "- **Not every enclave is a neighbourhood.** The census counts people in jails, dormitories and "
        "barracks (group quarters) where they sleep. One such tract can make a long bar.\n"
        "- **Shape says nothing of cause.** It does not show why people live where they do, what was "
        "done to bring it about, or what living there is like."
    )
