"""The Data page's list of sources, and fetching from the Census Bureau."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import streamlit as st

from segtopo.data import library, samples
from segtopo.figures import words
from segtopo.progress import Progress
from segtopo.settings import ATLAS_YEARS, LEVELS, RULES, Level, Rule
from segtopo.ui import shell, visitor

if TYPE_CHECKING:
    from segtopo.data.dataset import Dataset


def sources() -> None:
    for fault in library.saved()[1]:
        st.warning(shell.plain(fault if visitor.may_write() else "A saved dataset cannot be read."))
    for source in visitor.sources():
        with st.container(border=True, gap="xsmall"):
            holds = "with maps" if source.has_units else "city-level results only, so no maps"
            cities = words.counted(len(source.names), "city", "cities")
            st.markdown(f"**{shell.plain(source.provenance.title)}** · {cities}, {holds}")
            st.caption(shell.plain(source.provenance.source))
            if source.rebuild:
                st.caption(f"Ships with segtopo. Rebuilt by `{source.rebuild}`")
            open_links(source)
    st.caption(
        f"State outlines: {samples.STATE_OUTLINES_SOURCE} Rebuilt by `{samples.REBUILD_SAMPLES}`"
    )


def open_links(source: library.Source, city: str | None = None) -> None:
    chosen = {"data": source.family, "year": source.year}
    with st.container(horizontal=True):
        city = city or source.names[0]
        shell.link("City", f"Open {city}", chosen | {"city": city})
        if len(source.names) > 1:
            shell.link("Clusters", "Cluster these cities", chosen)


def report(dataset: "Dataset") -> None:
    if dataset.notes:
        st.markdown("\n".join(f"- {shell.plain(note)}" for note in dataset.notes))
    totals = dataset.totals()
    sums = totals.drop(columns="city").sum()
    groups = ", ".join(f"{sums[group]:,} {words.group_name(group)}" for group in dataset.groups)
    st.markdown(
        shell.plain(f"In all, {sums['units']:,} units, {sums['total']:,} people: {groups}.")
    )
    if len(totals) > 1:
        st.dataframe(totals, hide_index=True, alt="Each city's units and people")


def rule_picker(key: str) -> Rule:
    return st.radio(
        "A unit belongs to the city if", RULES, format_func=words.RULES.__getitem__, key=key
    )


def fetch_with_progress(
    cities: list[str] | None, year: int, level: Level = "tract", rule: Rule = "share"
) -> "Dataset":
    from segtopo.data.census.fetch import fetch

    with st.spinner("Fetching"), shell.progress_bar("States") as progress, ExitStack() as current:

        def file_progress(name: str) -> Progress:
            current.close()
            return current.enter_context(shell.progress_bar(f"Bytes of {shell.plain(name)}"))

        return fetch(cities, year, level, rule, progress=progress, file_progress=file_progress)


def census() -> None:
    st.markdown(
        "Get exact counts and outlines for any U.S. city or town. No key is needed. Each state's "
        "files are downloaded once, and an interrupted run goes on where it stopped."
    )
    if not visitor.may_write():
        st.info(
            "This server is shared, so only its operator can fetch data. You can still bring your own files."
        )
        return
    with st.form("fetch"):
        typed = st.text_area(
            "Places, one on each line, with their states",
            placeholder="st louis mo\nEvanston, IL",
            key="places",
        )
        with st.container(horizontal=True, gap="large"):
            year = st.radio("Year", ATLAS_YEARS, key="fetch year")
            level = st.radio(
                "Units", LEVELS, format_func=words.LEVELS.__getitem__, key="fetch level"
            )
            rule = rule_picker("fetch rule")
        with st.container(horizontal=True):
            some = st.form_submit_button("Fetch these places", type="primary")
            everything = st.form_submit_button("Fetch all 112 cities")
        st.caption(
            "The 112 need the files of dozens of states, which is a large download; with `CENSUS_API_KEY` "
            "set it is far smaller. Their exact results then replace the estimates."
        )
    names = [line for line in typed.splitlines() if line.strip()]
    if some and not names:
        st.warning("Name at least one place.")
    elif some or everything:
        dataset = fetch_with_progress(names if some else None, year, level, rule)
        st.success("Fetched, and kept in your data folder.")
        report(dataset)
        open_links(
            next(each for each in library.saved()[0] if each.provenance == dataset.provenance),
            dataset.names[0],
        )
