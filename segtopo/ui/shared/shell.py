"""The frame of every page. Each page opens it for itself, so that a direct link works."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache

import streamlit as st

from segtopo.base.errors import NeedsUnitsError, SegtopoError
from segtopo.base.paths import PACKAGE
from segtopo.base.progress import Progress
from segtopo.figures import words
from segtopo.ui.shared import state

PAGES = {
    "Clusters": ("app.py", "bubble_chart"),
    "City": ("pages/City.py", "location_city"),
    "Compare": ("pages/Compare.py", "compare_arrows"),
    "Measures": ("pages/Measures.py", "straighten"),
    "Data": ("pages/Data.py", "database"),
    "Learn": ("pages/Learn.py", "school"),
}

_SLOW_SECONDS = 0.25


@contextmanager
def page(name: str) -> Iterator[None]:
    # Set here too, because a host such as Community Cloud overrides config.toml.
    st.set_option("client.showErrorDetails", "none")
    st.set_page_config(
        f"{name} · segtopo", str(PACKAGE / "ui" / "shared" / "icon.svg"), layout="wide"
    )
    state.synchronise()
    st.html(_styles())
    with st.container(horizontal=True, key="navigation", gap="xsmall"):
        for other in PAGES:
            link(other, other, {})
    with explained():
        yield


def link(to: str, label: str, changes: Mapping[str, object]) -> None:
    """A link to a page that takes the visitor's choices along."""
    script, icon = PAGES[to]
    st.page_link(
        script,
        label=plain(label),
        icon=f":material/{icon}:",
        query_params=state.changed(_leaving(changes)),
    )


def _leaving(changes: Mapping[str, object]) -> dict[str, object]:
    """A page's open tab and view stay behind."""
    return {"tab": None, "view": None, **changes}


def go(to: str, changes: Mapping[str, object]) -> None:
    st.switch_page(PAGES[to][0], query_params=state.changed(_leaving(changes)))


@contextmanager
def explained() -> Iterator[None]:
    """Show why something cannot be drawn, in place of it."""
    try:
        yield
    except NeedsUnitsError as error:
        st.info(plain(words.sentence(str(error))), icon=":material/map:")
        link("Data", "How to get the tracts", {"tab": "fetch"})
    except SegtopoError as error:
        st.warning(plain(words.sentence(str(error))))


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar that appears only once the work proves slow."""
    place, shown = st.empty(), time.monotonic()

    def advance(done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - shown > _SLOW_SECONDS:
            shown = time.monotonic()
            place.progress(min(done / max(total, 1), 1.0), f"{label}: {done:,} of {total:,}")

    try:
        yield advance
    finally:
        place.empty()


def plain(text: object) -> str:
    """Text that Streamlit's Markdown shows as typed."""
    escaped = re.sub(r"([!#$&*+<>\[\\\]_`|~=-])", r"\\\1", " ".join(str(text).split()))
    # Emoji codes and bare addresses are found after unescaping, so a word joiner breaks them up.
    return re.sub(r"(:|@|(?<=www)\.)(?=\S)", "\u2060\\1\u2060", escaped)


def dark() -> bool:
    return st.context.theme.type == "dark"


@cache
def _styles() -> str:
    sheets = (
        PACKAGE / "figures" / "templates" / "style.css",
        PACKAGE / "ui" / "shared" / "page.css",
    )
    return f"<style>{''.join(sheet.read_text(encoding='utf-8') for sheet in sheets)}</style>"
