"""Learn: how to read a barcode."""

import streamlit as st

from segtopo.ui.learn import limits, paint, real_city, to_clusters, traits
from segtopo.ui.shared import elements, shell

with shell.page("Learn"):
    st.title("Read a barcode in three minutes")
    elements.tabs(
        {
            "paint": ("1 · Paint a city", paint.paint),
            "city": ("2 · Watch a real one", real_city.real_city),
            "traits": ("3 · Three traits", traits.traits),
            "clusters": ("4 · From bars to clusters", to_clusters.to_clusters),
        }
    )
    limits.limits()
