"""The baseline for the first paint."""

import streamlit as st

st.title("Hello")
