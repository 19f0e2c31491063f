"""The list of what can be opened."""

import streamlit as st

from segtopo.data import gazetteer
from segtopo.sources import catalogue, samples
from segtopo.ui.data.cards import card
from segtopo.ui.shared import shell, visitor


def sources() -> None:
    for fault in catalogue.saved()[1]:
        st.warning(shell.plain(fault if visitor.may_write() else "A saved dataset cannot be read."))
    # The visitor's own come first.
    for source in sorted(visitor.sources(), key=lambda each: bool(each.rebuild)):
        card(source)
    st.caption(
        f"State outlines: {samples.STATE_OUTLINES_SOURCE} Rebuilt by `{samples.REBUILD_SAMPLES}`. {gazetteer.CREDIT}"
    )
