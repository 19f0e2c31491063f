"""From the painted city to its three traits."""

import streamlit as st

from segtopo.figures import trait_words, words
from segtopo.ui.learn.canvas import canvas
from segtopo.ui.shared import shell


def traits() -> None:
    shown, sides = canvas("Three numbers, its **traits**, sum up where each group lives.", 2)
    for column, (group, own) in zip(sides, shown.traits.iterrows(), strict=True):
        with column:
            st.markdown(f"**{group}:** {trait_words.shape_name(own, one_group=True).lower()}")
            for name, value in own.items():
                st.metric(name.capitalize(), words.trait_value(name, value), help=words.HELP[name])
    st.markdown(
        "- **Strength** is how divided the groups are. It is 100 while no cell is mixed. Paint some cells "
        "half and half, and it falls.\n"
        "- **Pieces** counts a group's enclaves, by the people in them. One enclave gives 1, and four equal "
        "blocks give 4. A stray cell beside a large area adds far less than 1.\n"
        "- **Centring** is above 0 for a group in the middle, below 0 for one round the edge, and near 0 for "
        "one that lives to one side.\n\n"
        "A small group and a large one that are laid out alike get the same strength and pieces. That is why the "
        "home page compares cities by their traits."
    )
    shell.link("Learn", "Next: from one city to clusters", {"tab": "clusters"})
