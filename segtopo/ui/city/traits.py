"""The group's three traits, in a line under the title."""

import pandas as pd
import streamlit as st

from segtopo.figures import trait_words, words
from segtopo.ui.shared import shell


def traits(own: pd.Series, members: int, people: int, units: int) -> None:
    with st.container(horizontal=True, key="traits", vertical_alignment="center"):
        st.markdown(f"**{trait_words.shape_name(own, one_group=True)}**", width="content")
        for name, value in own.items():
            st.markdown(
                f"{name.capitalize()} **{words.trait_value(name, value)}**",
                help=words.HELP[name],
                width="content",
            )
        if doubt := trait_words.small_group(members, people, units):
            st.caption(shell.plain(doubt), width="content")
