"""Data: where the figures come from, and how to get more."""

import streamlit as st

from segtopo.ui import data_tabs, elements, shell, upload_tab

with shell.page("Data"):
    st.title("Where the figures come from, and how to add a city")
    elements.tabs(
        {
            "sources": ("What is here", data_tabs.sources),
            "fetch": ("Fetch from the Census Bureau", data_tabs.census),
            "import": ("Bring your own files", upload_tab.upload),
        }
    )
