"""Streamlit pieces: a folder for each page, and one for what they share."""
