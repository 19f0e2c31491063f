"""Data: where the figures come from, and how to get more."""

import streamlit as st

from segtopo.ui.data import fetch, sources, upload
from segtopo.ui.shared import elements, shell

with shell.page("Data"):
    st.title("Where the figures come from, and how to add a city")
    elements.tabs(
        {
            "sources": ("What is here", sources.sources),
            "fetch": ("Fetch from the Census Bureau", fetch.census),
            "import": ("Bring your own files", upload.upload),
        }
    )
