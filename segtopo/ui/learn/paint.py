"""Painting an invented city."""

import streamlit as st

from segtopo.ui.learn.canvas import canvas
from segtopo.ui.shared import shell
from segtopo.ui.shared.linked import linked_view


def paint() -> None:
    shown, sides = canvas("Pick a pattern, or click cells to paint your own.", 2)
    for column, (group, (has, scene)) in zip(sides, shown.barcodes.items(), strict=True):
        with column:
            st.markdown(f"**{group}** has {has}")
            linked_view(
                scene,
                f"bars {group}",
                without=("sentence", "threshold", "at", "small", "folding", "more", "tables"),
                height="385px",
            )
    st.markdown(
        "- The usual index, dissimilarity, is **100 for all five patterns**. "
        "It cannot tell them apart. The barcodes can.\n"
        "- Each **blue bar is an enclave**: a separate area of the group. Each **orange bar is a hole**: "
        "an area that the group surrounds. Cells that touch at a corner count as joined.\n"
        "- A bar starts at the group's share in that place, and **the longer it is, the more the place stands "
        "out**. Paint a half-and-half cell on its own to make a short one."
    )
    shell.link("Learn", "Next: a real city", {"tab": "city"})
