"""Bringing one's own shapes and counts."""

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from segtopo.base.errors import SegtopoError
from segtopo.data import limits, store
from segtopo.data.importing import shapes as shape_files
from segtopo.data.importing import tables
from segtopo.data.importing.assemble import count_table, import_files
from segtopo.data.importing.columns import Columns, UnknownColumnsError
from segtopo.data.importing.uploads import InputFile
from segtopo.data.units import DEFAULT_RULE
from segtopo.figures import words
from segtopo.sources import catalogue
from segtopo.ui.data import parts
from segtopo.ui.shared import shell, visitor

_SHAPES = [".zip", *shape_files.SUFFIXES[1:]]


def upload() -> None:
    st.markdown(
        "Any country, any groups, any units. Exports from data.census.gov, NHGIS and the PL 94-171 "
        "files are recognised, and so are columns named `id`, `total` and each group."
    )
    first, second, third = st.columns(3)
    shapes = _file(first.file_uploader("Shapes", _SHAPES, key="shapes"))
    counts = _file(
        second.file_uploader(
            "Counts, if not in the shapes", [".zip", *tables.SUFFIXES], key="counts"
        )
    )
    boundary = _file(third.file_uploader("City limits (optional)", _SHAPES, key="boundary"))
    st.caption(
        f"Zip a shapefile's parts together. Other visitors cannot see your upload. {limits.stated()}"
    )
    if shapes:
        _form(shapes, counts, boundary)
    if latest := st.session_state.get("imported"):
        _result(latest)


def _file(uploaded: UploadedFile | None) -> InputFile | None:
    return InputFile(uploaded.name, uploaded.getvalue()) if uploaded else None


def _form(shapes: InputFile, counts: InputFile | None, boundary: InputFile | None) -> None:
    name = st.text_input("Name of the city", placeholder="From the file", key="import name")
    rule = parts.rule_picker("import rule") if boundary else DEFAULT_RULE
    with (
        st.expander("If the file needs help"),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        crs = st.text_input("Coordinate system", placeholder="EPSG:2263", key="import crs")
        layer = st.text_input("Layer", key="import layer")
        year = st.number_input("Year", 1700, 2200, None, key="import year")
        skip = st.checkbox("Leave out shapes with no counts", key="import skip")
    if st.session_state.pop("needs columns", False):
        st.session_state["map columns"] = True
        st.warning("The columns were not recognised. Say which is which, then import again.")
    mapped = st.toggle("Say which column is which", key="map columns")
    columns = _columns(shapes, counts, layer or None) if mapped else Columns()
    if not st.button("Import", type="primary"):
        return
    st.session_state.pop("imported", None)
    try:
        with st.spinner("Reading and joining"):
            dataset = import_files(
                shapes, counts, name.strip() or None, boundary, columns=columns, rule=rule,
                crs=crs.strip() or None, layer=layer or None, year=year, skip_unmatched=skip,
            )  # fmt: skip
    except UnknownColumnsError:
        if mapped:
            raise
        st.session_state["needs columns"] = True
        st.rerun()
    visitor.add(source := catalogue.from_upload(dataset))
    st.session_state["imported"] = source


def _columns(shapes: InputFile, counts: InputFile | None, layer: str | None) -> Columns:
    key = (hash(shapes), hash(counts), layer)
    if st.session_state.get("headings", [None])[0] != key:
        units = shape_files.read_shapes(shapes, layer)
        own = [str(column) for column in units if column != units.active_geometry_name]
        st.session_state["headings"] = key, own, list(count_table(counts, units)) if counts else own
    _, own, theirs = st.session_state["headings"]
    both = list(dict.fromkeys([*own, *theirs]))

    def pick(label: str, options: list[str]) -> str | None:
        return st.selectbox(label, options, None, placeholder="Automatic", key=f"column {label}")

    with st.container(horizontal=True):
        shape_id, table_id = (
            pick("Id in the shapes", own),
            pick("Id in the table", theirs) if counts else None,
        )
        total, city, name = pick("Total", theirs), pick("City", both), pick("Unit name", both)
        quarters = pick("Group quarters", theirs)
    chosen = st.multiselect("Group columns", theirs, placeholder="Automatic", key="column groups")
    with st.container(horizontal=True):
        names = [
            st.text_input(f"Call {shell.plain(column)}", column, key=f"call {column}").strip()
            or column
            for column in chosen
        ]
    if len(set(names)) < len(names):
        raise SegtopoError("two groups have the same name")
    return Columns(
        table_id, shape_id, total, dict(zip(names, chosen, strict=True)), city, name, quarters
    )


def _result(source: catalogue.Source) -> None:
    dataset = source.dataset()
    st.success(shell.plain(words.sentence(f"imported {source.provenance.title}")))
    parts.report(dataset)
    parts.open_links(next(each for each in visitor.sources() if each.load == source.load))
    if source not in visitor.uploads():
        st.caption("Kept in your data folder.")
    elif not visitor.may_write():
        st.caption("It lasts until you reload or close this page.")
    elif st.button(
        "Keep it on this machine", help="Otherwise it lasts until you reload or close this page."
    ):
        st.session_state["imported"] = catalogue.from_file(store.keep(dataset), "imported")
        visitor.uploads().remove(source)
        st.rerun()
