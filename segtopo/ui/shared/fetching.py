"""Fetching from the Census Bureau, with progress on the page."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import streamlit as st

from segtopo.base.progress import Progress
from segtopo.data.units import DEFAULT_RULE, Level, Rule
from segtopo.ui.shared import shell

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


def fetch_with_progress(
    cities: list[str] | None, year: int, level: Level = "tract", rule: Rule = DEFAULT_RULE
) -> "Dataset":
    from segtopo.data.census.fetch import fetch

    with st.spinner("Fetching"), shell.progress_bar("States") as progress, ExitStack() as current:

        def file_progress(name: str) -> Progress:
            current.close()
            return current.enter_context(shell.progress_bar(f"Bytes of {shell.plain(name)}"))

        return fetch(cities, year, level, rule, progress=progress, file_progress=file_progress)
