"""The list of what can be opened."""

from typing import TYPE_CHECKING

import streamlit as st

from segtopo.figures import words
from segtopo.sources import catalogue, samples
from segtopo.ui.data.parts import open_links
from segtopo.ui.shared import shell, visitor

if TYPE_CHECKING:
    pass


def sources() -> None:
    for fault in catalogue.saved()[1]:
        st.warning(shell.plain(fault if visitor.may_write() else "A saved dataset cannot be read."))
    for source in visitor.sources():
        with st.container(border=True, gap="xsmall"):
            holds = "with maps" if source.has_units else "city-level results only, so no maps"
            cities = words.counted(len(source.names), "place")
            st.markdown(f"**{shell.plain(source.provenance.title)}** · {cities}, {holds}")
            st.caption(shell.plain(source.provenance.source))
            if source.rebuild:
                st.caption(f"Ships with segtopo. Rebuilt by `{source.rebuild}`")
            open_links(source)
    st.caption(
        f"State outlines: {samples.STATE_OUTLINES_SOURCE} Rebuilt by `{samples.REBUILD_SAMPLES}`"
    )
