"""Painting an invented city."""

import streamlit as st

from segtopo.figures import words
from segtopo.figures.lesson import lesson
from segtopo.sources import invented
from segtopo.ui.shared import pickers, shell, state
from segtopo.ui.shared.linked import linked_view

_PRESETS = {
    "line": "A dividing line",
    "enclave": "One enclave",
    "ring": "A ring",
    "checkerboard": "A checkerboard",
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
