"""The invented city that two steps paint on."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from segtopo.figures import words
from segtopo.figures.lesson import Lesson, lesson
from segtopo.sources import invented
from segtopo.ui.shared import pickers, state
from segtopo.ui.shared.linked import linked_view

_PRESETS = {
    "line": "A dividing line",
    "enclave": "One enclave",
    "ring": "A ring",
    "blocks": "Four blocks",
    "checkerboard": "A checkerboard",
}


def canvas(task: str, columns: int) -> tuple[Lesson, list[DeltaGenerator]]:
    """Draw the grid. Returns what it shows, and this many columns beside it."""
    painting = state.text("grid") or ""
    painting = painting if invented.is_painting(painting) else invented.PRESETS["ring"]
    shown = lesson(painting)
    st.markdown(
        "This city is **invented**. Every cell has the same number of people, who are Green or Violet. "
        + task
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
    grid, *sides = st.columns(1 + columns)
    with grid:
        st.markdown(f"**Dissimilarity: {shown.score}**", help=words.INDEX_MEANINGS)
        linked_view(
            shown.grid,
            "grid",
            on_paint=lambda cell: state.choose({"grid": invented.painted(painting, cell, mixing)}),
            height="300px",
        )
    return shown, sides
