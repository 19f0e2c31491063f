"""Fetching from the Census Bureau, with its size, its progress and a way to stop it."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import streamlit as st

from segtopo.base.progress import Progress
from segtopo.data.place import Place
from segtopo.data.years import YEARS
from segtopo.ui.shared import shell, visitor

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset

_REDRAW_SECONDS = 0.2
_ASKED_AS = {"city": "cities", "area": "cities", "county": "counties", "metro": "metros"}


def fetch_with_progress(years: Sequence[int], **request: Any) -> "Dataset":
    """`request` is as for `segtopo.fetch`. Any click reruns the page, which stops this at its next report."""
    from segtopo.data.census.fetch import fetch

    panel, drawn = st.empty(), 0.0
    with panel.container(key="fetching"):
        notes, bar = st.container(gap="xsmall"), st.empty()
        st.button(
            "Cancel",
            help="Finished files are kept, so fetching again resumes.",
        )
    bar.progress(0.0, "Asking how large the files are")

    def file_progress(name: str) -> Progress:
        def advance(done: int, total: int) -> None:
            nonlocal drawn
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                drawn = time.monotonic()
                amount = f"{done / 1e6:.1f}" + (f" of {total / 1e6:.1f}" if total else "")
                bar.progress(
                    min(done / total, 1.0) if total else 0.0, shell.plain(f"{name}: {amount} MB")
                )

        return advance

    def tell(note: str) -> None:
        notes.markdown(shell.plain(note))

    try:
        fetched = [
            fetch(year=year, **request, file_progress=file_progress, tell=tell) for year in years
        ]
        return fetched[-1]
    finally:
        panel.empty()


def offer_to_fetch(place: Place, years: Sequence[int], label: str) -> bool:
    """A button or, where it could not work, a link to the import. True once the button is pressed."""
    # An area with no code is asked for as a city of that name, which must lie in one state.
    known = set(years) <= set(YEARS) and (bool(place.codes) or len(place.states) == 1)
    if known and visitor.may_write():
        return st.button(label, type="primary")
    shell.link("Data", "Bring its tracts", {"tab": "import"})
    return False


def fetch_place(place: Place, years: Sequence[int]) -> None:
    with shell.explained():
        fetch_with_progress(years, **{_ASKED_AS[place.kind]: [place.name]})
        st.rerun()
