"""The import's own controls, which stand for the command line's options."""

import re
from collections.abc import Sequence
from typing import Any

import streamlit as st

from segtopo.data.importing.columns import Columns, standard_name
from segtopo.data.units import VALUES
from segtopo.ui.shared import shell

HELP, COLUMNS = "If the file needs help", "Say which column is which"
# Each option's control, and the panel that holds it.
_CONTROLS = {
    "--crs": ("Coordinate system", HELP),
    "--layer": ("Layer", HELP),
    "--year": ("Year", HELP),
    "--values": ("The groups are", HELP),
    "--skip-unmatched": ("Leave out shapes with no counts", HELP),
    "--shape-id": ("Id in the shapes", COLUMNS),
    "--id": ("Id in the table", COLUMNS),
    "--total": ("Total", COLUMNS),
    "--group": ("Group columns", COLUMNS),
    "--rule": ("A unit belongs to the city if", None),
    "--counts": ("Counts", None),
}
_OPTION = re.compile(rf"(?<![\w-])({'|'.join(_CONTROLS)})\b")
# They keep their values while another tab is open.
_LASTING: dict[str, Any] = {"persist_state": "session"}


def in_page_words(message: str) -> tuple[str, set[str]]:
    """An error with each option replaced by its control, and the panels that hold those."""
    message = re.sub(r"; keep those you mean of: .*", "; choose among them under --group", message)
    panels = {panel for option in _OPTION.findall(message) if (panel := _CONTROLS[option][1])}
    message = re.sub(r"--values (\w+)", r"--values set to \1", message)
    return _OPTION.sub(lambda found: f"“{_CONTROLS[found[1]][0]}”", message), panels


def _label(option: str) -> str:
    return _CONTROLS[option][0]


def panel(name: str) -> Any:
    return st.expander(name, key=f"panel {name}", on_change="rerun")


def open_panels(names: set[str]) -> None:
    """From the next run on."""
    st.session_state["panels to open"] = names


def apply_opening() -> None:
    for name in st.session_state.pop("panels to open", ()):
        st.session_state[f"panel {name}"] = True


def forget_answers() -> None:
    """What was said of one file must not pass to the next."""
    blanks = {
        "import crs": "",
        "import layer": "",
        "import year": None,
        "import values": None,
        "import skip": False,
    }
    columns = {key: None for key in st.session_state if str(key).startswith("column ")}
    st.session_state.update(blanks | columns | {"column groups": []})


def help_panel(has_table: bool) -> dict[str, Any]:
    with panel(HELP), st.container(horizontal=True, vertical_alignment="bottom"):
        crs = st.text_input(_label("--crs"), placeholder="EPSG:2263", key="import crs", **_LASTING)
        layer = st.text_input(_label("--layer"), key="import layer", **_LASTING)
        year = st.number_input(_label("--year"), 1700, 2200, None, key="import year", **_LASTING)
        values = st.selectbox(
            _label("--values"),
            VALUES,
            None,
            placeholder="Automatic",
            key="import values",
            **_LASTING,
        )
        skip = has_table and st.checkbox(_label("--skip-unmatched"), key="import skip", **_LASTING)
    return {
        "crs": crs.strip() or None,
        "layer": layer.strip() or None,
        "year": year,
        "values": values,
        "skip_unmatched": skip,
    }


def columns_panel(own: Sequence[str], theirs: Sequence[str] | None) -> Columns:
    """`own` are the shapes' headings, and `theirs` the table's, if there is one."""
    counts, both = list(theirs or own), list(dict.fromkeys([*own, *(theirs or ())]))

    def pick(label: str, options: Sequence[str]) -> str | None:
        return st.selectbox(
            label, options, None, placeholder="Automatic", key=f"column {label}", **_LASTING
        )

    with panel(COLUMNS):
        with st.container(horizontal=True):
            shape_id = pick(_label("--shape-id"), own)
            table_id = pick(_label("--id"), counts) if theirs else None
            total, city, name = (
                pick(_label("--total"), counts),
                pick("City", both),
                pick("Unit name", both),
            )
            quarters = pick("Group quarters", counts)
        chosen = st.multiselect(
            _label("--group"), counts, placeholder="Automatic", key="column groups", **_LASTING
        )
        groups: dict[str, list[str]] = {}
        with st.container(horizontal=True):
            for column in chosen:
                usual = standard_name(column)
                called = st.text_input(
                    f"Call {shell.plain(column)}", usual, key=f"call {column}", **_LASTING
                )
                groups.setdefault(called.strip() or usual, []).append(column)
        if chosen:
            st.caption("Columns that are given one name are added up.")
    return Columns(table_id, shape_id, total, groups, city, name, quarters)
