"""One source, with where it lives and what can be done to it."""

import streamlit as st

from segtopo.data import store
from segtopo.figures import words
from segtopo.sources import catalogue
from segtopo.sources.catalogue import Source
from segtopo.ui.data.parts import open_links
from segtopo.ui.shared import shell, visitor


def key_of(source: Source) -> str:
    return f"{source.family} {source.year}"


def imported_in_this_visit() -> list[str]:
    """By `key_of`."""
    found: list[str] = st.session_state.setdefault("imported", [])
    return found


def card(source: Source) -> None:
    with st.container(border=True, gap="xsmall", key=f"card {key_of(source)}"):
        holds = "with maps" if source.has_units else "results and sketch maps, with no tracts"
        title = (
            source.provenance.title
            if not source.kept
            else f"{source.label}, {source.year or 'no year'}"
        )
        st.markdown(
            f"**{shell.plain(title)}** · {words.counted(len(source.names), 'place')}, {holds}"
        )
        st.caption(shell.plain(source.provenance.source))
        if source.rebuild:
            st.caption(f"Ships with segtopo. Rebuilt by `{source.rebuild}`")
        elif source in visitor.uploads():
            st.markdown(
                "**Temporary.** It goes when you reload or close this page. Other visitors cannot see it."
            )
        elif source.kept:
            st.caption("Kept in the data folder. Anyone who opens this app can see it.")
        with st.container(horizontal=True, vertical_alignment="center"):
            open_links(source)
            _actions(source)


def _actions(source: Source) -> None:
    key, temporary = key_of(source), source in visitor.uploads()
    if (
        temporary
        and visitor.may_write()
        and st.button("Keep it, for every visitor", key=f"keep {key}")
    ):
        kept = catalogue.from_file(store.keep(source.dataset()), "imported")
        imported_in_this_visit().append(key_of(kept))
        visitor.uploads().remove(source)
        st.rerun()
    path = source.kept if visitor.may_write() else None
    if path and source.family.startswith("imported"):
        with st.popover("Rename", key=f"rename {key}"), st.form(f"renaming {key}", border=False):
            name = st.text_input(
                "New name", source.provenance.name, help="Links to it keep working."
            )
            if st.form_submit_button("Save the name") and name.strip():
                store.rename(path, name.strip())
                st.rerun()
    if path or temporary:
        with st.popover("Remove", key=f"remove {key}"):
            st.markdown(
                "Its file moves to `removed`, in the data folder."
                if path
                else "Your own files are not touched."
            )
            if st.button("Remove it", key=f"removing {key}"):
                if path:
                    store.remove(path)
                else:
                    visitor.uploads().remove(source)
                st.rerun()
