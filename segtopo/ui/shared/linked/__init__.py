"""The linked views: a map with a barcode, which several pages share, and the years side by side."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import streamlit as st

from segtopo.ui.shared import state

if TYPE_CHECKING:
    from segtopo.figures.scene import Scene

FULL_HEIGHT = "clamp(420px, 100vh - 370px, 760px)"

_FOLDER = Path(__file__).parent
_STYLES = ["../../../figures/templates/style.css", "view.css"]
_SCRIPTS = ["dom.js", "labels.js", "camera.js", "linked.js"]
_PARTS = {
    "linked_view": {
        "html": ["view.html"],
        "css": _STYLES,
        "js": [*_SCRIPTS, "map.js", "bars.js", "figure.js", "view.js"],
    },
    "history_view": {
        "html": ["history.html"],
        "css": [*_STYLES, "history.css"],
        "js": [*_SCRIPTS, "history.js"],
    },
}


@cache
def _code(view: str) -> dict[str, Any]:
    return {
        kind: "\n".join((_FOLDER / name).read_text(encoding="utf-8") for name in names)
        for kind, names in _PARTS[view].items()
    }


def linked_view(
    scene: "Scene",
    key: str,
    selected: int | None = None,
    on_select: Callable[[int | None], None] | None = None,
    on_paint: Callable[[int], None] | None = None,
    without: Sequence[str] = (),
    height: str = FULL_HEIGHT,
    file_name: str = "segtopo.svg",
    view: Literal["linked_view", "history_view"] = "linked_view",
) -> None:
    """Draw a scene. With `on_select`, the threshold, zoom and folding are kept in the URL too.

    With `on_paint`, a click on a unit is reported instead of selecting a feature. `without` may
    name "sentence", "threshold", "at", "small", "folding", "more" and "tables".
    """
    mounted = key in st.session_state
    # What was last sent stays as it is while the view itself makes the changes. The message is
    # then the same on each run, so Streamlit sends a reference in place of the whole scene.
    memory = st.session_state.setdefault(f"{key} memory", {"number": 0})
    if not mounted or memory.get("showing") != (scene.digest, selected):
        start = {name: state.text(name) for name in state.BROWSER_OWNED} if on_select else {}
        memory |= {"number": memory["number"] + 1, "sent": selected, "start": start}
        memory["showing"] = scene.digest, selected

    def picked() -> None:
        pick = st.session_state[key]["picked"]
        if on_select and pick["digest"] == scene.digest:
            memory["showing"] = scene.digest, pick["bar"]
            on_select(pick["bar"])

    def painted() -> None:
        if on_paint and isinstance(unit := st.session_state[key]["painted"], int):
            on_paint(unit)

    options = {
        "without": list(without),
        "height": height,
        "fileName": file_name,
        "inAddress": bool(on_select),
        "paints": bool(on_paint),
    }
    st.components.v2.component(view, **_code(view))(
        key=key,
        data={
            "digest": scene.digest,
            "scene": scene.text,
            "selection": [memory["number"], memory["sent"]],
            "start": memory["start"],
            "options": options,
        },
        on_picked_change=picked,
        on_painted_change=painted,
    )
