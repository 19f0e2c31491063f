"""Learn: how to read a barcode."""

import streamlit as st

from segtopo.ui import elements, lessons, shell

with shell.page("Learn"):
    st.title("Read a barcode in three minutes")
    elements.tabs(
        {
            "paint": ("1 · Paint a city", lessons.paint),
            "city": ("2 · Watch a real one", lessons.real_city),
            "clusters": ("3 · From bars to clusters", lessons.to_clusters),
        }
    )
    lessons.limits()
