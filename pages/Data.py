"""Data: where the figures come from."""

import streamlit as st

from segtopo.data import library, samples
from segtopo.figures import words
from segtopo.ui import shell

with shell.page("Data"):
    st.title("Data")
    st.markdown("To use your own tracts, start the app with `segtopo --data FILE`.")
    for source in library.sources():
        with st.container(border=True):
            holds = "with tracts" if source.has_units else "city-level results only"
            st.markdown(
                f"**{shell.plain(source.provenance.title)}** · "
                f"{words.counted(len(source.names), 'city', 'cities')}, {holds}"
            )
            st.caption(shell.plain(source.provenance.source))
            if source.rebuild:
                st.code(source.rebuild, language=None, wrap_lines=True)
    with st.container(border=True):
        st.markdown("**State outlines**")
        st.caption(samples.STATE_OUTLINES_SOURCE)
        st.code(samples.REBUILD_SAMPLES, language=None)
